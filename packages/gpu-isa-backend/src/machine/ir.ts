/**
 * Machine SSA. A value has a width: it is one register, or a *range* of consecutive ones that live and die together.
 * An operand whose registers have lives of their own is a *tuple*: a list of values, each one register wide, that the
 * allocator brings together. So nothing builds or splits vectors.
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
  /** Successive results had best lie in successive ones of this many banks. The file starts at a multiple of it. */
  readonly banks?: number;
  /** Where registers cost in steps: how many can be had for the cost of `demand`. */
  readonly affordable?: (demand: number) => number;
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
  /** Stores its use to `slot`. A range takes a slot for each register, from that one on. */
  spill: 3,
  reload: 4,
  /**
   * Made by the allocator: simultaneous moves from `useRegisters` to `defRegisters`. A range is listed once for each of
   * its registers, and a constant that is moved to one fills each.
   */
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

/** Most shaders have fewer values. */
const firstValues = 256;

const unassigned: readonly number[] = [];

/**
 * An instruction, as far as scheduling and allocation need to know it. The rest is the target's: its `data`, and any
 * fields that it adds in a subclass.
 */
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
  /** For a partial write, the channels of its result that it writes; otherwise 0. See `writePart`. */
  writeMask = 0;
  /** Cycles until a load's results arrive; 0 for any other instruction. */
  latency = 0;
  slot = -1;
  /** After allocation, the first register of each of `defs` and `uses`; -1 for one that is no value. */
  defRegisters = unassigned;
  useRegisters = unassigned;

  constructor(
    public kind: Kind,
    public data: Data,
    public defs: Operand[],
    public uses: Operand[],
  ) {}

  /**
   * Makes it a partial write, for registers of several channels. Its one result has the channels of `mask` from the
   * instruction, and the others from `base`, which becomes its last use. With `ABSENT` they are undefined.
   */
  writePart(mask: number, base: Operand): void {
    this.writeMask = mask;
    if (base !== ABSENT) this.tied = this.reuse = this.uses.push(base) - 1;
  }
}

/** A list of blocks for each `Cfg`. */
export type Neighbours<Block> = [Block[], Block[]];
const noBlocks: never[] = [];

/** A basic block. `Data` is what the target keeps on each instruction. */
export class MachineBlock<Data, Instr extends MachineInstr<Data> = MachineInstr<Data>> {
  /** Its place in `blocks`, where every edge but a loop's back edge leads forward. */
  index = -1;
  loopDepth = 0;
  phis: Instr[] = [];
  instrs: Instr[] = [];
  /** Indexed by `Cfg`. A terminator branches to the first linear successor, or else goes on to the second. */
  readonly predecessors: Neighbours<MachineBlock<Data, Instr>> = [noBlocks, noBlocks];
  readonly successors: Neighbours<MachineBlock<Data, Instr>> = [noBlocks, noBlocks];
  /** The list of just this block, which all its neighbours share. */
  private readonly alone: MachineBlock<Data, Instr>[] = [this];

  linkTo(successor: MachineBlock<Data, Instr>, cfg: Cfg): void {
    this.successors[cfg] = successor.after(this.successors[cfg]);
    successor.predecessors[cfg] = this.after(successor.predecessors[cfg]);
  }

  /** Most lists stay short, and V8 gives an array many spare slots when it grows. So a short list is replaced instead. */
  private after(list: MachineBlock<Data, Instr>[]): MachineBlock<Data, Instr>[] {
    if (list.length < 2) return list.length === 0 ? this.alone : [list[0], this];
    list.push(this);
    return list;
  }

  /** Adds an instruction at the end, but before the terminator. */
  append(instr: Instr): void {
    const { instrs } = this;
    const last = instrs.length - 1;
    if (last >= 0 && instrs[last].effects & Effect.terminator) instrs.splice(last, 0, instr);
    else instrs.push(instr);
  }
}

/**
 * A definition comes before its uses in block order, but need not dominate them in the linear graph: along a path that
 * skips it, the value is undefined.
 *
 * A target whose instructions are of a subclass names it as `Instr`, and overrides `generic` to make them.
 */
export class MachineFunction<Data, Instr extends MachineInstr<Data> = MachineInstr<Data>> {
  /** @internal For the side tables of passes. */
  readonly arena = new Arena();
  readonly blocks: MachineBlock<Data, Instr>[] = [];
  valueCount = 0;
  /** For each value, its index in `files`. `newValue` may replace this table, and the others like it, by a longer one. */
  fileOf = this.arena.table(firstValues);
  /** For each value, how many registers it takes. */
  widthOf = this.arena.table(firstValues);
  /** @internal For each file that has ranges, the width of the widest. */
  readonly widestRange: (number | undefined)[] = [];
  /** For each value, a register that it had best be in, or -1. */
  preferred = this.arena.table(firstValues);
  /** For each value, bits that the target gives a meaning. They carry over to a reloaded value. */
  tags = this.arena.table(firstValues);
  /** Whether `spill` has made an instruction, so that there are slots to assign. */
  hasSpills = false;
  private rangeAlignments: Map<number, number> | undefined = undefined;
  private readonly constants: number[] = [];
  private readonly constantOperands = new Map<number, Operand>();

  /** @param noData What instructions of the generic kinds hold as `data`. */
  constructor(
    public files: readonly RegisterFile[],
    private readonly noData: Data,
  ) {}

  newValue(file: number, tags = 0): number {
    const value = this.valueCount++;
    if (value === this.fileOf.length) this.growTables();
    this.fileOf[value] = file;
    this.widthOf[value] = 1;
    this.preferred[value] = -1;
    this.tags[value] = tags;
    return value;
  }

  private growTables(): void {
    const { arena } = this;
    this.fileOf = arena.doubled(this.fileOf);
    this.widthOf = arena.doubled(this.widthOf);
    this.preferred = arena.doubled(this.preferred);
    this.tags = arena.doubled(this.tags);
  }

  /**
   * A value of `width` consecutive registers. It is an operand by itself, and never a member of a tuple.
   * @param alignment What its place in the file is a multiple of: a power of two that divides `width`.
   */
  newRange(file: number, width: number, alignment = 1, tags = 0): number {
    if (alignment & (alignment - 1) || width % alignment !== 0)
      throw new RangeError(`a range of ${width} registers cannot have the alignment ${alignment}`);
    const value = this.newValue(file, tags);
    if (width === 1) return value;
    this.widthOf[value] = width;
    this.widestRange[file] = Math.max(this.widestRange[file] ?? 1, width);
    (this.rangeAlignments ??= new Map()).set(value, alignment);
    return value;
  }

  /** A value with the file, the width and the alignment of `model`. */
  newLike(model: number, tags = this.tags[model]): number {
    return this.newRange(this.fileOf[model], this.widthOf[model], this.alignmentOf(model), tags);
  }

  alignmentOf(value: number): number {
    return this.rangeAlignments?.get(value) ?? 1;
  }

  /** @internal How many registers an operand takes, given its first value and how many it has. */
  operandWidth(first: number, count: number): number {
    return count === 1 ? this.widthOf[first] : count;
  }

  /** @internal Likewise, what its place in the file is a multiple of. */
  operandAlignment(first: number, count: number): number {
    return count === 1 ? this.alignmentOf(first) : tupleAlignment(this.files[this.fileOf[first]], count);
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

  addBlock(block = new MachineBlock<Data, Instr>()): MachineBlock<Data, Instr> {
    block.index = this.blocks.push(block) - 1;
    return block;
  }

  /** An instruction of any kind but `Kind.target`. */
  generic(kind: Kind, defs: Operand[], uses: Operand[]): Instr {
    return new MachineInstr(kind, this.noData, defs, uses) as Instr;
  }

  copy(to: number, from: Operand): Instr {
    return this.generic(Kind.copy, [to], [from]);
  }

  /** Until `assignSlots` runs, a slot is named by a value. */
  spill(value: number, slot: number): Instr {
    const instr = this.generic(Kind.spill, [], [value]);
    this.hasSpills = true;
    instr.effects = Effect.writes;
    instr.slot = slot;
    return instr;
  }

  reload(value: number, slot: number): Instr {
    const instr = this.generic(Kind.reload, [value], []);
    instr.effects = Effect.reads;
    instr.slot = slot;
    return instr;
  }

  /** @internal */
  cfgOf(value: number): Cfg {
    return this.files[this.fileOf[value]].cfg;
  }
}

function tupleAlignment(file: RegisterFile, width: number): number {
  return width === 1 ? 1 : Math.min(file.maxAlignment, 1 << (32 - Math.clz32(width - 1)));
}

export function registerCount(files: readonly RegisterFile[]): number {
  return files.reduce((most, file) => Math.max(most, file.first + file.count), 0);
}
