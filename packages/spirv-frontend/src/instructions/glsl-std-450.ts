/** Extended instructions. Their operands start at index 2, after the set and the instruction's number. */
import type { BitSize } from '@tepui/core';
import {
  alu,
  asDeref,
  FloatControls,
  intrinsics,
  type AluName,
  type Builder,
  type IntrinsicName,
  type Value,
} from '@tepui/nir';
import * as math from '@tepui/nir/math';
import type { Enumerant } from '@tepui/spirv';
import { aggregate, type Datum } from '../function/data.js';
import type { Frame } from '../function/frame.js';
import { deref, pointerOperand, store } from '../function/pointers.js';
import { checkedAlu } from './arithmetic.js';
import { matrix } from './matrices.js';
import type { Kind } from './opcodes.js';
import { vendorExtended } from './vendors.js';
import { debugPrintf } from './verbatim.js';

type Extended = (f: Frame) => Datum;

const first = 2;

const opcode =
  (name: AluName, kind: Kind = 'float'): Extended =>
  (f) =>
    checkedAlu(f, name, f.alike(first, alu[name].sources.length, kind));

const built =
  (count: number, build: (b: Builder, ...operands: Value[]) => Value, kind: Kind = 'float'): Extended =>
  (f) =>
    build(f.b, ...f.alike(first, count, kind));

const keepingNan =
  (extended: Extended): Extended =>
  (f) => {
    f.b.controls |= FloatControls.preserveNan;
    return extended(f);
  };

const clamp = (type: 'float' | 'int' | 'uint'): Extended =>
  built(3, (b, x, low, high) => math.clamp(b, x, low, high, type), type === 'float' ? type : 'integer');

const findBit =
  (name: AluName): Extended =>
  (f) =>
    f.b.convert(f.b.alu(alu[name], f.value(first, 'integer')), 'int', 'int', f.numericResult('integer').bitSize);

const reinterpret =
  (kind: Kind, components: number, bitSize: BitSize): Extended =>
  (f) => {
    const value = f.value(first, kind, components);
    return value.bitSize * components === 64 ? math.bitcast(f.b, value, bitSize) : f.mismatch();
  };

function square(f: Frame): Value[] {
  const columns = matrix(f, first);
  return columns.length === columns[0].components ? columns : f.mismatch();
}

function frexp(f: Frame, exponentType = f.resultType.members.at(1)): Value[] {
  const x = f.value(first, 'float');
  const plain = exponentType?.plain;
  if (!plain || !('bitSize' in plain) || plain.bitSize === 1) return f.mismatch();
  return [f.b.frexp_sig(x), f.b.convert(f.b.frexp_exp(x), 'int', 'int', plain.bitSize)];
}

/** Returns the first of two results, and stores the second through the pointer operand. */
function storingSecond(f: Frame, [result, other]: readonly Value[]): Value {
  store(f, pointerOperand(f, first + 1), other);
  return result;
}

function interpolate(name: IntrinsicName, position: (f: Frame) => Value[]): Extended {
  return (f) => {
    f.translation.requireStage('fragment');
    const target = deref(f, pointerOperand(f, first));
    const parent = target.op === 'array' ? asDeref(target.src(0)) : undefined;
    // One component is taken from the whole vector, interpolated.
    const input = parent?.data.type.kind === 'vector' ? parent : target;
    const { type, mode } = input.data;
    if (mode !== 'input' || (type.kind !== 'scalar' && type.kind !== 'vector')) {
      return f.source.invalid('the interpolant must be an input');
    }
    const value = f.b.intrinsic(intrinsics[name], [input, ...position(f)], undefined, type.rows, type.bitSize);
    return input === target ? value : f.b.extract(value, target.src(1));
  };
}

// prettier-ignore
const instructions: Readonly<Partial<Record<Enumerant<'GlslStd450'>, Extended>>> = {
  Round: opcode('fround_even'), RoundEven: opcode('fround_even'), Trunc: opcode('ftrunc'), Floor: opcode('ffloor'),
  Ceil: opcode('fceil'), Fract: opcode('ffract'), FAbs: opcode('fabs'), FSign: opcode('fsign'),
  SAbs: opcode('iabs', 'integer'), SSign: opcode('isign', 'integer'),

  Radians: built(1, math.radians), Degrees: built(1, math.degrees),
  Sin: opcode('fsin'), Cos: opcode('fcos'), Tan: built(1, math.tan),
  Asin: built(1, math.asin), Acos: built(1, math.acos), Atan: built(1, math.atan), Atan2: built(2, math.atan2),
  Sinh: built(1, math.sinh), Cosh: built(1, math.cosh), Tanh: built(1, math.tanh),
  Asinh: built(1, math.asinh), Acosh: built(1, math.acosh), Atanh: built(1, math.atanh),
  Pow: opcode('fpow'), Exp: built(1, math.exp), Log: built(1, math.log), Exp2: opcode('fexp2'), Log2: opcode('flog2'),
  Sqrt: opcode('fsqrt'), InverseSqrt: opcode('frsq'),

  FMin: opcode('fmin'), UMin: opcode('umin', 'integer'), SMin: opcode('imin', 'integer'), NMin: keepingNan(opcode('fmin')),
  FMax: opcode('fmax'), UMax: opcode('umax', 'integer'), SMax: opcode('imax', 'integer'), NMax: keepingNan(opcode('fmax')),
  FClamp: clamp('float'), UClamp: clamp('uint'), SClamp: clamp('int'), NClamp: keepingNan(clamp('float')),
  FMix: opcode('flrp'), Step: built(2, math.step), SmoothStep: built(3, math.smoothstep), Fma: opcode('ffma'),

  Modf: (f) => storingSecond(f, math.modf(f.b, f.value(first, 'float'))),
  ModfStruct: (f) => aggregate(math.modf(f.b, f.value(first, 'float'))),
  Frexp: (f) => storingSecond(f, frexp(f, pointerOperand(f, first + 1).type)),
  FrexpStruct: (f) => aggregate(frexp(f)),
  Ldexp: (f) => {
    const x = f.value(first, 'float');
    return math.ldexp(f.b, x, f.value(first + 1, 'integer', x.components));
  },

  PackSnorm4x8: opcode('pack_snorm_4x8'), UnpackSnorm4x8: opcode('unpack_snorm_4x8', 'integer'),
  PackUnorm4x8: opcode('pack_unorm_4x8'), UnpackUnorm4x8: opcode('unpack_unorm_4x8', 'integer'),
  PackSnorm2x16: opcode('pack_snorm_2x16'), UnpackSnorm2x16: opcode('unpack_snorm_2x16', 'integer'),
  PackUnorm2x16: opcode('pack_unorm_2x16'), UnpackUnorm2x16: opcode('unpack_unorm_2x16', 'integer'),
  PackHalf2x16: opcode('pack_half_2x16'), UnpackHalf2x16: opcode('unpack_half_2x16', 'integer'),
  PackDouble2x32: reinterpret('integer', 2, 64), UnpackDouble2x32: reinterpret('float', 1, 32),
  FindILsb: findBit('find_lsb'), FindSMsb: findBit('ifind_msb'), FindUMsb: findBit('ufind_msb'),

  Length: built(1, math.length), Distance: built(2, math.distance), Normalize: built(1, math.normalize),
  FaceForward: built(3, math.faceForward), Reflect: built(2, math.reflect),
  Cross: (f) => {
    const [x, y] = f.alike(first, 2, 'float');
    return x.components === 3 ? math.cross(f.b, x, y) : f.mismatch();
  },
  Refract: (f) => {
    const [incident, normal] = f.alike(first, 2, 'float');
    return math.refract(f.b, incident, normal, f.value(first + 2, 'float', 1));
  },
  Determinant: (f) => math.determinant(f.b, square(f)),
  MatrixInverse: (f) => aggregate(math.inverse(f.b, square(f))),

  InterpolateAtCentroid: interpolate('interp_deref_at_centroid', () => []),
  InterpolateAtSample: interpolate('interp_deref_at_sample', (f) => [f.word(first + 1)]),
  InterpolateAtOffset: interpolate('interp_deref_at_offset', (f) => [f.b.convert(f.value(first + 1, 'float', 2), 'float', 'float', 32)]),
};

export function extendedInstruction(f: Frame): Datum | undefined {
  const { source, module } = f;
  const set = module.strings.get(source.word(0)) ?? source.invalid('the first operand is not an instruction set');
  if (set === 'NonSemantic.DebugPrintf') debugPrintf(f);
  if (set === 'NonSemantic.DebugBreak') {
    if (f.translation.keepsVendors && module.verbatim) return vendorExtended(f, set);
    source.ignore(`${set} is not supported, and does nothing`);
  }
  if (source.current && module.isNonSemantic(source.current)) return undefined;
  if (set !== 'GLSL.std.450') return vendorExtended(f, set);
  const name = source.enumerant('GlslStd450', 1);
  return (instructions[name] ?? source.invalid(`${name} is reserved`))(f);
}
