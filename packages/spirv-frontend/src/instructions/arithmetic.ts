/** Arithmetic, comparisons and conversions on scalars and vectors. */
import type { NumberClass } from '@tepui/core';
import { alu, FloatControls, type AluName, type AluOp, type Builder, type Value } from '@tepui/nir';
import { valueShape } from '@tepui/nir/unstable';
import * as math from '@tepui/nir/math';
import { enumName, type Enumerant } from '@tepui/spirv';
import { aggregate } from '../function/data.js';
import type { Frame, Handler, Handlers } from '../function/frame.js';
import { addSizedMode } from '../module/float-controls.js';
import { conversions, convertedClass, elementwise, kindOf, type Kind } from './opcodes.js';

/** Builds an opcode on operands that have as many components as each other, checking their widths. */
export function checkedAlu(f: Frame, name: AluName, operands: readonly Value[]): Value {
  const op: AluOp = alu[name];
  const fits = op.sources.every(
    ({ bitSize, components }, i) =>
      (bitSize || operands[i].bitSize) === operands[i].bitSize &&
      (components || operands[i].components) === operands[i].components,
  );
  if (!fits) f.source.invalid('an operand has the wrong width or number of components');
  return f.b.alu(op, operands[0], operands.at(1), operands.at(2), operands.at(3));
}

const tabled = Object.entries(elementwise).map(([op, row]): [string, Handler] => [
  op,
  (f) => {
    if (row.shift) {
      const base = f.value(0, 'integer');
      return f.b.alu(alu[row.op], base, f.word(1, base.components));
    }
    const operands = f.alike(0, alu[row.op].sources.length, row.operands);
    return checkedAlu(f, row.op, row.swapped ? operands.reverse() : operands);
  },
]);

const directions = { RTE: 'nearest', RTP: 'up', RTN: 'down' } as const;

/** A conversion that has a rounding mode of its own. Undefined if a plain one does as well. */
function roundAsDecorated(
  f: Frame,
  mode: Enumerant<'FPRoundingMode'>,
  value: Value,
  from: NumberClass,
  to: NumberClass,
): Value | undefined {
  const { info } = f.b.fn.shader;
  const { bitSize } = f.numericResult();
  const truncates = to === 'float' ? info.roundsToZero?.includes(bitSize) : to === 'int' || to === 'uint';
  if (mode === 'RTZ' && truncates) return undefined;
  // A device may have one mode for all sizes, so the shader asks for the nearest only if it asks for nothing else.
  if (mode === 'RTE' && (to !== 'float' || !info.roundsToZero)) {
    if (to === 'float') addSizedMode(info, 'RoundingModeRTE', bitSize);
    return undefined;
  }
  if (from !== 'float' || to !== 'float' || bitSize !== 16) return f.source.unsupported('this rounding mode');
  return mode === 'RTZ' ? f.b.f2f16_rtz(value) : math.roundToHalf(f.b, value, directions[mode]);
}

const converting = Object.entries(conversions).map(([op, named]): [string, Handler] => [
  op,
  (f) => {
    const [from, to] = [
      convertedClass(named[0], f.numericOperand(0).class),
      convertedClass(named[1], f.numericResult().class),
    ];
    const value = f.value(0, kindOf(from));
    const { bitSize } = f.numericResult(kindOf(to));
    const decorations = f.module.annotations.of(f.source.current?.id ?? 0);
    const rounding = decorations.get('FPRoundingMode');
    const mode = rounding === undefined ? undefined : enumName('FPRoundingMode', rounding);
    const rounded = mode && roundAsDecorated(f, mode, value, from, to);
    if (rounded) return rounded;
    if (!decorations.has('SaturatedToLargestFloat8NormalConversionEXT')) return f.b.convert(value, from, to, bitSize);
    if (to !== 'e5m2' && to !== 'e4m3') return f.source.invalid('only a conversion to an 8-bit float can saturate');
    return math.saturatedConvert(f.b, value, from, to);
  },
]);

function binary(kind: Kind, build: (b: Builder, x: Value, y: Value) => Value): Handler {
  return (f) => {
    const [x, y] = f.alike(0, 2, kind);
    return build(f.b, x, y);
  };
}

/** A comparison that differs from a plain one only for NaN. */
function nanAware(build: (b: Builder, x: Value, y: Value) => Value): Handler {
  return binary('float', (b, x, y) => {
    b.controls |= FloatControls.preserveNan;
    return build(b, x, y);
  });
}

const lessOrGreater = (b: Builder, x: Value, y: Value): Value => b.ior(b.flt(x, y), b.flt(y, x));

function twoResults(low: AluName, high: AluName): Handler {
  return (f) => {
    const operands = f.alike(0, 2, 'integer');
    return aggregate([low, high].map((name) => checkedAlu(f, name, operands)));
  };
}

function bitField(name: AluName, values: number): Handler {
  return (f) => checkedAlu(f, name, [...f.alike(0, values, 'integer'), f.word(values), f.word(values + 1)]);
}

function bitcast(f: Frame): Value {
  const { type, datum } = f.operand(0);
  const value = f.leaf(datum, type);
  const { components, bitSize } = valueShape(f.resultType.plain) ?? f.mismatch();
  if (bitSize === 1 || value.bitSize === 1 || components * bitSize !== value.components * value.bitSize) f.mismatch();
  return math.bitcast(f.b, value, bitSize);
}

/** Between a device address and an integer. */
function resizeAddress(f: Frame): Value {
  const { type, datum } = f.operand(0);
  const value = f.leaf(datum, type);
  const { bitSize } = valueShape(f.resultType.plain) ?? f.mismatch();
  return bitSize === 1 || value.bitSize === 1 ? f.mismatch() : f.b.convert(value, 'uint', 'uint', bitSize);
}

function integerDot(left: 'int' | 'uint', right: 'int' | 'uint', accumulates = false): Handler {
  return (f) => {
    const { bitSize } = f.numericResult('integer');
    const [x, y] = f.alike(0, 2, 'integer');
    if (x.components === 1 && x.bitSize !== 32) f.mismatch();
    const addend = accumulates ? f.leaf(f.operand(2).datum, f.resultType) : undefined;
    return math.integerDot(
      f.b,
      { value: x, signed: left === 'int' },
      { value: y, signed: right === 'int' },
      bitSize,
      addend,
    );
  };
}

export const arithmetic: Handlers = {
  ...Object.fromEntries([...tabled, ...converting]),
  FOrdNotEqual: nanAware(lessOrGreater),
  FUnordEqual: nanAware((b, x, y) => b.inot(lessOrGreater(b, x, y))),
  FUnordLessThan: nanAware((b, x, y) => b.inot(b.fge(x, y))),
  FUnordGreaterThan: nanAware((b, x, y) => b.inot(b.fge(y, x))),
  FUnordLessThanEqual: nanAware((b, x, y) => b.inot(b.flt(y, x))),
  FUnordGreaterThanEqual: nanAware((b, x, y) => b.inot(b.flt(x, y))),
  IsNan: (f) => math.isNan(f.b, f.value(0, 'float')),
  IsInf: (f) => math.isInfinite(f.b, f.value(0, 'float')),
  Any: (f) => {
    const vector = f.value(0, 'bool');
    return f.b.anyUnequal(vector, f.b.zero(vector.components, 1), 'bool');
  },
  All: (f) => {
    const vector = f.value(0, 'bool');
    return f.b.allEqual(vector, f.b.inot(f.b.zero(vector.components, 1)), 'bool');
  },
  Dot: (f, op) =>
    (f.numericResult().class === 'bfloat16'
      ? binary('bfloat16', math.bfloat16Dot)
      : binary('float', (b, x, y) => b.fdot(x, y)))(f, op),
  VectorTimesScalar: (f) => {
    const [vector, scalar] = [f.value(0, 'float'), f.value(1, 'float', 1)];
    return vector.bitSize === scalar.bitSize ? f.b.fmul(vector, scalar) : f.mismatch();
  },
  IAddCarry: twoResults('iadd', 'uadd_carry'),
  ISubBorrow: twoResults('isub', 'usub_borrow'),
  UMulExtended: twoResults('imul', 'umul_high'),
  SMulExtended: twoResults('imul', 'imul_high'),
  BitFieldInsert: bitField('bitfield_insert', 2),
  BitFieldSExtract: bitField('ibitfield_extract', 1),
  BitFieldUExtract: bitField('ubitfield_extract', 1),
  BitCount: (f) =>
    f.b.convert(f.b.bit_count(f.value(0, 'integer')), 'uint', 'uint', f.numericResult('integer').bitSize),
  Bitcast: bitcast,
  ConvertPtrToU: resizeAddress,
  ConvertUToPtr: resizeAddress,
  SDot: integerDot('int', 'int'),
  UDot: integerDot('uint', 'uint'),
  SUDot: integerDot('int', 'uint'),
  SDotAccSat: integerDot('int', 'int', true),
  UDotAccSat: integerDot('uint', 'uint', true),
  SUDotAccSat: integerDot('int', 'uint', true),
};
