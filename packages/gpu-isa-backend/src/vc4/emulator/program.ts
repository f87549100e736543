/** Decodes machine code once, and checks the rules that hold for an instruction alone. */
import { disassemble } from '../isa/disassemble.js';
import { decode, type Instruction } from '../isa/encoding.js';
import { addOps, aluOps, conditions, fileSize, firstByteMode, firstRotation, mulOps, nameOf } from '../isa/tables.js';
import { portAt, readPorts, signals, smallImmediateBits, threadedFileSize, writePorts } from '../isa/tables.js';
import type { AddOp, File, MulOp, Port, ReadPort, WritePort } from '../isa/tables.js';
import { carryRules, kernels, move, type CarryRule, type Kernel } from './alu.js';
import { EmulationError, Row } from './lanes.js';

/** Registers are numbered through file A, file B and the accumulators. */
export const firstRegister = { a: 0, b: fileSize, accumulator: 2 * fileSize } as const;

export interface Slot {
  readonly kernel: Kernel;
  readonly a: number;
  readonly b: number;
  readonly condition: number;
  readonly destination: number | WritePort;
  /** Present if this slot sets the flags. */
  readonly carry: CarryRule | undefined;
  readonly isFloat: boolean;
}

export interface Step {
  readonly instruction: Instruction;
  readonly readA: number | ReadPort;
  readonly readB: number | ReadPort;
  /** What stands in for the read from file B. */
  readonly immediate: Row | undefined;
  readonly add: Slot | undefined;
  readonly mul: Slot | undefined;
  readonly rotation: number;
  /** Whether it may not be one of a thread's last three. */
  readonly needsLiveThread: boolean;
}

// prettier-ignore
const emulatedSignals: readonly number[] = [
  signals.none, signals.thrend, signals.sbwait, signals.sbdone, signals.ldtmu0, signals.ldtmu1,
  signals.smallImmediate, signals.loadImmediate, signals.branch, signals.thrsw, signals.lthrsw, signals.loadc,
];

export const switchesThreads = ({ signal }: Instruction): boolean =>
  signal === signals.thrsw || signal === signals.lthrsw;

function demand(holds: boolean, message: string): asserts holds {
  if (!holds) throw new EmulationError(message);
}

function place<Name extends string>(ports: Record<Name, Port>, address: number, file: File): number | Name {
  const found = address < fileSize ? firstRegister[file] + address : portAt(ports, address, file);
  demand(found !== undefined, `file ${file.toUpperCase()} has nothing at address ${address}`);
  return found;
}

function slotOf(instruction: Instruction, unit: 'add' | 'mul'): Slot | undefined {
  const isAdd = unit === 'add';
  const isLoad = instruction.signal === signals.loadImmediate;
  const name = isLoad ? 'or' : nameOf<string>(isAdd ? addOps : mulOps, instruction[`${unit}Op`]);
  demand(name !== undefined, 'the opcode is reserved');
  if (name === 'nop') return undefined;
  const opcode = name as Exclude<AddOp | MulOp, 'nop'>;
  const [a, b] = isLoad ? [7, 7] : [instruction[`${unit}A`], instruction[`${unit}B`]];
  const address = instruction[`${unit}Write`];
  const accumulator = address - writePorts.r0.address;
  const file = isAdd === (instruction.writeSwap === 0) ? 'a' : 'b';
  const setsFlags = instruction.setFlags === 1 && (isAdd || (!isLoad && instruction.addOp === addOps.nop));
  demand(!setsFlags || opcode in carryRules, `the flags of '${opcode}' are not emulated`);
  return {
    kernel: a === b && (opcode === 'or' || opcode === 'v8min') ? move : kernels[opcode],
    a,
    b,
    condition: instruction[`${unit}Condition`],
    destination: accumulator >>> 2 === 0 ? firstRegister.accumulator + accumulator : place(writePorts, address, file),
    carry: setsFlags ? carryRules[opcode] : undefined,
    isFloat: 'float' in aluOps[opcode],
  };
}

function stepOf(instruction: Instruction, isThreaded: boolean): Step {
  const { signal, pm, pack, unpack } = instruction;
  demand(emulatedSignals.includes(signal), `the signal '${nameOf(signals, signal) ?? ''}' is not emulated`);
  const isColorMode = (mode: number) => mode === 0 || (pm === 1 && mode >> 2 === firstByteMode >> 2);
  demand(isColorMode(pack) && isColorMode(unpack), 'only the packing and unpacking of one colour byte is emulated');
  const isBranch = signal === signals.branch;
  const links = instruction.addWrite !== writePorts.nop.address || instruction.mulWrite !== writePorts.nop.address;
  const isPlain = instruction.relative === 1 && instruction.addsRegister === 0 && !links;
  demand(!isBranch || isPlain, 'only relative branches with no link are emulated');

  const isSmall = signal === signals.smallImmediate;
  const rotation = isSmall ? instruction.readB - firstRotation : -1;
  demand(rotation !== 0, 'rotation by r5 is not emulated');
  const bits = isSmall ? smallImmediateBits(instruction.readB) : instruction.immediate;
  const readA = isBranch ? 'nop' : place(readPorts, instruction.readA, 'a');
  const readB = isSmall ? 'nop' : place(readPorts, instruction.readB, 'b');
  const immediate = (isSmall && rotation < 0) || signal === signals.loadImmediate ? new Row().fill(bits) : undefined;
  const [add, mul] = [slotOf(instruction, 'add'), slotOf(instruction, 'mul')];
  demand(rotation < 0 || (!!mul && mul.a < 4 && mul.b < 4), 'a full rotation takes its sources from r0 to r3');

  const writers = [add, mul].flatMap((slot) => (slot && slot.condition !== conditions.never ? slot : []));
  const writes = writers.map(({ destination }) => destination).filter((destination) => destination !== 'nop');
  const exclusive = writers.length === 2 && (writers[0].condition ^ writers[1].condition) === 1;
  demand(writes.length < 2 || writes[0] !== writes[1] || exclusive, 'both ALUs write to one place');
  const ports = writes.filter((to) => typeof to === 'string');
  const writesTo = (...units: Port['unit'][]) => ports.filter((to) => units.includes(writePorts[to].unit)).length;
  const loads = Number(signal === signals.ldtmu0 || signal === signals.ldtmu1 || signal === signals.loadc);
  demand(writesTo('tmu', 'tlb', 'sfu') + loads < 2, 'it accesses two of the TMU, TLB and SFU');
  const movesRows = Number(readA === 'vpm' || readB === 'vpm' || writes.includes('vpm'));
  const setups = ports.filter((to) => to !== 'vpm' && writePorts[to].unit === 'vpm').length;
  demand(movesRows + setups + loads < 2, 'it accesses the VPM beside a setup or a load from a TMU');
  demand(readA !== readB || readA === 'nop' || typeof readA === 'number', 'both files read one queue');
  const writesFile = writes.some((to) => typeof to === 'number' && to < firstRegister.accumulator);
  demand(signal !== signals.thrend || !writesFile, 'the end of a thread writes to a register file');
  const isOthers = (at: number | string) =>
    typeof at === 'number' && at < firstRegister.accumulator && at % fileSize >= threadedFileSize;
  demand(
    !isThreaded || ![readA, readB, ...writes].some(isOthers),
    "it uses the other thread's half of a register file",
  );
  const reserved = [14, firstRegister.b + 14, 'unif', 'vary', 'vpm', 'vr_setup', 'vw_setup'];
  const needsLiveThread = [readA, readB, ...writes].some((touched) => reserved.includes(touched));
  return { instruction, readA, readB, immediate, add, mul, rotation: Math.max(rotation, 0), needsLiveThread };
}

/** Machine code, decoded once and ready to run. */
export class Program {
  /** @internal */
  readonly steps: readonly Step[];
  /** Whether it switches threads anywhere, and so has only half of the registers and of the TMUs' queues. */
  readonly isThreaded: boolean;

  constructor(private readonly code: Uint8Array) {
    const instructions = decode(code);
    this.isThreaded = instructions.some(switchesThreads);
    this.steps = instructions.map((instruction, index) => {
      try {
        return stepOf(instruction, this.isThreaded);
      } catch (error) {
        throw this.located(error, index);
      }
    });
  }

  /** @internal `error`, with the instruction at fault added if it is the emulator's own. */
  located(error: unknown, index: number): unknown {
    if (!(error instanceof EmulationError)) return error;
    const text = disassemble(this.code).at(index)?.replace(/ +/g, ' ') ?? 'none';
    return new EmulationError(`${error.message}, at instruction ${index}: ${text}`);
  }
}
