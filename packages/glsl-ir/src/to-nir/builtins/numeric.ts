/** The built-in functions whose result depends on their arguments alone. The constant evaluator uses them too. */
import type { NumberClass } from '@tepui/core';
import { alu, type AluOp, type Builder, type Value } from '@tepui/nir';
import * as math from '@tepui/nir/math';
import type { BinaryOperator } from '../../ir/index.js';
import { componentwise } from '../operators.js';
import { numeric } from '../values.js';
import { firstColumns, named, operandClass, plain, type Meaning } from './meaning.js';

function opcode(op: AluOp): Meaning {
  return (b, operands) => [b.alu(op, operands[0][0], operands.at(1)?.[0], operands.at(2)?.[0], operands.at(3)?.[0])];
}

function typed(build: (b: Builder, type: NumberClass, ...operands: Value[]) => Value): Meaning {
  return (b, operands, signature) => [build(b, operandClass(signature), ...firstColumns(operands))];
}

/** `special` for the class `type`, and otherwise `other`. */
function either(type: NumberClass, special: AluOp, other: AluOp): Meaning {
  return (b, operands, signature) => opcode(operandClass(signature) === type ? special : other)(b, operands, signature);
}

/** Vulkan has bit operations only on 32 bits, so narrower operands are extended, by default as their class says. */
function onWords(meaning: Meaning, extension?: NumberClass): Meaning {
  return (b, operands, signature) => {
    if (operands[0][0].bitSize >= 32) return meaning(b, operands, signature);
    const type = extension ?? operandClass(signature);
    const [result] = meaning(
      b,
      operands.map(([value]) => [b.convert(value, type, type, 32)]),
      signature,
    );
    return [b.convert(result, 'uint', 'uint', numeric(signature.returnType).bitSize)];
  };
}

const comparison = (operator: BinaryOperator) => typed((b, type, x, y) => componentwise(b, operator, type, x, y));
const reduction = (op: AluOp) => plain((b, x) => b.channels(x).reduce((sum, next) => b.alu(op, sum, next)));
const mulExtended =
  (high: AluOp): Meaning =>
  (b, [[x], [y]]) => [b.alu(high, x, y), b.imul(x, y)];
const reinterpret: Meaning = (b, [[x]], { returnType }) => [math.bitcast(b, x, numeric(returnType).bitSize)];

/**
 * GLSL lets a result that underflows be flushed to zero. A constant result is flushed here, as Mesa does, so that a
 * shader gets the same constant from both compilers.
 */
function ldexp(b: Builder, x: Value, exponent: Value): Value {
  const result = math.ldexp(b, x, exponent);
  if (result.kind !== 'const' || result.bitSize !== 32) return result;
  return b.bcsel(b.flt(b.fabs(result), b.float(2 ** -126)), b.fmul(result, b.float(0)), result);
}

const integerDot: Meaning = (b, operands, { parameters, returnType }) => {
  const [x, y] = [0, 1].map((i) => ({ value: operands[i][0], signed: numeric(parameters[i].type).class === 'int' }));
  return [math.integerDot(b, x, y, numeric(returnType).bitSize, operands.at(2)?.[0])];
};

export const numericMeanings: Partial<Record<string, Meaning>> = {
  radians: plain(math.radians),
  degrees: plain(math.degrees),
  sin: opcode(alu.fsin),
  cos: opcode(alu.fcos),
  tan: plain(math.tan),
  asin: plain(math.asin),
  acos: plain(math.acos),
  atan: (b, [[y], ...rest]) => [rest.length === 0 ? math.atan(b, y) : math.atan2(b, y, rest[0][0])],
  sinh: plain(math.sinh),
  cosh: plain(math.cosh),
  tanh: plain(math.tanh),
  asinh: plain(math.asinh),
  acosh: plain(math.acosh),
  atanh: plain(math.atanh),
  pow: opcode(alu.fpow),
  exp: plain(math.exp),
  log: plain(math.log),
  exp2: opcode(alu.fexp2),
  log2: opcode(alu.flog2),
  sqrt: opcode(alu.fsqrt),
  inversesqrt: opcode(alu.frsq),

  abs: either('float', alu.fabs, alu.iabs),
  sign: either('float', alu.fsign, alu.isign),
  floor: opcode(alu.ffloor),
  ceil: opcode(alu.fceil),
  fract: opcode(alu.ffract),
  ...named('trunc truncate', opcode(alu.ftrunc)),
  ...named('round roundEven', opcode(alu.fround_even)),
  mod: opcode(alu.fmod),
  modf: (b, [[x]]) => math.modf(b, x),
  min: typed((b, type, x, y) => math.min(b, x, y, type)),
  max: typed((b, type, x, y) => math.max(b, x, y, type)),
  clamp: typed((b, type, x, low, high) => math.clamp(b, x, low, high, type)),
  min3: typed((b, type, x, y, z) => math.min(b, math.min(b, x, y, type), z, type)),
  max3: typed((b, type, x, y, z) => math.max(b, math.max(b, x, y, type), z, type)),
  mid3: typed((b, type, x, y, z) => math.clamp(b, x, math.min(b, y, z, type), math.max(b, y, z, type), type)),
  mix: (b, [[x], [y], [t]]) => [t.bitSize === 1 ? b.bcsel(t, y, x) : b.flrp(x, y, t)],
  step: plain(math.step),
  smoothstep: plain(math.smoothstep),
  isnan: plain(math.isNan),
  isinf: plain(math.isInfinite),
  fma: opcode(alu.ffma),
  frexp: (b, [[x]], { parameters }) => [
    b.frexp_sig(x),
    b.convert(b.frexp_exp(x), 'int', 'int', numeric(parameters[1].type).bitSize),
  ],
  ...named('dotEXT dotAccSatEXT dotPacked4x8EXT dotPacked4x8AccSatEXT', integerDot),
  ldexp: plain(ldexp),
  // Zero is what GLSL 4.40 defines, and what drivers always gave.
  ...named('noise1 noise2 noise3 noise4', (b, _, { returnType }) => [b.zero(numeric(returnType).rows, 32)]),

  length: plain(math.length),
  distance: plain(math.distance),
  dot: typed((b, type, x, y) => (type === 'bfloat16' ? math.bfloat16Dot(b, x, y) : b.fdot(x, y))),
  cross: plain(math.cross),
  normalize: plain(math.normalize),
  faceforward: plain(math.faceForward),
  reflect: plain(math.reflect),
  refract: plain(math.refract),

  matrixCompMult: (b, [x, y]) => x.map((column, i) => b.fmul(column, y[i])),
  outerProduct: (b, [[column], [row]]) => math.outerProduct(b, column, row),
  transpose: (b, [matrix]) => math.transpose(b, matrix),
  determinant: (b, [matrix]) => [math.determinant(b, matrix)],
  inverse: (b, [matrix]) => math.inverse(b, matrix),

  lessThan: comparison('<'),
  lessThanEqual: comparison('<='),
  greaterThan: comparison('>'),
  greaterThanEqual: comparison('>='),
  equal: comparison('=='),
  notEqual: comparison('!='),
  any: reduction(alu.ior),
  all: reduction(alu.iand),
  not: opcode(alu.inot),

  uaddCarry: (b, [[x], [y]]) => [b.iadd(x, y), b.uadd_carry(x, y)],
  usubBorrow: (b, [[x], [y]]) => [b.isub(x, y), b.usub_borrow(x, y)],
  umulExtended: mulExtended(alu.umul_high),
  imulExtended: mulExtended(alu.imul_high),
  bitfieldExtract: onWords(either('int', alu.ibitfield_extract, alu.ubitfield_extract)),
  bitfieldInsert: onWords(opcode(alu.bitfield_insert)),
  bitfieldReverse: onWords((b, [[x]], { returnType }) => {
    const spare = 32 - numeric(returnType).bitSize;
    return [spare > 0 ? b.ushr(b.bitfield_reverse(x), b.int(spare)) : b.bitfield_reverse(x)];
  }, 'uint'),
  bitCount: onWords(opcode(alu.bit_count), 'uint'),
  findLSB: onWords(opcode(alu.find_lsb)),
  findMSB: onWords(either('int', alu.ifind_msb, alu.ufind_msb)),

  packUnorm2x16: opcode(alu.pack_unorm_2x16),
  packSnorm2x16: opcode(alu.pack_snorm_2x16),
  packUnorm4x8: opcode(alu.pack_unorm_4x8),
  packSnorm4x8: opcode(alu.pack_snorm_4x8),
  packHalf2x16: opcode(alu.pack_half_2x16),
  unpackUnorm2x16: opcode(alu.unpack_unorm_2x16),
  unpackSnorm2x16: opcode(alu.unpack_snorm_2x16),
  unpackUnorm4x8: opcode(alu.unpack_unorm_4x8),
  unpackSnorm4x8: opcode(alu.unpack_snorm_4x8),
  unpackHalf2x16: opcode(alu.unpack_half_2x16),
  ...named('floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat', reinterpret),
  ...named('doubleBitsToInt64 doubleBitsToUint64 int64BitsToDouble uint64BitsToDouble', reinterpret),
  ...named('float16BitsToInt16 float16BitsToUint16 int16BitsToFloat16 uint16BitsToFloat16', reinterpret),
  ...named('halfBitsToInt16 halfBitsToUint16 int16BitsToHalf uint16BitsToHalf', reinterpret),
  ...named('bfloat16BitsToIntEXT bfloat16BitsToUintEXT intBitsToBFloat16EXT uintBitsToBFloat16EXT', reinterpret),
  ...named('floate5m2BitsToIntEXT floate5m2BitsToUintEXT intBitsToFloate5m2EXT uintBitsToFloate5m2EXT', reinterpret),
  ...named('floate4m3BitsToIntEXT floate4m3BitsToUintEXT intBitsToFloate4m3EXT uintBitsToFloate4m3EXT', reinterpret),
  saturatedConvertEXT: (b, [[x]], { parameters: [result, value] }) => [
    math.saturatedConvert(b, x, numeric(value.type).class, numeric(result.type).class === 'e5m2' ? 'e5m2' : 'e4m3'),
  ],
  ...named('pack16 pack32 pack64 unpack8 unpack16 unpack32', reinterpret),
  ...named('packDouble2x32 packInt2x32 packUint2x32 unpackDouble2x32 unpackInt2x32 unpackUint2x32', reinterpret),
  ...named('packFloat2x16 packInt2x16 packUint2x16 unpackFloat2x16 unpackInt2x16 unpackUint2x16', reinterpret),
  ...named('packInt4x16 packUint4x16 unpackInt4x16 unpackUint4x16', reinterpret),
};
