/** What selection makes of each scalar opcode of NIR. */
import { alu, type AluOp } from '@tepui/nir';
import type { AddOp, conditions, MulOp, WritePort } from '../isa/tables.js';
import * as ops from '../lower/ops.js';

// prettier-ignore
export const opcodes = new Map<AluOp, AddOp | MulOp>([
  [alu.fadd, 'fadd'], [alu.fsub, 'fsub'], [alu.fmul, 'fmul'], [alu.fmin, 'fmin'], [alu.fmax, 'fmax'],
  [alu.fabs, 'fmaxabs'], [alu.f2i32, 'ftoi'], [alu.i2f32, 'itof'], [alu.iadd, 'add'], [alu.isub, 'sub'],
  [alu.imin, 'min'], [alu.imax, 'max'], [alu.iand, 'and'], [alu.ior, 'or'], [alu.ixor, 'xor'], [alu.inot, 'not'],
  [alu.ishl, 'shl'], [alu.ishr, 'asr'], [alu.ushr, 'shr'], [ops.mul24, 'mul24'], [ops.countLeadingZeros, 'clz'],
]);

// prettier-ignore
export const specialFunctions = new Map<AluOp, WritePort>([
  [ops.estimateRcp, 'sfu_recip'], [ops.estimateRsq, 'sfu_rsqrt'], [alu.fexp2, 'sfu_exp'], [alu.flog2, 'sfu_log'],
]);

/** A maximum sets the carry if its first source is the greater. Unlike the sign of a difference, that cannot overflow. */
// prettier-ignore
export const comparisons = new Map<unknown, readonly [AddOp, keyof typeof conditions, swapped?: true]>([
  [alu.flt, ['fmax', 'cs', true]], [alu.fge, ['fmax', 'cc', true]],
  [alu.ieq, ['xor', 'zs']], [alu.ine, ['xor', 'zc']], [alu.ult, ['sub', 'cs']], [alu.uge, ['sub', 'cc']],
  [alu.ilt, ['max', 'cs', true]], [alu.ige, ['max', 'cc', true]], [ops.isNan, ['fmaxabs', 'cs']],
]);
