/**
 * RDNA3's use of machine SSA: its register files, and what is known of a value.
 *
 * SCC is not allocated. What sets it and what reads it are one pseudo-instruction, so any other may clobber it.
 */
import { Cfg, isValue, MachineFunction, pinned } from '../../machine/index.js';
import type { Kind, MachineBlock, Operand, RegisterFile } from '../../machine/index.js';
import type { Chip } from '../chip.js';
import { EXEC, M0, NULL, VCC, VGPR0 } from '../isa/index.js';
import type { Locator } from '../locations.js';
import { Instr } from './instr.js';
import { pseudo } from './pseudo.js';

export type Block = MachineBlock<unknown, Instr>;

/** Indices of the register files. */
export const SGPR = 0;
export const VGPR = 1;

/** Bits of a value's tags. */
export const Tag = {
  /**
   * It has a bit for each lane, and only the instructions of the chip's `laneMask` compute on it. The bits of inactive
   * lanes mean nothing.
   */
  laneMask: 1,
  /** A lane mask whose bits are all equal. */
  uniform: 2,
  /** It must be computed just as written. */
  exact: 4,
  /** Inactive lanes hold part of it, so a move must take them along. */
  allLanes: 8,
  /** The result of an exact conversion, which rounds apart from the operation before it. */
  roundedApart: 16,
  /** The high half of the address of a table of descriptors or of the push constants, which is valid on every path. */
  table: 32,
  /** It comes from a place in such a table that may exist only on the paths that read it. */
  guarded: 64,
} as const;

export const exec = pinned(EXEC);
export const m0 = pinned(M0);
export const nothing = pinned(NULL);

/** How many registers of each file a shader may use. */
export interface RegisterLimits {
  readonly sgprs: number;
  readonly vgprs: number;
}

/**
 * The scalar file ends with the mask `vcc`. Unused SGPRs cost nothing, but VGPRs cost occupancy.
 * @param setAside How many VGPRs are used besides those that are allocated.
 */
export function registerFiles(
  { laneMask, dualIssue, affordableVgprs }: Chip,
  { sgprs, vgprs }: RegisterLimits,
  setAside = 0,
): RegisterFile[] {
  const reserved: number[] = [];
  for (let register = sgprs; register < VCC; register++) reserved.push(register);
  return [
    {
      name: 's',
      first: 0,
      count: VCC + laneMask.words,
      reserved,
      cfg: Cfg.linear,
      maxAlignment: 4,
      slack: VCC,
      banks: 1,
      affordable: undefined,
    },
    {
      name: 'v',
      first: VGPR0,
      count: vgprs - setAside,
      reserved: [],
      cfg: Cfg.logical,
      maxAlignment: 1,
      slack: 2,
      banks: dualIssue ? 4 : 1,
      affordable: setAside === 0 ? affordableVgprs : (demand) => affordableVgprs(demand + setAside) - setAside,
    },
  ];
}

/** An `if` that all of its lanes come out of. */
export interface Rejoin {
  readonly before: Block;
  readonly after: Block;
  /** The instruction of `before` with which it starts: a branch, or a change of `exec`. */
  readonly start: Instr;
}

/** The code that one wave runs. */
export class Program extends MachineFunction<unknown, Instr> {
  /** Reductions, scans and shuffles between the halves of a wave need VGPRs of their own. */
  hasReductions = false;
  /** Whether it has half floats, and whether any shader asks for a float mode of its own. */
  hasHalves = false;
  hasFloatControls = false;
  /** The words that follow the code. */
  constantData: readonly number[] = [];
  /** Present if the caller wants to know where each instruction comes from. */
  locator: Locator | undefined = undefined;
  /** In the order in which they end. */
  readonly rejoins: Rejoin[] = [];

  constructor(
    readonly chip: Chip,
    readonly limits: RegisterLimits,
  ) {
    super(registerFiles(chip, limits), undefined);
  }

  override generic(kind: Kind, defs: Operand[], uses: Operand[]): Instr {
    return new Instr(kind, pseudo.generic, undefined, defs, uses);
  }

  /** @param tags Any besides `Tag.laneMask`. */
  newMask(tags = 0): number {
    const { words } = this.chip.laneMask;
    return this.newRange(SGPR, words, words, Tag.laneMask | tags);
  }

  inVgpr(operand: Operand): boolean {
    return isValue(operand) && this.fileOf[operand] === VGPR;
  }

  hasTag(operand: Operand, tag: number): boolean {
    return isValue(operand) && (this.tags[operand] & tag) !== 0;
  }
}
