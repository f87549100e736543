/** Instructions that exist only in machine SSA, and what their `imm` refers to. */
import { op, type Opcode } from '../isa/index.js';

const define = (name: string, like: Opcode): Opcode => ({ ...like, name, dualCode: -1, code: -1 });

export const pseudo = {
  /** Defines the registers that the hardware fills. */
  start: define('start', op.s_nop),
  /** Applies `neg` and `abs` to a float whose sign is bit `imm`, in either file. It is mostly folded into its users. */
  sign: define('sign', op.s_nop),
  /** Makes test number `imm` of sources 0 and 1, then picks source 2 if it holds, or else source 3. */
  select: define('select', op.s_nop),
  /** Makes test number `imm` of its sources, and goes to the first successor if it fails. */
  branchUnless: define('branch_unless', op.s_nop),
  /** Each applies reduction number `imm` across the wave. `offset` is the size of a reduction's clusters. */
  reduce: define('reduce', op.s_nop),
  inclusiveScan: define('inclusive_scan', op.s_nop),
  exclusiveScan: define('exclusive_scan', op.s_nop),
  /** Does nothing, but as a barrier keeps accesses in order. */
  fence: define('fence', op.s_nop),
  /** Waits for the accesses of shared memory that are in flight, and if `imm` is set for all loads. */
  waitForMemory: define('wait_for_memory', op.s_nop),
} as const;

/** The instructions that set SCC for a select or a branch, each beside its opposite. */
// prettier-ignore
export const scalarTests: readonly Opcode[] = [
  op.s_cmp_eq_u32, op.s_cmp_lg_u32,
  op.s_cmp_lt_i32, op.s_cmp_ge_i32,
  op.s_cmp_lt_u32, op.s_cmp_ge_u32,
  // These find a lane of source 0 in which source 1 is set, or is clear: opposites if the lanes agree.
  op.s_and_b32, op.s_and_not1_b32,
];

export interface Reduction {
  readonly name: string;
  readonly opcode: Opcode;
  readonly identity: number;
}

export const reductions: readonly Reduction[] = [
  { name: 'iadd', opcode: op.v_add_nc_u32, identity: 0 },
  { name: 'imul', opcode: op.v_mul_lo_u32, identity: 1 },
  { name: 'imin', opcode: op.v_min_i32, identity: 0x7fffffff },
  { name: 'imax', opcode: op.v_max_i32, identity: 0x80000000 },
  { name: 'umin', opcode: op.v_min_u32, identity: -1 },
  { name: 'umax', opcode: op.v_max_u32, identity: 0 },
  { name: 'iand', opcode: op.v_and_b32, identity: -1 },
  { name: 'ior', opcode: op.v_or_b32, identity: 0 },
  { name: 'ixor', opcode: op.v_xor_b32, identity: 0 },
  { name: 'fadd', opcode: op.v_add_f32, identity: 0 },
  { name: 'fmul', opcode: op.v_mul_f32, identity: 0x3f800000 },
  { name: 'fmin', opcode: op.v_min_f32, identity: 0x7f800000 },
  { name: 'fmax', opcode: op.v_max_f32, identity: 0xff800000 },
];

export const isReduction = (opcode: Opcode): boolean =>
  opcode === pseudo.reduce || opcode === pseudo.inclusiveScan || opcode === pseudo.exclusiveScan;
