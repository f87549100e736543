/** The floating-point operations that take more than a table row. */
import { encodeFloat, type AluInstr } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import { op, VCC } from '../isa/index.js';
import { modifiers } from '../ssa/instr.js';
import { SGPR, VGPR } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import { byOpcode } from './alu-table.js';
import type { Builder, VectorOpcode } from './builder.js';
import { packHalves, type Sequence } from './integer-sequences.js';
import type { Selection } from './selection.js';

type Words = readonly Operand[];

export const float32 = (b: Builder, value: number): Operand => b.constant(Number(encodeFloat(value, 32)));

/** For a value whose low word is zero. */
const float64 = (b: Builder, value: number): Words => [
  b.zero,
  b.constant(Number(BigInt(encodeFloat(value, 64)) >> 32n)),
];

export function withSign(b: Builder, words: Words, bitSize: number, change: 'neg' | 'abs'): Words {
  const last = words[words.length - 1];
  const signBit = Math.min(bitSize, 32) - 1;
  const bits = b.bitsOf(last);
  let result: Operand;
  if (bits !== undefined) result = b.constant(change === 'neg' ? bits ^ (1 << signBit) : bits & ~(1 << signBit));
  else {
    result = b.program.newValue(b.isScalar(last) ? SGPR : VGPR);
    b.emit(pseudo.sign, [result], [last], { bit: signBit, neg: change === 'neg', abs: change === 'abs' });
  }
  return words.length === 1 ? [result] : [words[0], result];
}

const negate = (b: Builder, words: Words): Words => withSign(b, words, 64, 'neg');
const fma = (b: Builder, x: Words, y: Words, z: Words): Words => b.wide(op.v_fma_f64, x, y, z);

/** Scales the operands into a safe range, refines a reciprocal twice, and corrects the quotient by its residual. */
function divide(b: Builder, numerator: Words, denominator: Words): Words {
  const [x, y] = [numerator, denominator].map((words) =>
    words.map((word) => (b.isScalar(word) ? b.copy(word, VGPR) : word)),
  );
  const scaledY = b.wide(op.v_div_scale_f64, y, y, x);
  const scaledX = b.wide(op.v_div_scale_f64, x, y, x);
  const wasScaled = b.last.defs[2];
  const minusY = negate(b, scaledY);
  let reciprocal: Words = b.wide(op.v_rcp_f64, scaledY);
  for (let step = 0; step < 2; step++)
    reciprocal = fma(b, reciprocal, fma(b, minusY, reciprocal, float64(b, 1)), reciprocal);
  const quotient = b.wide(op.v_mul_f64, scaledX, reciprocal);
  const corrected = b.wide(op.v_div_fmas_f64, fma(b, minusY, quotient, scaledX), reciprocal, quotient, wasScaled);
  b.last.fixedUses = [-1, -1, -1, VCC];
  return b.wide(op.v_div_fixup_f64, corrected, y, x);
}

const zeroOrPlusInfinity = 0x260;

/** Goldschmidt's iteration. A tiny source is scaled first, so that the residuals do not underflow. */
function squareRoot({ b, booleans }: Selection, source: Words): Words {
  const [isTiny] = b.wide(op.v_cmp_lt_f64, source, float64(b, 2 ** -767));
  const x = b.wide(op.v_ldexp_f64, source, booleans.select(isTiny, b.constant(256), b.zero));
  const estimate = b.wide(op.v_rsq_f64, x);
  let root: Words = b.wide(op.v_mul_f64, x, estimate);
  let halfInverse: Words = b.wide(op.v_mul_f64, estimate, float64(b, 0.5));
  const error = fma(b, negate(b, halfInverse), root, float64(b, 0.5));
  root = fma(b, root, error, root);
  halfInverse = fma(b, halfInverse, error, halfInverse);
  for (let step = 0; step < 2; step++) root = fma(b, fma(b, negate(b, root), root, x), halfInverse, root);
  root = b.wide(op.v_ldexp_f64, root, booleans.select(isTiny, b.constant(-128), b.zero));
  const [isOwnRoot] = b.wide(op.v_cmp_class_f64, x, b.constant(zeroOrPlusInfinity));
  return root.map((word, i) => booleans.select(isOwnRoot, x[i], word));
}

/** A sequence on 32 bits, which serves halves through a conversion of its float sources and its result. */
const onSingles =
  (build: (s: Selection, words: Operand[]) => Operand, onDoubles?: Sequence): Sequence =>
  (s, instr) => {
    const { b } = s;
    if (instr.src(0).bitSize === 64) return onDoubles?.(s, instr);
    const words = instr
      .sources()
      .map(({ bitSize }, i) => (bitSize === 16 ? b.alu(op.v_cvt_f32_f16, s.source(instr, i)) : s.source(instr, i)));
    const result = build(s, words);
    return instr.bitSize === 16 ? b.alu(op.v_cvt_f16_f32, result) : result;
  };

/** The hardware takes the angle in turns. */
const trigonometric = (opcode: VectorOpcode): Sequence =>
  onSingles(({ b }, [x]) => b.alu(opcode, b.alu(op.v_mul_f32, float32(b, 0.5 / Math.PI), x)));

function bySize(s: Selection, instr: AluInstr, opcodes: readonly VectorOpcode[], ...sources: Words[]): Words {
  return s.b.wide(opcodes[instr.bitSize >> 5], ...sources.map((words) => (words.length === 1 ? words[0] : words)));
}

function signOfDouble(s: Selection, instr: AluInstr): Words {
  const { b, booleans } = s;
  const x = s.sourceWords(instr, 0);
  const [[positive], [negative]] = [op.v_cmp_gt_f64, op.v_cmp_lt_f64].map((test) => b.wide(test, x, float64(b, 0)));
  return [b.zero, booleans.select(positive, float64(b, 1)[1], booleans.select(negative, float64(b, -1)[1], b.zero))];
}

const toHalf = (b: Builder, x: Operand): Operand => b.alu(op.v_cvt_f16_f32, x);
const subnormal = 0x90;

export const floatSequences = byOpcode<Sequence>({
  fneg: (s, instr) => withSign(s.b, s.sourceWords(instr, 0), instr.bitSize, 'neg'),
  fabs: (s, instr) => withSign(s.b, s.sourceWords(instr, 0), instr.bitSize, 'abs'),
  fsub: (s, instr) => {
    const negated = withSign(s.b, s.sourceWords(instr, 1), instr.bitSize, 'neg');
    return bySize(s, instr, [op.v_add_f16, op.v_add_f32, op.v_add_f64], s.sourceWords(instr, 0), negated);
  },
  fsat: (s, instr) => {
    const x = s.sourceWords(instr, 0);
    const result = bySize(s, instr, [op.v_max_f16, op.v_max_f32, op.v_max_f64], x, x);
    s.b.last.data = modifiers(0, 0, true);
    return result;
  },
  // Adding zero makes -0 positive. As an integer the sum then has the float's sign.
  fsign: onSingles(({ b }, [x]) => {
    const sum = b.alu(op.v_add_f32, b.zero, x);
    return b.alu(op.v_cvt_f32_i32, b.alu(op.v_med3_i32, b.constant(-1), sum, b.constant(1)));
  }, signOfDouble),
  fsin: trigonometric(op.v_sin_f32),
  fcos: trigonometric(op.v_cos_f32),
  // In this multiplication zero times anything is zero, so that any number to the power 0 is 1.
  fpow: onSingles(({ b }, [x, y]) => b.alu(op.v_exp_f32, b.alu(op.v_mul_dx9_zero_f32, y, b.alu(op.v_log_f32, x)))),
  fdiv: onSingles(
    ({ b }, [x, y]) => b.alu(op.v_mul_f32, x, b.alu(op.v_rcp_f32, y)),
    (s, instr) => divide(s.b, s.sourceWords(instr, 0), s.sourceWords(instr, 1)),
  ),
  frcp: (s, instr) => divide(s.b, float64(s.b, 1), s.sourceWords(instr, 0)),
  fsqrt: (s, instr) => squareRoot(s, s.sourceWords(instr, 0)),
  frsq: (s, instr) => divide(s.b, float64(s.b, 1), squareRoot(s, s.sourceWords(instr, 0))),
  ldexp: onSingles(
    ({ b }, [x, exponent]) => b.alu(op.v_ldexp_f32, x, exponent),
    (s, instr) => s.b.wide(op.v_ldexp_f64, s.sourceWords(instr, 0), s.source(instr, 1)),
  ),
  frexp_exp: onSingles(
    ({ b }, [x]) => b.alu(op.v_frexp_exp_i32_f32, x),
    (s, instr) => s.b.wide(op.v_frexp_exp_i32_f64, s.sourceWords(instr, 0)),
  ),
  fquantize2f16: onSingles(({ b, booleans, shader }, [x]) => {
    let half = toHalf(b, x);
    // Rounding towards zero never reaches infinity, as this must.
    if (shader.info.roundsToZero) {
      const overflows = b.alu(op.v_cmp_le_f32, float32(b, 65520), withSign(b, [x], 32, 'abs')[0]);
      half = booleans.select(overflows, toHalf(b, b.alu(op.v_mul_f32, float32(b, Infinity), x)), half);
    }
    const isTiny = b.alu(op.v_cmp_class_f16, half, b.constant(subnormal));
    return booleans.select(isTiny, b.alu(op.v_and_b32, b.constant(1 << 31), x), b.alu(op.v_cvt_f32_f16, half));
  }),

  pack_half_2x16: (s, instr) => packHalves(s, toHalf(s.b, s.source(instr, 0, 0)), toHalf(s.b, s.source(instr, 0, 1))),
  unpack_half_2x16: (s, instr) => {
    const word = s.source(instr, 0);
    return [word, s.fields.unsigned(word, 16, 16)].map((half) => s.b.alu(op.v_cvt_f32_f16, half));
  },
  pack_unorm_2x16: (s, instr) => s.b.alu(op.v_cvt_pk_norm_u16_f32, s.source(instr, 0, 0), s.source(instr, 0, 1)),
  pack_snorm_2x16: (s, instr) => s.b.alu(op.v_cvt_pk_norm_i16_f32, s.source(instr, 0, 0), s.source(instr, 0, 1)),
});
