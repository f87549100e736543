/** Arithmetic. */
import { isNumeric, numericType, type NumberClass, type NumericType } from '@tepui/core';
import { isSmallFloat } from '@tepui/core/unstable';
import {
  alu,
  asDeref,
  byAluOp,
  componentsRead,
  fullMask,
  intrinsics,
  is,
  isVec,
  swizzleChannel,
  uses,
  type AluInstr,
  type AluOp,
  type User,
} from '@tepui/nir';
import { identitySwizzle, trimSwizzle } from '@tepui/nir/unstable';
import { enumValue, type Op } from '@tepui/spirv';
import { isFloat, type Component } from '../function/code.js';
import { mayBeSparse, type Emitter } from '../function/emitter.js';
import { withIdioms } from '../idioms/index.js';
import type { Node } from '../module/node.js';
import { shapeOf } from '../module/types.js';
import { coreOps, extendedOps, logicalOps, secondResults } from './opcodes.js';

/** The components that source `index` reads, in `numberClass` or as they were made. */
function read(e: Emitter, instr: AluInstr, index: number, numberClass?: NumberClass): Component[] {
  const value = instr.src(index);
  const swizzle = instr.swizzle(index);
  const components: Component[] = [];
  for (let i = 0; i < componentsRead(instr, index); i++) {
    components.push(e.component(value, swizzleChannel(swizzle, i), numberClass));
  }
  return components;
}

function source(e: Emitter, instr: AluInstr, index: number, numberClass?: NumberClass): Node {
  const value = instr.src(index);
  const count = componentsRead(instr, index);
  // The last component of a texel may be its residency code, which stands apart.
  const isWhole = count === value.components && trimSwizzle(instr.swizzle(index) ^ identitySwizzle, count) === 0;
  return isWhole && !mayBeSparse(value) ? e.value(value, numberClass) : e.gather(read(e, instr, index, numberClass));
}

function isSplat(components: readonly Component[]): boolean {
  const [[node, first]] = components;
  return components.every(([, index]) => index === first || (node.bits && node.bits[index] === node.bits[first]));
}

/** The sign that an integer instruction takes: the one that its users want, or else that of an operand. */
function integerClass(e: Emitter, instr: AluInstr): 'int' | 'uint' {
  const wanted = e.relaxedSign ?? (instr.bitSize > 1 ? e.wantedOf(instr) : undefined);
  const first = instr.src(0).kind === 'const' ? instr.src(instr.srcCount - 1) : instr.src(0);
  const chosen = wanted && wanted !== 'float' ? wanted : e.value(first).shape.class;
  return chosen === 'uint' ? chosen : 'int';
}

/** An operand that is a float, a boolean, or an integer of either sign. */
function operand(e: Emitter, instr: AluInstr, index: number): Node {
  if (instr.op.sources[index].type === 'float') return source(e, instr, index, 'float');
  const value = instr.src(index);
  const needsCast = value.kind === 'const' || isFloat(e.value(value).shape.class);
  return source(e, instr, index, needsCast ? integerClass(e, instr) : undefined);
}

function resultShape(e: Emitter, instr: AluInstr): NumericType {
  const { type } = instr.op.result;
  return shapeOf(type === 'float' || type === 'bool' ? type : integerClass(e, instr), instr.bitSize, instr.components);
}

/** Builds each channel of the result from the same channel of each source. */
function perChannel(e: Emitter, sources: readonly Component[][], build: (...scalars: Node[]) => Node): Node {
  const channels = sources[0].map((_, i) => build(...sources.map((components) => e.extract(...components[i]))));
  return e.gather(channels.map((channel) => [channel, 0]));
}

type Special = (e: Emitter, instr: AluInstr) => Node;

/** Whether every channel of source `index` is the same. */
function repeatsChannel(instr: AluInstr, index: number): boolean {
  const value = instr.src(index);
  const swizzle = instr.swizzle(index);
  const first = swizzleChannel(swizzle, 0);
  for (let i = 1; i < instr.components; i++) {
    const channel = swizzleChannel(swizzle, i);
    if (value.kind === 'const' ? value.data[channel] !== value.data[first] : channel !== first) return false;
  }
  return true;
}

const multiply: Special = (e, instr) => {
  const shape = resultShape(e, instr);
  const scalar = instr.components === 1 ? -1 : repeatsChannel(instr, 1) ? 1 : repeatsChannel(instr, 0) ? 0 : -1;
  if (scalar < 0) return e.compute('FMul', shape, source(e, instr, 0, 'float'), source(e, instr, 1, 'float'));
  const vector = source(e, instr, 1 - scalar, 'float');
  const factor = e.component(instr.src(scalar), swizzleChannel(instr.swizzle(scalar), 0), 'float');
  return e.compute('VectorTimesScalar', shape, vector, e.extract(factor[0], factor[1]));
};

/** NIR's count wraps, where SPIR-V's is undefined if it is too large. */
const shift: Special = (e, instr) => {
  const given = operand(e, instr, 1);
  const mask = instr.bitSize - 1;
  const isMasked = given.op === 'BitwiseAnd' && given.input(1).bits?.every((bits) => bits <= mask);
  let count = given.bits
    ? e.types.constant(
        given.shape,
        given.bits.map((bits) => Number(bits) & mask),
      )
    : given;
  if (!given.bits && !isMasked) count = e.compute('BitwiseAnd', given.shape, given, e.types.splat(given.shape, mask));
  return e.compute(coreOps.get(instr.op) ?? 'Nop', resultShape(e, instr), operand(e, instr, 0), count);
};

/** Its offset and count are scalars, and its values have the result's type. */
const bitField: Special = (e, instr) => {
  const op = coreOps.get(instr.op) ?? 'Nop';
  const sign = integerClass(e, instr);
  const sources = instr.sources().map((_, i) => read(e, instr, i, sign));
  const [values, bounds] = [sources.slice(0, -2), sources.slice(-2)];
  if (!bounds.every(isSplat))
    return perChannel(e, sources, (...scalars) => e.compute(op, scalars[0].shape, ...scalars));
  const operands = [...values.map((value) => e.gather(value)), ...bounds.map(([first]) => e.extract(...first))];
  return e.compute(op, resultShape(e, instr), ...operands);
};

const dotOfBytes =
  (op: 'SDot' | 'UDot' | 'SUDot'): Special =>
  (e, instr) => {
    e.module.require('DotProduct');
    e.module.require('DotProductInput4x8BitPacked');
    const format = enumValue('PackedVectorFormat', 'PackedVectorFormat4x8Bit');
    const words = instr.op.sources.map(({ type }, i) => read(e, instr, i, type));
    return perChannel(e, words, (x, y) => e.compute(op, x.shape, x, y, format));
  };

const join: Special = (e, instr) => {
  const whole = shapeOf(e.wantedOf(instr) ?? 'uint', instr.bitSize);
  const numberClass = e.passedClass(instr, instr.sources());
  const halves = [0, 1].map((i) => read(e, instr, i, numberClass));
  return perChannel(e, halves, (...parts) => e.compute('Bitcast', whole, e.gather(parts.map((part) => [part, 0]))));
};

const split =
  (half: number): Special =>
  (e, instr) =>
    perChannel(e, [read(e, instr, 0)], (whole) =>
      e.extract(e.compute('Bitcast', shapeOf(e.wantedOf(instr) ?? 'uint', instr.bitSize, 2), whole), half),
    );

const frexp =
  (member: number): Special =>
  (e, instr) => {
    const x = source(e, instr, 0, 'float');
    const types = [x.shape, numericType('int', x.shape.rows)].map((shape) => e.types.numeric(shape));
    const pair = e.pure('ExtInst', e.types.pair(types[0], types[1]), [
      e.module.glsl,
      enumValue('GlslStd450', 'FrexpStruct'),
      x,
    ]);
    return e.pure('CompositeExtract', types[member], [pair, member]);
  };

/** Whether it writes a value whole, as half floats, to a buffer or an output. */
function storesHalves(user: User): boolean {
  if (
    user.kind === 'if' ||
    !is(user, intrinsics.store_deref) ||
    user.data.writeMask !== fullMask(user.src(1).components)
  )
    return false;
  const { type, mode } = asDeref(user.src(0)).data;
  return isNumeric(type) && type.base === 'float16' && (mode === 'ssbo' || mode === 'global' || mode === 'output');
}

/**
 * Converts to half precision towards zero. SPIR-V allows a rounding mode only on a conversion that is stored. Any other
 * converts as usual, and steps back by one unit if the magnitude grew.
 */
const truncateToHalf: Special = (e, instr) => {
  const x = source(e, instr, 0, 'float');
  if (x.shape.bitSize === 16) return x;
  const { rows } = x.shape;
  if (uses(instr.block.fn).of(instr).every(storesHalves)) {
    const converted = e.append('FConvert', e.types.numeric(numericType('float16', rows)), [x]);
    e.module.decorate(converted, 'FPRoundingMode', enumValue('FPRoundingMode', 'RTZ'));
    return converted;
  }
  const rounded = e.compute('FConvert', numericType('float16', rows), x);
  const magnitudes = [x, e.compute('FConvert', x.shape, rounded)].map((value) => e.extended('FAbs', x.shape, value));
  const isTooFar = e.compute('FOrdLessThan', numericType('bool', rows), ...magnitudes);
  const bits = e.cast(rounded, 'uint');
  return e.compute(
    'Select',
    bits.shape,
    isTooFar,
    e.compute('ISub', bits.shape, bits, e.types.splat(bits.shape, 1)),
    bits,
  );
};

const smallFloatConversion: Special = (e, instr) => {
  const { op } = instr;
  const type = e.types.numeric(shapeOf(op.result.type, instr.bitSize, instr.components));
  const operands = [source(e, instr, 0, op.sources[0].type)];
  if (op !== alu.f2e5m2_sat && op !== alu.f2e4m3_sat) return e.pure('FConvert', type, operands);
  const node = e.append('FConvert', type, operands);
  e.module.decorate(node, 'SaturatedToLargestFloat8NormalConversionEXT');
  return node;
};

const specials = byAluOp<Special>({
  mov: (e, instr) => source(e, instr, 0),
  bcsel: (e, instr) => {
    const numberClass = e.passedClass(instr, [instr.src(1), instr.src(2)]);
    const [x, y] = [1, 2].map((i) => source(e, instr, i, numberClass));
    return e.compute('Select', x.shape, source(e, instr, 0), x, y);
  },
  fmul: multiply,
  frcp: (e, instr) => {
    const x = source(e, instr, 0, 'float');
    return e.compute('FDiv', x.shape, e.types.splat(x.shape, 1), x);
  },
  fsat: (e, instr) => {
    const x = source(e, instr, 0, 'float');
    return e.extended('NClamp', x.shape, x, e.types.splat(x.shape, 0), e.types.splat(x.shape, 1));
  },
  f2f16_rtz: truncateToHalf,
  frexp_sig: frexp(0),
  frexp_exp: frexp(1),
  ishl: shift,
  ishr: shift,
  ushr: shift,
  bitfield_insert: bitField,
  ubitfield_extract: bitField,
  ibitfield_extract: bitField,
  sdot_4x8: dotOfBytes('SDot'),
  udot_4x8: dotOfBytes('UDot'),
  sudot_4x8: dotOfBytes('SUDot'),
  pack_64_2x32_split: join,
  pack_32_2x16_split: join,
  unpack_64_2x32_split_x: split(0),
  unpack_64_2x32_split_y: split(1),
  unpack_32_2x16_split_x: split(0),
  unpack_32_2x16_split_y: split(1),
});

const conversions: Readonly<Partial<Record<NumberClass, Partial<Record<NumberClass, Op>>>>> = {
  float: { float: 'FConvert', int: 'ConvertFToS', uint: 'ConvertFToU' },
  int: { float: 'ConvertSToF', int: 'SConvert' },
  uint: { float: 'ConvertUToF', uint: 'UConvert' },
};

function convert(e: Emitter, instr: AluInstr): Node {
  const { result, sources } = instr.op;
  const x = operand(e, instr, 0);
  const shape = result.type === 'uint' ? shapeOf('uint', instr.bitSize, instr.components) : resultShape(e, instr);
  const op = conversions[sources[0].type]?.[result.type];
  if (!op) return e.compute('Select', shape, x, e.types.splat(shape, 1), e.types.splat(shape, 0));
  return sources[0].type === result.type && x.shape.bitSize === instr.bitSize ? x : e.compute(op, shape, x);
}

function compareAll(e: Emitter, instr: AluInstr, channel: AluOp, all: boolean): Node {
  const [x, y] = [0, 1].map((i) => operand(e, instr, i));
  const op = (x.shape.class === 'bool' ? logicalOps : coreOps).get(channel) ?? 'Nop';
  const isIdentity = x.shape.class === 'bool' && y.bits?.every((bit) => Boolean(bit) === all);
  const channels = isIdentity ? x : e.compute(op, numericType('bool', x.shape.rows), x, y);
  return e.compute(all ? 'All' : 'Any', numericType('bool'), channels);
}

/** For instructions whose integer operands have the very type of the result. */
function strictOperands(e: Emitter, instr: AluInstr, sign: 'int' | 'uint'): Node[] {
  return instr.op.sources.map(({ type }, i) => source(e, instr, i, type === 'float' ? type : sign));
}

function direct(e: Emitter, instr: AluInstr, op: Op): Node {
  const operands = instr.op.sources.map((_, i) => operand(e, instr, i));
  return e.pure(op, e.types.numeric(resultShape(e, instr)), operands);
}

function tabled(e: Emitter, instr: AluInstr): Node {
  const { op } = instr;
  const [core, paired, logical] = [coreOps.get(op), secondResults.get(op), logicalOps.get(op)];
  if (instr.src(0).bitSize === 1) {
    const operands = instr.sources().map((_, i) => source(e, instr, i));
    return e.compute(logical ?? e.context.unsupported(`'${op.name}' on booleans`), operands[0].shape, ...operands);
  }
  if (paired) {
    const [x, y] = strictOperands(e, instr, op === alu.imul_high ? 'int' : 'uint');
    const type = e.types.numeric(x.shape);
    return e.pure('CompositeExtract', type, [e.pure(paired, e.types.pair(type, type), [x, y]), 1]);
  }
  if (core === 'UDiv' || core === 'UMod' || core === 'BitReverse') {
    const operands = strictOperands(e, instr, 'uint');
    return e.compute(core, operands[0].shape, ...operands);
  }
  if (core) return direct(e, instr, core);
  const extended = extendedOps.get(op) ?? e.context.unsupported(`'${op.name}'`);
  return e.extended(extended, resultShape(e, instr), ...strictOperands(e, instr, integerClass(e, instr)));
}

const vector: Special = (e, instr) => {
  const sources = instr.sources();
  const numberClass = e.passedClass(instr, sources);
  return e.gather(sources.map((value, i) => e.component(value, swizzleChannel(instr.swizzle(i), 0), numberClass)));
};

function emitterOf(op: AluOp): Special {
  const { reduction } = op;
  if (isVec(op)) return vector;
  if (isSmallFloat(op.result.type) || isSmallFloat(op.sources[0].type)) return smallFloatConversion;
  if (reduction && op.result.type === 'bool') {
    return (e, instr) => compareAll(e, instr, reduction.channel, reduction.merge === alu.iand);
  }
  const core = op.sources[0].type === 'float' ? coreOps.get(op) : undefined;
  return specials.get(op) ?? (op.converts ? convert : core ? (e, instr) => direct(e, instr, core) : tabled);
}

const emitters: ReadonlyMap<AluOp, Special> = new Map(Object.values(alu).map((op) => [op, emitterOf(op)]));

export function emitAlu(e: Emitter, instr: AluInstr): Node {
  return withIdioms(e, (emitters.get(instr.op) ?? tabled)(e, instr), instr.controls);
}
