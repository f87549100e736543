/**
 * From NIR with registers to machine SSA. A NIR register is one of `/machine`'s variables, and a masked store to it is
 * a partial write. Constants and arrays have slow registers of their own.
 */
import { CompileError } from '@tepui/core';
import { ABSENT, addBlocksFor, Cfg, Effect, Kind, MachineBlock } from '@tepui/gpu-isa-backend/machine';
import { MachineFunction, MachineInstr, Variables } from '@tepui/gpu-isa-backend/machine';
import { alu, byIntrinsic, constantUint, fullMask, intrinsics, is, swizzleChannel, texSourcesOf } from '@tepui/nir';
import type { AluInstr, Instr, Intrinsic, IoInstr, NirFunction, TexInstr, Value } from '@tepui/nir';
import type { InputInterpolation } from '@tepui/simulator';
import { arithmetic, blank, fastRegisters, Fixed, xyzw, type Instruction, type Launch, type Source } from './isa.js';

/** `use` is a machine value, or `ABSENT` for a fixed register. */
type Operand = Source & { readonly use: number };

const fixed = (register: number): Operand => ({ use: ABSENT, register, swizzle: xyzw });
const file = { name: 'r', first: 0, count: fastRegisters, reserved: [], cfg: Cfg.linear, maxAlignment: 1, slack: 0 };
const isArray = (value: Value) => is(value, intrinsics.decl_reg) && value.data.elements > 1;

function unsupported(instr: Instr, what: string): never {
  throw CompileError.of('unsupported', `Quartz has no ${what}`, instr.location);
}

export class Selector {
  readonly fn = new MachineFunction<Instruction>([file], blank);
  readonly launch: Launch = { registers: Array<number>(4 * Fixed.spare + 4).fill(0), ports: [], descriptors: [] };
  private readonly zero = fixed(Fixed.zeros);
  private readonly one = fixed(Fixed.ones);
  private readonly variables = new Variables(this.fn);
  /** A value's machine value, a register's variable, or the first slow register of a constant or an array. */
  private readonly places = new Map<Value, number>();
  private block = new MachineBlock<Instruction>();

  run(source: NirFunction): this {
    this.launch.registers.fill(1, 4 * Fixed.ones, 4 * Fixed.spare);
    for (const [{ first, next }, block] of addBlocksFor(this.fn, source)) {
      this.block = block;
      for (let instr = first; instr; instr = instr.next) this.instr(instr);
      // A jump goes to the last successor, unless its condition holds. `emit.ts` fills in the address.
      const ways = block.successors[Cfg.linear].length;
      const unless = ways === 2 && next?.kind === 'if' ? this.source(next.condition) : this.zero;
      if (ways > 0) this.emit('skip', null, [unless]).effects = Effect.terminator;
    }
    this.variables.finish();
    return this;
  }

  private instr(instr: Instr): void {
    if (instr.kind === 'const' || instr.kind === 'undef' || instr.kind === 'jump') return;
    if (instr.kind === 'alu') this.alu(instr);
    else if (instr.kind === 'tex') this.tex(instr);
    else if (instr.kind !== 'intrinsic') unsupported(instr, `${instr.kind} instructions`);
    else if (instr.op.derivative) this.emit(`dd${instr.op.derivative.axis}`, instr, [this.source(instr.src(0))]);
    else if (instr.op.systemValue) {
      const port = this.launch.ports.push({ slot: instr.op.systemValue, component: 0, interpolation: 'flat' }) - 1;
      this.emit('read', instr, [], port);
    } else (this.intrinsics.get(instr.op) ?? unsupported(instr, instr.op.name))(null, instr);
  }

  private alu(instr: AluInstr): void {
    const { op } = instr;
    const sources = instr.sources().map((value, i) => this.source(value, (c) => swizzleChannel(instr.swizzle(i), c)));
    if (op.reduction?.merge === alu.fadd) this.emit('dot', instr, sources, op.sources[0].components);
    else this.emit(arithmetic[op.name] ? op.name : unsupported(instr, op.name), instr, sources);
  }

  private tex(instr: TexInstr): void {
    const { texture, coord, bias, lod, comparator, offset } = texSourcesOf(instr);
    if (!texture || !coord || !['tex', 'txb', 'txl'].includes(instr.op)) unsupported(instr, instr.op);
    if (offset) unsupported(instr, 'texel offsets');
    const level = lod ?? bias;
    const sources = [this.source(coord), level ? this.source(level) : this.zero];
    if (comparator) sources.push(this.source(comparator));
    this.emit(lod ? 'sample_lod' : 'sample', instr, sources, this.descriptor(texture));
  }

  private readonly intrinsics = byIntrinsic<null, unknown>({
    decl_reg: (_, instr) => isArray(instr) || this.places.set(instr, this.variables.declare(0)),
    resource_index: () => null,
    load_barycentric: () => null,
    load_reg: (_, instr) => {
      if (!isArray(instr.src(0))) return null;
      const [first, length] = this.elements(instr, instr.src(0));
      const index = instr.srcCount > 1 ? this.source(instr.src(1)) : this.zero;
      return this.emit('gather', instr, [fixed(first), index], length);
    },
    store_reg: (_, instr) => {
      // `to-registers` has seen to it that the instruction before can write the register itself.
      if (!isArray(instr.src(1))) return null;
      const [destination, length] = this.elements(instr, instr.src(1));
      const index = instr.srcCount > 2 ? this.source(instr.src(2)) : this.zero;
      const store = this.emit('scatter', null, [this.source(instr.src(0)), index], length);
      return (store.data = { ...store.data, destination, mask: instr.data.writeMask });
    },
    load_input: (_, instr) => this.emit('read', instr, [], this.port(instr, 'flat')),
    load_interpolated_input: (_, instr) => {
      const weights = instr.src(0);
      const isLinear = is(weights, intrinsics.load_barycentric) && weights.data.interpolation === 'noperspective';
      this.emit('read', instr, [], this.port(instr, isLinear ? 'noperspective' : 'smooth'));
    },
    store_output: (_, instr) => {
      const write = this.emit('write', null, [this.source(instr.src(0))], this.port(instr, 'flat'));
      write.data = { ...write.data, mask: instr.data.writeMask };
    },
    load_ubo: (_, instr) => this.emit('load', instr, [this.source(instr.src(1))], this.descriptor(instr.src(0))),
    demote: () => this.emit('discard', null, [this.one]),
    demote_if: (_, instr) => this.emit('discard', null, [this.source(instr.src(0))]),
    terminate: () => this.emit('kill', null, [this.one]),
    terminate_if: (_, instr) => this.emit('kill', null, [this.source(instr.src(0))]),
  });

  private port(instr: IoInstr, interpolation: InputInterpolation): number {
    const { builtin, location, component } = instr.data;
    const offset = constantUint(instr.src(instr.srcCount - 1)) ?? unsupported(instr, 'indexed inputs or outputs');
    const place =
      builtin === 'none' ? { slot: location + offset, component } : { slot: builtin, component: component + offset };
    return this.launch.ports.push({ ...place, interpolation }) - 1;
  }

  private descriptor(handle: Value): number {
    if (!is(handle, intrinsics.resource_index)) unsupported(handle, 'choice among descriptors');
    const index = constantUint(handle.src(0)) ?? unsupported(handle, 'indexed descriptors');
    return this.launch.descriptors.push({ set: handle.data.set, binding: handle.data.binding, index }) - 1;
  }

  /** A channel that the value lacks repeats its last. */
  private source(value: Value, pick = (channel: number) => channel): Operand {
    const swizzle = xyzw.map((c) => Math.min(pick(c), value.components - 1));
    if (value.bitSize !== 32 && value.bitSize !== 1) unsupported(value, `${value.bitSize}-bit values`);
    if (value.kind === 'const') return { ...fixed(this.slowRegisters(value, 1, value.data)), swizzle };
    // Likewise, a register can be read where its load is used.
    const variable =
      is(value, intrinsics.load_reg) && !isArray(value.src(0)) ? this.places.get(value.src(0)) : undefined;
    const use = variable === undefined ? this.places.get(value) : this.variables.read(this.block, variable);
    return { use: use ?? ABSENT, register: Fixed.zeros, swizzle };
  }

  private slowRegisters(owner: Value, count: number, contents: readonly (number | bigint)[] = []): number {
    const { registers } = this.launch;
    const first = this.places.get(owner) ?? registers.length / 4;
    while (registers.length < 4 * (first + count)) registers.push(Number(contents[registers.length % 4] ?? 0));
    this.places.set(owner, first);
    return first;
  }

  /** The first register that an access to an array can reach, and how many follow. */
  private elements({ data: { base } }: Intrinsic<'load_reg' | 'store_reg'>, array: Value): [number, number] {
    const length = is(array, intrinsics.decl_reg) ? array.data.elements : 1;
    return [this.slowRegisters(array, length) + base, length - base];
  }

  private emit(
    opcode: string,
    result: Value | null,
    sources: readonly Operand[],
    immediate = 0,
  ): MachineInstr<Instruction> {
    const next = result?.next;
    const store =
      next && is(next, intrinsics.store_reg) && next.src(0) === result && !isArray(next.src(1)) ? next : undefined;
    const whole = fullMask(result?.components ?? 0);
    const data = { opcode, destination: 0, mask: store?.data.writeMask ?? whole, sources, immediate };
    const instr = new MachineInstr(
      Kind.target,
      data,
      result ? [this.fn.newValue(0)] : [],
      sources.map(({ use }) => use),
    );
    if (!result) instr.effects = Effect.writes;
    else this.places.set(result, instr.defs[0]);
    const variable = store && this.places.get(store.src(1));
    if (variable !== undefined && data.mask === whole) this.variables.write(this.block, variable, instr.defs[0]);
    else if (variable !== undefined) this.variables.writePart(this.block, variable, instr, data.mask);
    this.block.instrs.push(instr);
    return instr;
  }
}
