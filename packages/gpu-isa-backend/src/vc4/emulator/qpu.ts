import { CompileError } from '@tepui/core';
import { branchConditions, conditions, delaySlots, firstByteMode, instructionBytes } from '../isa/tables.js';
import { signals, switchDelaySlots, writePorts, type ReadPort, type WritePort } from '../isa/tables.js';
import { packColor, specialFunctions, unpackColor } from './alu.js';
import { allLanes, EmulationError, laneCount, Row, rows } from './lanes.js';
import { firstRegister, switchesThreads, type Program, type Slot, type Step } from './program.js';
import { Tmu, type Host } from './tmu.js';

const r4 = firstRegister.accumulator + 4;
const r5 = firstRegister.accumulator + 5;
const unwritten = 0x7fffffff;
const maxInstructions = 5_000_000;

/** One thread of sixteen lanes. A stage adds the ports that it has. Any broken rule stops the run. */
export abstract class Qpu {
  /** @internal How many instructions have run. */
  protected clock = 0;
  /** @internal Whether the current instruction is one of the last three. */
  protected isEnding = false;
  /** @internal */
  protected readonly isThreaded: boolean;
  private readonly registers = rows(r5 + 1);
  /** The clock at which each register can first be read. */
  private readonly readyAt = new Int32Array(r5 + 1);
  /** The lanes in which Z, N and C are set, or -1 before any instruction sets them. */
  private readonly flags = new Int32Array(3);
  private readonly tmus: readonly Tmu[];
  private readonly results = rows(2);
  private readonly scratch = { uniform: new Row(), unpacked: new Row(), lanes: new Row() };
  private uniformAddress = 0;
  private uniformsReadyAt = 0;
  private pendingR5: Row | undefined;
  private fromA: Row | undefined;
  private fromB: Row | undefined;

  /** @param uniforms The address of the uniform stream, for `host` to read. */
  constructor(
    private readonly program: Program,
    private readonly host: Host,
    private readonly uniforms: number,
  ) {
    this.isThreaded = program.isThreaded;
    this.tmus = [0, 1].map(() => new Tmu(host, program.isThreaded ? 2 : 1));
    this.scratch.lanes.ints.set(Array.from({ length: laneCount }, (_, lane) => lane));
  }

  /** @internal */
  protected abstract readPort(port: ReadPort): Row | undefined;
  /** @internal Returns whether the stage has the port. */
  protected abstract writePort(port: WritePort, value: Row, lanes: number): boolean;

  /** @internal Called when a switch takes effect. */
  protected yieldThread(_isLast: boolean): void {
    throw new EmulationError('only a fragment shader can switch threads');
  }

  /** @internal */
  protected loadTile(): Row {
    throw new EmulationError('only a fragment shader can read the tile buffer');
  }

  /** @internal */
  protected reset(): void {
    this.readyAt.fill(unwritten);
    this.flags.fill(-1);
    this.clock = this.uniformsReadyAt = 0;
    this.isEnding = false;
    this.uniformAddress = this.uniforms;
  }

  /** @internal A register that holds something when the thread starts. */
  protected payload(register: number): Row {
    this.readyAt[register] = 0;
    return this.registers[register];
  }

  /** @internal r5 takes `value` when the current instruction ends. */
  protected loadR5(value: Row): void {
    this.pendingR5 = value;
  }

  /** @internal */
  protected execute(): void {
    const { steps } = this.program;
    let [index, jumpAt, target, endsAt] = [0, -1, 0, unwritten];
    let [switchAt, isLastSwitch] = [-1, false];
    try {
      for (; this.clock < endsAt; index = ++this.clock === jumpAt ? target : index + 1) {
        if (index >= steps.length || index < 0) throw new EmulationError('the thread runs out of its code');
        const step = steps[index];
        const { signal } = step.instruction;
        if (this.clock === switchAt) this.switchThreads(isLastSwitch);
        if (signal === signals.branch || signal === signals.thrend || switchesThreads(step.instruction)) {
          if (this.clock < Math.max(jumpAt, switchAt) || endsAt !== unwritten)
            throw new EmulationError('it stands in a delay slot');
          if (this.clock > maxInstructions)
            throw CompileError.of('limit', 'the thread does not end: is a loop endless?');
          if (signal === signals.thrend) endsAt = this.clock + 3;
          else if (signal === signals.branch)
            [jumpAt, target] = [this.clock + 1 + delaySlots, index + 1 + delaySlots + this.jump(step)];
          else [switchAt, isLastSwitch] = [this.clock + 1 + switchDelaySlots, signal === signals.lthrsw];
        }
        this.isEnding = endsAt !== unwritten;
        if (this.isEnding) this.checkEnding(step, this.clock === endsAt - 1);
        this.step(step);
      }
      if (!this.tmus.every(({ isIdle }) => isIdle))
        throw new EmulationError('the thread ends with a TMU lookup under way');
    } catch (error) {
      throw this.program.located(error, index);
    }
  }

  /** The other thread is not run, but it is taken to spoil all that the two share. */
  private switchThreads(isLast: boolean): void {
    this.yieldThread(isLast);
    for (const tmu of this.tmus) tmu.switchThreads();
    this.readyAt.fill(unwritten, firstRegister.accumulator);
    this.flags.fill(-1);
  }

  private checkEnding({ needsLiveThread, add, mul }: Step, isLast: boolean): void {
    if (needsLiveThread) throw new EmulationError('the last three instructions use a queue, the VPM or register 14');
    if (isLast && (add?.destination === 'tlb_z' || mul?.destination === 'tlb_z')) {
      throw new EmulationError('the last instruction writes depth');
    }
  }

  /** In instructions, from the end of the delay slots. */
  private jump({ instruction: { branchCondition: test, immediate } }: Step): number {
    if (test === branchConditions.always) return immediate / instructionBytes;
    if (test > branchConditions.anycc) throw new EmulationError('the branch condition is reserved');
    const lanes = this.lanesWhere(conditions.zs + 2 * (test >> 2) + (test & 1));
    return (test & 2 ? lanes !== 0 : lanes === allLanes) ? immediate / instructionBytes : 0;
  }

  private lanesWhere(condition: number): number {
    if (condition <= conditions.always) return condition * allLanes;
    const set = this.flags[(condition >> 1) - 1];
    if (set < 0) throw new EmulationError('the flags are tested before they are set');
    return condition & 1 ? set ^ allLanes : set;
  }

  private step(step: Step): void {
    const { add, mul, instruction } = step;
    const [sum, product] = this.results;
    this.fromA = this.read(step.readA);
    this.fromB = step.immediate ?? this.read(step.readB);
    const addLanes = add ? this.lanesWhere(add.condition) : 0;
    const mulLanes = mul ? this.lanesWhere(mul.condition) : 0;
    if (add) this.compute(step, add, sum, addLanes);
    if (mul) this.compute(step, mul, product, mulLanes);
    if (mul && step.rotation) this.rotate(mul, product, step.rotation);
    if (mul && instruction.pack) {
      if (typeof mul.destination !== 'number') throw new EmulationError('one byte is written to a port');
      packColor(product, this.registers[mul.destination], instruction.pack - firstByteMode);
    }
    if (add?.condition) this.write(step, add.destination, sum, addLanes);
    if (mul?.condition) this.write(step, mul.destination, product, mulLanes);
    const unit = instruction.signal - signals.ldtmu0;
    if (unit === 0 || unit === 1) this.claimR4(1).copy(this.tmus[unit].load());
    if (instruction.signal === signals.loadc) this.claimR4(1).copy(this.loadTile());
    if (this.pendingR5) this.write(step, r5, this.pendingR5, allLanes);
    this.pendingR5 = undefined;
  }

  private register(register: number): Row {
    if (this.readyAt[register] <= this.clock) return this.registers[register];
    const name = ['ra', 'rb', 'r'][register >> 5] + String(register & 31);
    const when = this.readyAt[register] === unwritten ? 'before it is written' : 'too soon after it is written';
    throw new EmulationError(`${name} is read ${when}`);
  }

  private read(from: number | ReadPort): Row | undefined {
    if (typeof from === 'number') return this.register(from);
    if (from === 'nop') return undefined;
    if (from === 'unif') return this.scratch.uniform.fill(this.nextUniform());
    const row = from === 'elem_num' ? this.scratch.lanes : this.readPort(from);
    if (!row) throw new EmulationError(`'${from}' cannot be read in this stage, or is not emulated`);
    return row;
  }

  private nextUniform(): number {
    if (this.clock < this.uniformsReadyAt) throw new EmulationError('a uniform is read too soon after a rewind');
    return this.host.readWord((this.uniformAddress += 4) - 4);
  }

  private operand({ instruction: { unpack } }: Step, mux: number): Row {
    const row = mux === 6 ? this.fromA : mux === 7 ? this.fromB : this.register(firstRegister.accumulator + mux);
    if (!row) throw new EmulationError('an operand comes from a file that reads nothing');
    if (mux !== 4 || unpack === 0) return row;
    unpackColor(this.scratch.unpacked, row, unpack - firstByteMode);
    return this.scratch.unpacked;
  }

  private compute(step: Step, slot: Slot, out: Row, lanes: number): void {
    const a = this.operand(step, slot.a);
    const b = slot.b === slot.a ? a : this.operand(step, slot.b);
    slot.kernel(out, a, b);
    const { carry, isFloat } = slot;
    if (!carry) return;
    let [zero, negative, carried] = [0, 0, 0];
    for (let i = 0; i < laneCount; i++) {
      if ((isFloat ? out.ints[i] << 1 : out.ints[i]) === 0) zero |= 1 << i;
      if (out.ints[i] < 0) negative |= 1 << i;
      if (carry(out, a, b, i)) carried |= 1 << i;
    }
    const { flags } = this;
    const kept = allLanes & ~lanes;
    flags[0] = (flags[0] & kept) | (zero & lanes);
    flags[1] = (flags[1] & kept) | (negative & lanes);
    flags[2] = (flags[2] & kept) | (carried & lanes);
  }

  private rotate({ a, b }: Slot, { ints }: Row, lanes: number): void {
    if ([a, b].some((mux) => this.readyAt[firstRegister.accumulator + mux] === this.clock)) {
      throw new EmulationError('an accumulator is rotated just after it is written');
    }
    const before = ints.slice();
    for (let i = 0; i < laneCount; i++) ints[(i + lanes) % laneCount] = before[i];
  }

  private claimR4(latency: number): Row {
    const ready = this.readyAt[r4];
    if (ready > this.clock && ready !== unwritten) throw new EmulationError('r4 is written while the SFU is busy');
    this.readyAt[r4] = this.clock + latency;
    return this.registers[r4];
  }

  private write(step: Step, to: number | WritePort, value: Row, lanes: number): void {
    if (typeof to === 'number') {
      this.registers[to].copy(value, lanes);
      this.readyAt[to] = this.clock + (to < firstRegister.accumulator ? 2 : 1);
      return;
    }
    if (to === 'nop') return;
    const { unit, tmu, coordinate } = writePorts[to];
    if (lanes !== allLanes && unit !== 'tlb') throw new EmulationError(`a write to '${to}' is conditional`);
    const special = specialFunctions[to];
    if (special) {
      special(this.claimR4(3), value, value);
    } else if (to === 'unif_addr') {
      this.uniformAddress = value.ints[0];
      this.uniformsReadyAt = this.clock + 3;
    } else if (tmu !== undefined && coordinate) {
      this.tmus[tmu].write(coordinate, value, () => {
        if (step.readA !== 'unif' && step.readB !== 'unif') return this.nextUniform();
        throw new EmulationError('a write to the TMU also reads a uniform');
      });
    } else if (!this.writePort(to, value, lanes)) {
      throw new EmulationError(`'${to}' cannot be written in this stage, or is not emulated`);
    }
  }
}
