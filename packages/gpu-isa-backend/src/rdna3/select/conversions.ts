/** Conversions between floats, booleans and integers of up to 32 bits. */
import { alu, encodeFloat, FloatControls, uses, type AluInstr } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import { op } from '../isa/index.js';
import { Tag } from '../ssa/program.js';
import type { Builder } from './builder.js';
import { extended } from './integer-sequences.js';
import type { Selection } from './selection.js';

type Words = readonly Operand[];

export function selectConversion(s: Selection, instr: AluInstr): Words | undefined {
  const { b } = s;
  if (!instr.op.converts) return undefined;
  const [from, to] = [instr.op.sources[0].type, instr.op.result.type];
  const fromSize = instr.src(0).bitSize;
  const toSize = instr.bitSize;
  if (from === 'bool') return fromBoolean(s, s.source(instr, 0), to === 'float' ? encodeFloat(1, toSize) : 1, toSize);
  if (from === 'float') {
    const given = s.sourceWords(instr, 0);
    const source = to === 'float' && fromSize === 64 && toSize === 16 ? roundedToOdd(b, given) : given;
    const truncatesDouble = instr.op === alu.f2f16 && fromSize === 64 && s.shader.info.roundsToZero?.includes(16);
    if (instr.op === alu.f2f16_rtz || truncatesDouble) return [halfTowardsZero(s, source, fromSize)];
    if (to === 'float') {
      const result = resize(b, source, fromSize, toSize);
      if (toSize === 16 && fromSize > 16 && instr.controls & FloatControls.exact)
        b.program.tags[result[0]] |= Tag.roundedApart;
      return result;
    }
    if (toSize === 64) return undefined;
    if (fromSize === 16 && toSize === 16) return [b.alu(to === 'int' ? op.v_cvt_i16_f16 : op.v_cvt_u16_f16, source[0])];
    if (fromSize === 64) return b.wide(to === 'int' ? op.v_cvt_i32_f64 : op.v_cvt_u32_f64, source);
    const word = b.alu(to === 'int' ? op.v_cvt_i32_f32 : op.v_cvt_u32_f32, resize(b, source, fromSize, 32)[0]);
    return [to === 'uint' && startsUniformDivision(s, instr) ? b.toScalar(word) : word];
  }

  const signed = from === 'int';
  if (to !== 'float' && toSize <= fromSize) return s.sourceWords(instr, 0).slice(0, toSize === 64 ? 2 : 1);
  if (fromSize === 64) return undefined;
  if (to === 'float' && fromSize === 16 && toSize === 16)
    return [b.alu(signed ? op.v_cvt_f16_i16 : op.v_cvt_f16_u16, s.source(instr, 0))];
  const word = extended(s, instr, 0, signed);
  if (to !== 'float') return toSize < 64 ? [word] : [word, signed ? b.field(word, 31, 1, true) : b.zero];
  if (toSize === 64) return b.wide(signed ? op.v_cvt_f64_i32 : op.v_cvt_f64_u32, word);
  const { word: whole, low, width } = s.fields.of(word);
  const single =
    width === 8 && low % 8 === 0
      ? b.alu(fromBytes[low / 8], whole)
      : b.alu(signed ? op.v_cvt_f32_i32 : op.v_cvt_f32_u32, word);
  return resize(b, [single], 32, toSize);
}

const fromBytes = [op.v_cvt_f32_ubyte0, op.v_cvt_f32_ubyte1, op.v_cvt_f32_ubyte2, op.v_cvt_f32_ubyte3];

/**
 * Whether it is a uniform value that goes into wide multiplications, as the reciprocal of a divisor does. The scalar unit
 * does those at full rate, and keeps the quotient where addresses and branches want it.
 */
function startsUniformDivision(s: Selection, instr: AluInstr): boolean {
  const { entry } = s.shader;
  if (!entry.census.has(alu.umul_high) || s.divergence.isDivergent(instr)) return false;
  return uses(entry)
    .of(instr)
    .some((user) => user.kind === 'alu' && user.op === alu.umul_high);
}

function fromBoolean({ b, booleans }: Selection, condition: Operand, one: number | bigint, bitSize: number): Words {
  const words = bitSize === 64 ? [BigInt(one) & 0xffffffffn, BigInt(one) >> 32n] : [one];
  return words.map((bits) => booleans.select(condition, b.constant(Number(bits)), b.zero));
}

const largestHalf = 65504;
const infiniteHighWord = 0x7ff00000;

function halfTowardsZero({ b, booleans }: Selection, words: Words, bitSize: number): Operand {
  let [single] = resize(b, words, bitSize, 32);
  if (bitSize === 64) {
    // A finite double must stay finite, even if it is too large for the float on the way.
    const [low, high] = [-largestHalf, largestHalf].map((limit) => b.constant(Number(encodeFloat(limit, 32))));
    const clamped = b.alu(op.v_min_f32, high, b.alu(op.v_max_f32, low, single));
    const isFinite = b.alu(op.v_cmp_lt_u32, b.field(words[1], 0, 31), b.constant(infiniteHighWord));
    single = booleans.select(isFinite, clamped, single);
  }
  return b.alu(op.v_cvt_pk_rtz_f16_f32, single, b.zero);
}

/** The bits of a double's low word that a 32-bit float lacks. */
const excessBits = 0x1fffffff;

/** A double that a 32-bit float holds exactly, and that rounds to the same half: rounding twice could differ. */
function roundedToOdd(b: Builder, [low, high]: Words): Words {
  const excess = b.either(op.s_and_b32, op.v_and_b32, b.constant(excessBits), low);
  const marked = b.either(op.s_or_b32, op.v_or_b32, b.add(excess, excessBits), low);
  return [b.either(op.s_and_b32, op.v_and_b32, b.constant(~excessBits), marked), high];
}

/** From one float size to another, by way of 32 bits. */
export function resize(b: Builder, words: Words, from: number, to: number): Words {
  if (from === to) return words;
  const [single] =
    from === 32 ? words : from === 16 ? [b.alu(op.v_cvt_f32_f16, words[0])] : b.wide(op.v_cvt_f32_f64, words);
  return to === 32 ? [single] : to === 16 ? [b.alu(op.v_cvt_f16_f32, single)] : b.wide(op.v_cvt_f64_f32, single);
}
