/** The built-in functions whose result depends on their arguments alone. `notation.ts` explains the rows. */
import type { Row } from './notation.js';

const v120 = '120 es300';
const v130 = '130 es300';
const integers = '130 es300 EXT_gpu_shader4';
const shader5 = '400 es310 ARB_gpu_shader5';
const fp64 = '400 ARB_gpu_shader_fp64';
const bitEncoding = '330 es300 ARB_shader_bit_encoding ARB_gpu_shader5';
const packing = 'ARB_shading_language_packing';
const explicitTypes = 'EXT_shader_explicit_arithmetic_types_int64';

const narrowIntegers = 'int8 uint8 int16 uint16';

/** The operands have one size and either sign, and the result is unsigned only if both are. */
function integerDots(): Row[] {
  const where = 'EXT_integer_dot_product';
  const forms = (stem: string, result: string, operands: string, bases: string): Row[] => [
    [`${stem}EXT`, `${result}(${operands})`, bases, where],
    [`${stem}AccSatEXT`, `${result}(${operands}, ${result})`, bases, where],
  ];
  return [
    ...forms('dot', 'wide', 'V, V', 'ints uints'),
    ...['V, unsigned', 'unsigned, V'].flatMap((operands) => forms('dot', 'wide', operands, 'ints')),
    ...forms('dotPacked4x8', 't', 't, t', 'int uint'),
    ...['t, uint', 'uint, t'].flatMap((operands) => forms('dotPacked4x8', 't', operands, 'int')),
  ];
}

function smallFloatRows(): Row[] {
  const casts = ['BFloat16', 'Floate5m2', 'Floate4m3'].flatMap((name): Row[] => {
    const base = name.toLowerCase();
    return [
      [`${base}BitsToIntEXT`, 'intBits(T)', base],
      [`${base}BitsToUintEXT`, 'uintBits(T)', base],
      [`intBitsTo${name}EXT`, 'T(intBits)', base],
      [`uintBitsTo${name}EXT`, 'T(uintBits)', base],
    ];
  });
  const sources = ['H', 'BF', 'F', 'D'];
  return [
    ...casts,
    ...sources.map((source): Row => ['saturatedConvertEXT', `void(out T, ${source})`, 'floate5m2 floate4m3']),
  ];
}

// prettier-ignore
export const numericRows: readonly Row[] = [
  ['radians degrees sin cos tan asin acos atan exp log exp2 log2', 'T(T)', 'float float16'],
  ['atan pow', 'T(T, T)', 'float float16'],
  ['sinh cosh tanh asinh acosh atanh', 'T(T)', 'float float16', v130],
  ['sqrt inversesqrt abs sign floor ceil fract normalize', 'T(T)', 'floats'],
  ['trunc roundEven', 'T(T)', 'floats', v130],
  ['round', 'T(T)', 'floats', integers],
  ['truncate', 'T(T)', 'float', 'EXT_gpu_shader4'],
  ['abs sign', 'T(T)', 'ints', integers],
  ['mod min max step reflect', 'T(T, T)', 'floats'],
  ['mod min max', 'V(V, t)', 'floats'],
  ['min max', 'T(T, T)', 'ints uints', integers],
  ['min max', 'V(V, t)', 'ints uints', integers],
  ['modf', 'T(T, out T)', 'floats', v130],
  ['clamp mix smoothstep faceforward', 'T(T, T, T)', 'floats'],
  ['clamp', 'V(V, t, t)', 'floats'],
  ['clamp', 'T(T, T, T)', 'ints uints', integers],
  ['clamp', 'V(V, t, t)', 'ints uints', integers],
  ['min3 max3 mid3', 'T(T, T, T)', 'floats ints uints', 'AMD_shader_trinary_minmax'],
  ['mix', 'V(V, V, t)', 'floats'],
  ['mix', 'T(T, T, B)', 'floats int64 uint64', v130],
  ['mix', 'T(T, T, B)', 'bool int uint int8 uint8 int16 uint16', '450 es310 EXT_shader_integer_mix ARB_ES3_1_compatibility'],
  ['step', 'V(t, V)', 'floats'],
  ['smoothstep', 'V(t, t, V)', 'floats'],
  ['isnan isinf', 'B(T)', 'floats', v130],
  ['fma', 'T(T, T, T)', 'float', '400 es320 ARB_gpu_shader5 EXT_gpu_shader5 OES_gpu_shader5'],
  ['fma', 'T(T, T, T)', 'double float16'],
  ['frexp', 'T(T, out I)', 'float', shader5],
  ['frexp', 'T(T, out I)', 'double float16'],
  ['ldexp', 'T(T, I)', 'float', shader5],
  ['ldexp', 'T(T, I)', 'double float16'],
  ['frexp', 'T(T, out W)', 'float16', 'AMD_gpu_shader_int16'],
  ['ldexp', 'T(T, W)', 'float16', 'AMD_gpu_shader_int16'],
  ...integerDots(),
  ['noise1', 'float(T)', 'float', '110 opengl'],
  ['noise2', 'vec2(T)', 'float', '110 opengl'],
  ['noise3', 'vec3(T)', 'float', '110 opengl'],
  ['noise4', 'vec4(T)', 'float', '110 opengl'],

  ['length', 't(T)', 'floats'],
  ['distance dot', 't(T, T)', 'floats'],
  ['dot', 't(T, T)', 'bfloat16'],
  ['cross', 'T3(T3, T3)', 'floats'],
  ['refract', 'T(T, T, t)', 'floats'],

  ['matrixCompMult', 'S(S, S)', 'floats'],
  ['matrixCompMult', 'N(N, N)', 'floats', v120],
  ['outerProduct', 'M(column, row)', 'floats', v120],
  ['transpose', 'transposed(M)', 'floats', v120],
  ['determinant', 't(S)', 'floats', '150 es300'],
  ['inverse', 'S(S)', 'floats', '140 es300'],

  ['lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual', 'B(V, V)', 'floats ints uints'],
  ['equal notEqual', 'V(V, V)', 'bool'],
  ['any all', 't(V)', 'bool'],
  ['not', 'V(V)', 'bool'],

  ['uaddCarry usubBorrow', 'T(T, T, out T)', 'uint', shader5],
  ['umulExtended', 'void(T, T, out T, out T)', 'uint', shader5],
  ['imulExtended', 'void(T, T, out T, out T)', 'int', shader5],
  ['bitfieldExtract', 'T(T, int, int)', 'int uint', shader5],
  ['bitfieldInsert', 'T(T, T, int, int)', 'int uint', shader5],
  ['bitfieldReverse', 'T(T)', 'int uint', shader5],
  ['bitCount findLSB findMSB', 'I(T)', 'int uint', shader5],
  ['bitCount findLSB findMSB', 'I(T)', 'int64 uint64', explicitTypes],

  ...smallFloatRows(),
  // With an offset or a count of 32 bits, the value is promoted to `int`.
  ['bitfieldExtract', 'T(T, count, count)', narrowIntegers],
  ['bitfieldInsert', 'T(T, T, count, count)', narrowIntegers],
  ['bitfieldReverse', 'T(T)', narrowIntegers],
  ['bitCount findLSB findMSB', 'signed(T)', narrowIntegers],
  ['floatBitsToInt', 'I(T)', 'float', bitEncoding],
  ['floatBitsToUint', 'U(T)', 'float', bitEncoding],
  ['intBitsToFloat', 'T(I)', 'float', bitEncoding],
  ['uintBitsToFloat', 'T(U)', 'float', bitEncoding],
  ['doubleBitsToInt64', 'T(D)', 'int64'],
  ['doubleBitsToUint64', 'T(D)', 'uint64'],
  ['int64BitsToDouble', 'D(T)', 'int64'],
  ['uint64BitsToDouble', 'D(T)', 'uint64'],
  ['float16BitsToInt16 halfBitsToInt16', 'T(H)', 'int16'],
  ['float16BitsToUint16 halfBitsToUint16', 'T(H)', 'uint16'],
  ['int16BitsToFloat16 int16BitsToHalf', 'H(T)', 'int16'],
  ['uint16BitsToFloat16 uint16BitsToHalf', 'H(T)', 'uint16'],

  ['packUnorm2x16', 'uint(vec2)', '', `400 es300 ARB_gpu_shader5 ${packing}`],
  ['unpackUnorm2x16', 'vec2(uint)', '', `400 es300 ARB_gpu_shader5 ${packing}`],
  ['packSnorm2x16 packHalf2x16', 'uint(vec2)', '', `420 es300 ${packing}`],
  ['unpackSnorm2x16 unpackHalf2x16', 'vec2(uint)', '', `420 es300 ${packing}`],
  ['packUnorm4x8 packSnorm4x8', 'uint(vec4)', '', `${shader5} ${packing}`],
  ['unpackUnorm4x8 unpackSnorm4x8', 'vec4(uint)', '', `${shader5} ${packing}`],
  ['packDouble2x32', 'double(uvec2)', '', fp64],
  ['unpackDouble2x32', 'uvec2(double)', '', fp64],
  ['packInt2x32', 'int64_t(ivec2)'],
  ['packUint2x32', 'uint64_t(uvec2)'],
  ['unpackInt2x32', 'ivec2(int64_t)'],
  ['unpackUint2x32', 'uvec2(uint64_t)'],
  ['packFloat2x16', 'uint(f16vec2)'],
  ['unpackFloat2x16', 'f16vec2(uint)'],
  ['packInt2x16 pack32', 'int(i16vec2)'],
  ['packUint2x16 pack32', 'uint(u16vec2)'],
  ['packInt4x16 pack64', 'int64_t(i16vec4)'],
  ['packUint4x16 pack64', 'uint64_t(u16vec4)'],
  ['unpackInt2x16 unpack16', 'i16vec2(int)'],
  ['unpackUint2x16 unpack16', 'u16vec2(uint)'],
  ['unpackInt4x16 unpack16', 'i16vec4(int64_t)'],
  ['unpackUint4x16 unpack16', 'u16vec4(uint64_t)'],
  ['pack16', 'int16_t(i8vec2)'],
  ['pack16', 'uint16_t(u8vec2)'],
  ['pack32', 'int(i8vec4)'],
  ['pack32', 'uint(u8vec4)'],
  ['pack64', 'int64_t(ivec2)', '', explicitTypes],
  ['pack64', 'uint64_t(uvec2)', '', explicitTypes],
  ['unpack8', 'i8vec2(int16_t)'],
  ['unpack8', 'u8vec2(uint16_t)'],
  ['unpack8', 'i8vec4(int)'],
  ['unpack8', 'u8vec4(uint)'],
  ['unpack32', 'ivec2(int64_t)', '', explicitTypes],
  ['unpack32', 'uvec2(uint64_t)', '', explicitTypes],
];
