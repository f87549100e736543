/** The NIR opcodes that are one SPIR-V instruction. */
import { byAluOp } from '@tepui/nir';
import type { Enumerant, Op } from '@tepui/spirv';

export type Extended = Enumerant<'GlslStd450'>;

// prettier-ignore
export const coreOps = byAluOp<Op>({
  fneg: 'FNegate', fadd: 'FAdd', fsub: 'FSub', fmul: 'FMul', fdiv: 'FDiv', fmod: 'FMod', frem: 'FRem',
  fquantize2f16: 'QuantizeToF16', fdot2: 'Dot', fdot3: 'Dot', fdot4: 'Dot',
  flt: 'FOrdLessThan', fge: 'FOrdGreaterThanEqual', feq: 'FOrdEqual', fneu: 'FUnordNotEqual',
  ilt: 'SLessThan', ige: 'SGreaterThanEqual', ult: 'ULessThan', uge: 'UGreaterThanEqual', ieq: 'IEqual', ine: 'INotEqual',
  ineg: 'SNegate', iadd: 'IAdd', isub: 'ISub', imul: 'IMul', idiv: 'SDiv', udiv: 'UDiv', umod: 'UMod', irem: 'SRem', imod: 'SMod',
  inot: 'Not', iand: 'BitwiseAnd', ior: 'BitwiseOr', ixor: 'BitwiseXor',
  ishl: 'ShiftLeftLogical', ishr: 'ShiftRightArithmetic', ushr: 'ShiftRightLogical',
  bit_count: 'BitCount', bitfield_reverse: 'BitReverse', bitfield_insert: 'BitFieldInsert',
  ubitfield_extract: 'BitFieldUExtract', ibitfield_extract: 'BitFieldSExtract',
});

/** What the integer opcodes are at one bit. */
export const logicalOps = byAluOp<Op>({
  inot: 'LogicalNot',
  iand: 'LogicalAnd',
  ior: 'LogicalOr',
  ixor: 'LogicalNotEqual',
  ieq: 'LogicalEqual',
  ine: 'LogicalNotEqual',
});

// prettier-ignore
export const extendedOps = byAluOp<Extended>({
  fabs: 'FAbs', fsign: 'FSign', ffma: 'Fma', flrp: 'FMix', fmin: 'NMin', fmax: 'NMax', frsq: 'InverseSqrt', fsqrt: 'Sqrt',
  fexp2: 'Exp2', flog2: 'Log2', fpow: 'Pow', fsin: 'Sin', fcos: 'Cos', ldexp: 'Ldexp',
  ffloor: 'Floor', fceil: 'Ceil', ftrunc: 'Trunc', fround_even: 'RoundEven', ffract: 'Fract',
  iabs: 'SAbs', isign: 'SSign', imin: 'SMin', imax: 'SMax', umin: 'UMin', umax: 'UMax',
  find_lsb: 'FindILsb', ufind_msb: 'FindUMsb', ifind_msb: 'FindSMsb',
  pack_half_2x16: 'PackHalf2x16', unpack_half_2x16: 'UnpackHalf2x16',
  pack_unorm_2x16: 'PackUnorm2x16', unpack_unorm_2x16: 'UnpackUnorm2x16',
  pack_snorm_2x16: 'PackSnorm2x16', unpack_snorm_2x16: 'UnpackSnorm2x16',
  pack_unorm_4x8: 'PackUnorm4x8', unpack_unorm_4x8: 'UnpackUnorm4x8',
  pack_snorm_4x8: 'PackSnorm4x8', unpack_snorm_4x8: 'UnpackSnorm4x8',
});

/** The opcodes that are the second result of an instruction with two. */
export const secondResults = byAluOp<Op>({
  imul_high: 'SMulExtended',
  umul_high: 'UMulExtended',
  uadd_carry: 'IAddCarry',
  usub_borrow: 'ISubBorrow',
});
