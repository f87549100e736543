/**
 * Machine SSA. Every value is one register wide. An operand that takes several consecutive registers is a *tuple*: a
 * list of values that the allocator brings together. So nothing builds or splits vectors, and each component lives
 * and dies alone.
 */
import { Arena } from './arena.js';

/**
 * A block lies in two graphs. Each lane follows the logical one, which is the source's; the wave as a whole follows
 * the linear one, through both sides of a divergent branch. Neither may have critical edges.
 */
export const Cfg = { logical: 0, linear: 1 } as const;
export type Cfg = (typeof Cfg)[keyof typeof Cfg];

/** A set of interchangeable registers. */
export interface RegisterFile {
  /** What is printed before a register's index. */
  readonly name: string;
  /** Registers are numbered across all files; this one has those from `first`. */
  readonly first: number;
  readonly count: number;
  /** Those of its registers that the allocator must leave alone. */
  readonly reserved: readonly number[];
  /** The graph along which its values flow. */
  readonly cfg: Cfg;
  /** A tuple starts at a multiple of its width, rounded up to a power of two, or of this if it is less. */
  readonly maxAlignment: number;
  /** How many registers beyond the peak demand are worth using to avoid moves. */
  readonly slack: number;
}

/** A value if it is 0 or more; else `ABSENT`, a pinned register or a constant. */
export type Operand = number;

/** No operand. As the source of a copy, a phi or a tuple's member: an undefined value. */
export const ABSENT = -1;
const firstPinned = -2;
const firstConstant = -1026;

/** Whether the operand is an SSA value. */
export const isValue = (operand: Operand): boolean => operand >= 0;
/** Whether the operand is a constant, which takes no register. */
export const isConstant = (operand: Operand): boolean => operand <= firstConstant;
/** Whether the operand is a fixed register, as `pinned` makes it. */
export const isPinned = (operand: Operand): boolean => operand <= firstPinned && operand > firstConstant;
/** A register that is named outright, and is not allocated. An instruction that writes one should be a barrier. */
export const pinned = (register: number): Operand => firstPinned - register;
/** The inverse of `pinned`. */
export const pinnedRegister = (operand: Operand): number => firstPinned - operand;

/** The kinds of `MachineInstr`. */
export const Kind = {
  /** One of the target's own, which `data` describes. */
  target: 0,
  copy: 1,
  /** It has a use for each predecessor, in the graph of its file. Each is of the same file, or no value. */
  phi: 2,
  /** Stores its use to `slot`. */
  spill: 3,
  reload: 4,
  /** Made by the allocator: simultaneous moves from `useRegisters` to `defRegisters`. */
  moves: 5,
} as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** Bits of `MachineInstr.effects`. */
export const Effect = {
  /** It reads memory that the shader may write. */
  reads: 1,
  /** It has a side effect, so is never removed, and keeps its order among those that read or write. */
  writes: 2,
  /** It is never removed, and nothing moves across it. */
  barrier: 4,
  /** It ends its block and chooses between two successors. It defines nothing. */
  terminator: 8,
  /** Its results may not share registers with its operands. */
  earlyClobber: 16,
} as const;

const unassigned: readonly number[] = [];

/** An instruction, as far as scheduling and allocation need to know it. The rest is the target's `Data`. */
export class MachineInstr<Data> {
  effects = 0;
  /** The width of each operand that `defs` and `uses` list flat. Undefined if none is a tuple. */
  defWidths: readonly number[] | undefined = undefined;
  useWidths: readonly number[] | undefined = undefined;
  /** The register at which each result or source operand must start, or -1. */
  fixedDefs: readonly number[] | undefined = undefined;
  fixedUses: readonly number[] | undefined = undefined;
  /** The index in `uses` of the operand that the first result must overwrite, or -1. */
  tied = -1;
  /** The index in `uses` of an operand that the first result had best overwrite, or -1. */
  reuse = -1;
  /** Cycles until a load's results arrive; 0 for any other instruction. */
  latency = 0;
  slot = -1;
  /** After allocation, the register of each of `defs` and `uses`; -1 for one that is no value. */
  defRegisters = unassigned;
  useRegisters = unassigned;

  constructor(
    public kind: Kind,
    public data: Data,
    public defs: Operand[],
    public uses: Operand[],
  ) {}
}

/** For each `Cfg`. A list is replaced, and not changed, while it is short: the first `push` would make room for seventeen. */
type Neighbours<Data> = [MachineBlock<Data>[], MachineBlock<Data>[]];
const noBlocks: never[] = [];

function withBlock<Block>(list: Block[], block: Block): Block[] {
  if (list.length < 2) return list.length === 0 ? [block] : [list[0], block];
  list.push(block);
  return list;
}

/** A basic block. `Data` is what the target keeps on each instruction. */
export class MachineBlock<Data> {
  /** Its place in `blocks`, where every edge but a loop's back edge leads forward. */
  index = -1;
  loopDepth = 0;
  phis: MachineInstr<Data>[] = [];
  instrs: MachineInstr<Data>[] = [];
  /** Indexed by `Cfg`. A terminator branches to the first linear successor, or else goes on to the second. */
  readonly predecessors: Neighbours<Data> = [noBlocks, noBlocks];
  readonly successors: Neighbours<Data> = [noBlocks, noBlocks];

  linkTo(successor: MachineBlock<Data>, cfg: Cfg): void {
    this.successors[cfg] = withBlock(this.successors[cfg], successor);
    successor.predecessors[cfg] = withBlock(successor.predecessors[cfg], this);
  }

  /** Adds an instruction at the end, but before the terminator. */
  append(instr: MachineInstr<Data>): void {
    const { instrs } = this;
    const last = instrs.length - 1;
    if (last >= 0 && instrs[last].effects & Effect.terminator) instrs.splice(last, 0, instr);
    else instrs.push(instr);
  }
}

/**
 * A definition comes before its uses in block order, but need not dominate them in the linear graph: along a path that
 * skips it, the value is undefined.
 */
export class MachineFunction<Data> {
  /** @internal For the side tables of passes. */
  readonly arena = new Arena();
  readonly blocks: MachineBlock<Data>[] = [];
  /** For each value, its index in `files`. */
  readonly fileOf: number[] = [];
  /** For each value, a register that it had best be in, or -1. */
  readonly preferred: number[] = [];
  /** For each value, bits that the target gives a meaning. They carry over to a reloaded value. */
  readonly tags: number[] = [];
  private readonly constants: number[] = [];
  private readonly constantOperands = new Map<number, Operand>();

  /** @param noData What instructions of the generic kinds hold as `data`. */
  constructor(
    public files: readonly RegisterFile[],
    private readonly noData: Data,
  ) {}

  get valueCount(): number {
    return this.fileOf.length;
  }

  newValue(file: number, tags = 0): number {
    this.preferred.push(-1);
    this.tags.push(tags);
    return this.fileOf.push(file) - 1;
  }

  /** The operand for 32 bits. Equal bits give equal operands. */
  constant(bits: number): Operand {
    const key = bits | 0;
    let operand = this.constantOperands.get(key);
    if (operand === undefined) {
      operand = firstConstant - (this.constants.push(key) - 1);
      this.constantOperands.set(key, operand);
    }
    return operand;
  }

  /** A constant's bits, as a signed number. */
  bitsOf(constant: Operand): number {
    return this.constants[firstConstant - constant];
  }

  addBlock(block = new MachineBlock<Data>()): MachineBlock<Data> {
    block.index = this.blocks.push(block) - 1;
    return block;
  }

  /** An instruction of any kind but `Kind.target`. */
  generic(kind: Kind, defs: Operand[], uses: Operand[]): MachineInstr<Data> {
    return new MachineInstr(kind, this.noData, defs, uses);
  }

  copy(to: number, from: Operand): MachineInstr<Data> {
    return this.generic(Kind.copy, [to], [from]);
  }

  /** Until `assignSlots` runs, a slot is named by a value. */
  spill(value: number, slot: number): MachineInstr<Data> {
    const instr = this.generic(Kind.spill, [], [value]);
    instr.effects = Effect.writes;
    instr.slot = slot;
    return instr;
  }

  reload(value: number, slot: number): MachineInstr<Data> {
    const instr = this.generic(Kind.reload, [value], []);
    instr.slot = slot;
    return instr;
  }

  /** @internal */
  cfgOf(value: number): Cfg {
    return this.files[this.fileOf[value]].cfg;
  }
}

export function tupleAlignment(file: RegisterFile, width: number): number {
  return Math.min(file.maxAlignment, 1 << (32 - Math.clz32(width - 1)));
}

export function registerCount(files: readonly RegisterFile[]): number {
  return Math.max(...files.map((file) => file.first + file.count));
}
