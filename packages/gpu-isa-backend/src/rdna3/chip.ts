/**
 * What the compiler knows of a chip beyond its instruction set. The rest of the compiler asks this description, and
 * spells out no wave size, register count, latency or erratum of its own.
 */
import {
  affordableVgprs,
  longestClause,
  op,
  VCC_HI,
  vgprGranule,
  type Opcode,
  type Unit,
  type WaveSize,
} from './isa/index.js';

/**
 * How a wave holds and combines lane masks: booleans with a bit for each lane, of which `exec` is one. In machine SSA a
 * mask is one value, with `Tag.laneMask`. A constant that stands for one has the same bits in each word.
 */
export interface LaneMask {
  /** How many registers one takes. They start at a multiple of that. */
  readonly words: number;
  readonly move: Opcode<'SOP1'>;
  readonly not: Opcode<'SOP1'>;
  /** Sets every bit of each quad that has one. */
  readonly wholeQuads: Opcode<'SOP1'>;
  /** Gives the number of the lowest lane that is set. */
  readonly firstLane: Opcode<'SOP1'>;
  readonly and: Opcode<'SOP2'>;
  readonly or: Opcode<'SOP2'>;
  readonly xor: Opcode<'SOP2'>;
  readonly xnor: Opcode<'SOP2'>;
  /** These two invert their second source. */
  readonly andNot: Opcode<'SOP2'>;
  readonly orNot: Opcode<'SOP2'>;
  readonly shiftLeft: Opcode<'SOP2'>;
  /** Picks one of two masks by SCC. */
  readonly select: Opcode<'SOP2'>;
  readonly equal: Opcode<'SOPC'>;
  readonly notEqual: Opcode<'SOPC'>;
  /** Each returns `exec`, and combines it with its source: by and, by and with the inverted source, and by or. */
  readonly saveAndNarrow: Opcode<'SOP1'>;
  readonly saveAndExclude: Opcode<'SOP1'>;
  readonly saveAndWiden: Opcode<'SOP1'>;
  /** For each word of a mask: adds to its second source how many bits of that word lie below the lane's own. */
  readonly countBelow: readonly Opcode<'VOP3'>[];
  /** Masks that are not allocated. */
  readonly registers: {
    /** In whole-quad mode, the lanes that are no helpers. */
    readonly live: number;
    /** The lanes that have terminated inside a loop, which its exit must not bring back. */
    readonly terminated: number;
    /** Free for the expansion of any one instruction. */
    readonly scratch: number;
  };
}

export interface Chip {
  readonly waveSize: WaveSize;
  readonly laneMask: LaneMask;
  /** How many registers can be allocated, from the first of each file. */
  readonly sgprs: number;
  readonly vgprs: number;
  /** `PGM_RSRC1` counts VGPRs in blocks of this many. */
  readonly vgprGranule: number;
  /** Whether two vector instructions can issue as one. */
  readonly dualIssue: boolean;
  /** Rough cycles from issue to result, for the scheduler and the statistics. */
  readonly latencies: Readonly<Record<Unit, number>>;
  /** A transcendental instruction takes longer, and the next must wait for its unit. */
  readonly transcendentals: { readonly latency: number; readonly interval: number };
  /** The most VGPRs with which a SIMD holds as many waves as it does with `vgprs`. */
  readonly affordableVgprs: (vgprs: number) => number;
  readonly limits: {
    readonly workgroupInvocations: number;
    readonly ldsBytes: number;
    readonly scratchBytesPerWave: number;
  };
  readonly errata: {
    /** A compute or pixel wave starts wrongly with fewer user SGPRs. */
    readonly leastUserSgprs: number;
    /** A transcendental result is unsafe to read until more than this many instructions of either kind have followed. */
    readonly transcendentalShadow: { readonly valus: number; readonly transcendentals: number };
    readonly longestClause: number;
    /** Whether a vector instruction runs as two halves, which has hazards of its own. */
    readonly halves: boolean;
  };
}

const oneWordMasks: LaneMask = {
  words: 1,
  move: op.s_mov_b32,
  not: op.s_not_b32,
  wholeQuads: op.s_wqm_b32,
  firstLane: op.s_ctz_i32_b32,
  and: op.s_and_b32,
  or: op.s_or_b32,
  xor: op.s_xor_b32,
  xnor: op.s_xnor_b32,
  andNot: op.s_and_not1_b32,
  orNot: op.s_or_not1_b32,
  shiftLeft: op.s_lshl_b32,
  select: op.s_cselect_b32,
  equal: op.s_cmp_eq_u32,
  notEqual: op.s_cmp_lg_u32,
  saveAndNarrow: op.s_and_saveexec_b32,
  saveAndExclude: op.s_and_not0_saveexec_b32,
  saveAndWiden: op.s_or_saveexec_b32,
  countBelow: [op.v_mbcnt_lo_u32_b32],
  registers: { live: VCC_HI, terminated: 105, scratch: 104 },
};

const twoWordMasks: LaneMask = {
  words: 2,
  move: op.s_mov_b64,
  not: op.s_not_b64,
  wholeQuads: op.s_wqm_b64,
  firstLane: op.s_ctz_i32_b64,
  and: op.s_and_b64,
  or: op.s_or_b64,
  xor: op.s_xor_b64,
  xnor: op.s_xnor_b64,
  andNot: op.s_and_not1_b64,
  orNot: op.s_or_not1_b64,
  shiftLeft: op.s_lshl_b64,
  select: op.s_cselect_b64,
  equal: op.s_cmp_eq_u64,
  notEqual: op.s_cmp_lg_u64,
  saveAndNarrow: op.s_and_saveexec_b64,
  saveAndExclude: op.s_and_not0_saveexec_b64,
  saveAndWiden: op.s_or_saveexec_b64,
  countBelow: [op.v_mbcnt_lo_u32_b32, op.v_mbcnt_hi_u32_b32],
  registers: { live: 100, terminated: 102, scratch: 104 },
};

/** The Radeon RX 7900, in wave32. */
export const gfx1100: Chip = {
  waveSize: 32,
  laneMask: oneWordMasks,
  sgprs: 104,
  vgprs: 256,
  vgprGranule: vgprGranule(32),
  dualIssue: true,
  latencies: { salu: 2, control: 1, smem: 30, valu: 5, ldsdir: 13, ds: 20, vmem: 320, export: 16 },
  transcendentals: { latency: 10, interval: 4 },
  affordableVgprs: (vgprs) => affordableVgprs(vgprs, 32),
  // A wave's scratch size is a 15-bit count of 256 bytes.
  limits: { workgroupInvocations: 1024, ldsBytes: 65536, scratchBytesPerWave: (2 ** 15 - 1) * 256 },
  errata: { leastUserSgprs: 16, transcendentalShadow: { valus: 5, transcendentals: 1 }, longestClause, halves: false },
};

export const gfx1100Wave64: Chip = {
  ...gfx1100,
  waveSize: 64,
  laneMask: twoWordMasks,
  sgprs: 100,
  vgprGranule: vgprGranule(64),
  dualIssue: false,
  affordableVgprs: (vgprs) => affordableVgprs(vgprs, 64),
  errata: { ...gfx1100.errata, leastUserSgprs: 0, halves: true },
};
