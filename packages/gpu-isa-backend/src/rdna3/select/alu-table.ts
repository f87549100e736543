/** The NIR opcodes that are one machine instruction. */
import { alu, type AluName, type AluOp } from '@tepui/nir';
import { op, type Opcode } from '../isa/index.js';
import type { VectorOpcode } from './builder.js';

/** By the size of the first source: 16, 32 and 64 bits. */
type FloatRow = readonly [VectorOpcode, VectorOpcode, VectorOpcode?];

// prettier-ignore
const floatRows: Partial<Record<AluName, FloatRow>> = {
  fadd: [op.v_add_f16, op.v_add_f32, op.v_add_f64],
  fmul: [op.v_mul_f16, op.v_mul_f32, op.v_mul_f64],
  ffma: [op.v_fma_f16, op.v_fma_f32, op.v_fma_f64],
  fmin: [op.v_min_f16, op.v_min_f32, op.v_min_f64],
  fmax: [op.v_max_f16, op.v_max_f32, op.v_max_f64],
  frcp: [op.v_rcp_f16, op.v_rcp_f32],
  frsq: [op.v_rsq_f16, op.v_rsq_f32],
  fsqrt: [op.v_sqrt_f16, op.v_sqrt_f32],
  fexp2: [op.v_exp_f16, op.v_exp_f32],
  flog2: [op.v_log_f16, op.v_log_f32],
  ffloor: [op.v_floor_f16, op.v_floor_f32, op.v_floor_f64],
  fceil: [op.v_ceil_f16, op.v_ceil_f32, op.v_ceil_f64],
  ftrunc: [op.v_trunc_f16, op.v_trunc_f32, op.v_trunc_f64],
  fround_even: [op.v_rndne_f16, op.v_rndne_f32, op.v_rndne_f64],
  ffract: [op.v_fract_f16, op.v_fract_f32, op.v_fract_f64],
  frexp_sig: [op.v_frexp_mant_f16, op.v_frexp_mant_f32, op.v_frexp_mant_f64],
  flt: [op.v_cmp_lt_f16, op.v_cmp_lt_f32, op.v_cmp_lt_f64],
  fge: [op.v_cmp_ge_f16, op.v_cmp_ge_f32, op.v_cmp_ge_f64],
  feq: [op.v_cmp_eq_f16, op.v_cmp_eq_f32, op.v_cmp_eq_f64],
  fneu: [op.v_cmp_neq_f16, op.v_cmp_neq_f32, op.v_cmp_neq_f64],
};

/** The 32-bit instructions serve narrower integers too, whose sources are extended first if the row says how. */
type IntegerRow = readonly [scalar: Opcode<'SOP2' | 'SOPC'>, vector: VectorOpcode, extension?: 'signed' | 'unsigned'];

// prettier-ignore
const integerRows: Partial<Record<AluName, IntegerRow>> = {
  iadd: [op.s_add_u32, op.v_add_nc_u32],
  isub: [op.s_sub_u32, op.v_sub_nc_u32],
  imul: [op.s_mul_i32, op.v_mul_lo_u32],
  iand: [op.s_and_b32, op.v_and_b32],
  ior: [op.s_or_b32, op.v_or_b32],
  ixor: [op.s_xor_b32, op.v_xor_b32],
  ishl: [op.s_lshl_b32, op.v_lshlrev_b32],
  ishr: [op.s_ashr_i32, op.v_ashrrev_i32, 'signed'],
  ushr: [op.s_lshr_b32, op.v_lshrrev_b32, 'unsigned'],
  imin: [op.s_min_i32, op.v_min_i32, 'signed'],
  imax: [op.s_max_i32, op.v_max_i32, 'signed'],
  umin: [op.s_min_u32, op.v_min_u32, 'unsigned'],
  umax: [op.s_max_u32, op.v_max_u32, 'unsigned'],
  ieq: [op.s_cmp_eq_u32, op.v_cmp_eq_u32, 'unsigned'],
  ine: [op.s_cmp_lg_u32, op.v_cmp_ne_u32, 'unsigned'],
  ilt: [op.s_cmp_lt_i32, op.v_cmp_lt_i32, 'signed'],
  ige: [op.s_cmp_ge_i32, op.v_cmp_ge_i32, 'signed'],
  ult: [op.s_cmp_lt_u32, op.v_cmp_lt_u32, 'unsigned'],
  uge: [op.s_cmp_ge_u32, op.v_cmp_ge_u32, 'unsigned'],
};

/** Which of the chip's instructions for lane masks. */
const booleanRows = { iand: 'and', ior: 'or', ixor: 'xor', ine: 'xor', ieq: 'xnor' } as const;

export function byOpcode<Row>(rows: Partial<Record<AluName, Row>>): ReadonlyMap<AluOp, Row> {
  return new Map(Object.entries(rows).map(([name, row]) => [alu[name as AluName], row]));
}

/** By the opcode's id, for a table in which nearly every instruction is looked up. */
function byId<Row>(rows: Partial<Record<AluName, Row>>): readonly (Row | undefined)[] {
  const table: (Row | undefined)[] = [];
  for (const [{ id }, row] of byOpcode(rows)) table[id] = row;
  return table;
}

export const floatOpcodes = byId(floatRows);
export const integerOpcodes = byOpcode(integerRows);
export const booleanOpcodes = byOpcode(booleanRows);
