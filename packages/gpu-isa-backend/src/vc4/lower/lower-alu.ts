/** The arithmetic that the QPU lacks. Nothing here depends on how it rounds. */
import { alu, constantUint, definePass, features, FloatControls, opcodeFeature, rewriteAlu } from '@tepui/nir';
import type { AluInstr, AluOp, Builder, Value } from '@tepui/nir';
import { lowestNan, NanGuards } from './nan-guards.js';
import { countLeadingZeros, estimateRcp, estimateRsq, infinityBits, isNan, mul24 } from './ops.js';

/** Gives `value`, but a stand-in wherever the operand `index` is a NaN. */
type Guard = (index: number, value: Value) => Value;
type Expansion = (b: Builder, x: Value, y: Value, guard: Guard) => Value;

const fits24Bits = (value: Value) => (constantUint(value) ?? Infinity) < 2 ** 24;

function multiply(b: Builder, x: Value, y: Value): Value {
  const cross = (wide: Value, other: Value) => (fits24Bits(wide) ? [] : b.alu(mul24, b.ushr(wide, b.int(24)), other));
  const high = [cross(x, y), cross(y, x)].flat();
  const low = b.alu(mul24, x, y);
  if (high.length === 0) return low;
  const sum = high.reduce((p, q) => b.iadd(p, q));
  return b.iadd(low, b.ishl(sum, b.int(24)));
}

function multiplyHigh(b: Builder, x: Value, y: Value): Value {
  const low = (value: Value) => b.iand(value, b.int(0xffff));
  const high = (value: Value) => b.ushr(value, b.int(16));
  const first = b.iadd(b.alu(mul24, high(x), low(y)), high(b.alu(mul24, low(x), low(y))));
  const second = b.iadd(b.alu(mul24, low(x), high(y)), low(first));
  return b.iadd(b.iadd(b.alu(mul24, high(x), high(y)), high(first)), high(second));
}

function multiplyHighSigned(b: Builder, x: Value, y: Value): Value {
  const ifNegative = (value: Value, other: Value) => b.iand(b.ishr(value, b.int(31)), other);
  return b.isub(b.isub(multiplyHigh(b, x, y), ifNegative(x, y)), ifNegative(y, x));
}

/** Leaves a float near 1 alone, and brings the NaN of zero times infinity below 2, so that Newton's step keeps both. */
const nearOne = (b: Builder, value: Value) => b.iand(value, b.int(0x3fffffff));

function reciprocal(b: Builder, x: Value): Value {
  const estimate = b.alu(estimateRcp, x);
  return b.fmul(estimate, b.fsub(b.float(2), nearOne(b, b.fmul(x, estimate))));
}

function reciprocalRoot(b: Builder, x: Value): Value {
  const estimate = b.alu(estimateRsq, x);
  const product = nearOne(b, b.fmul(b.fmul(x, estimate), estimate));
  return b.fmul(b.fmul(estimate, b.float(0.5)), b.fsub(b.float(3), product));
}

/** The limits keep zero and infinity from being multiplied by one another. */
function squareRoot(b: Builder, x: Value): Value {
  const finite = b.fmin(x, b.int(infinityBits - 1));
  return b.fmul(x, reciprocalRoot(b, b.fmax(finite, b.float(2 ** -126))));
}

const throughInteger = (b: Builder, x: Value) => b.i2f32(b.f2i32(x));

/** A large float is whole already, and may not fit in an integer. */
const unlessWhole = (b: Builder, x: Value, rounded: Value) => b.bcsel(b.flt(b.fabs(x), b.float(2 ** 23)), rounded, x);

function floor(b: Builder, x: Value): Value {
  const truncated = throughInteger(b, x);
  return unlessWhole(b, x, b.bcsel(b.flt(x, truncated), b.fsub(truncated, b.float(1)), truncated));
}

function roundToEven(b: Builder, x: Value): Value {
  const magnitude = b.fabs(x);
  const whole = b.f2i32(magnitude);
  const fraction = b.fsub(magnitude, b.i2f32(whole));
  // Floats of one sign order as their bits do, and an odd number's extra bit breaks the tie upwards.
  const roundsUp = b.ilt(b.float(0.5), b.iadd(fraction, b.iand(whole, b.int(1))));
  const rounded = b.i2f32(b.iadd(whole, b.b2i32(roundsUp)));
  return unlessWhole(b, x, b.ior(rounded, b.iand(x, b.int(2 ** 31))));
}

/** Taylor's series of the sine of so many turns, highest power first. */
const sineTerms = [11, 9, 7, 5, 3, 1].map((power) => {
  let term = power % 4 === 1 ? 1 : -1;
  for (let i = 1; i <= power; i++) term *= (2 * Math.PI) / i;
  return term;
});

function cosineOfTurns(b: Builder, turns: Value): Value {
  const magnitude = b.fabs(turns);
  const fraction = b.fsub(magnitude, throughInteger(b, magnitude));
  const angle = b.fsub(b.fabs(b.fsub(fraction, b.float(0.5))), b.float(0.25));
  const square = b.fmul(angle, angle);
  const series = sineTerms.map((term) => b.float(term)).reduce((sum, term) => b.fadd(b.fmul(sum, square), term));
  return b.fmul(series, angle);
}

const toTurns = (b: Builder, radians: Value) => b.fmul(radians, b.float(0.5 / Math.PI));

function unsignedToFloat(b: Builder, x: Value): Value {
  const high = b.fmul(b.i2f32(b.ushr(x, b.int(8))), b.float(256));
  return b.fadd(high, b.i2f32(b.iand(x, b.int(255))));
}

function floatToUnsigned(b: Builder, x: Value): Value {
  const limit = b.float(2 ** 31);
  return b.bcsel(b.flt(x, limit), b.f2i32(x), b.ixor(b.f2i32(b.fsub(x, limit)), b.int(2 ** 31)));
}

/** Compares bits, since a difference would miss equal infinities. Adding zero makes the two zeros one. */
function floatsEqual(b: Builder, x: Value, y: Value, guard: Guard): Value {
  const magnitudes = [x, y].map((value) => (constantUint(value) ?? Infinity) % 2 ** 31);
  if (magnitudes.some((magnitude) => magnitude > 0 && magnitude <= infinityBits)) return b.ieq(x, y);
  const [first, second] = [x, y].map((value) => b.fadd(value, b.float(0)));
  return magnitudes.includes(0) ? b.ieq(first, second) : b.ieq(guard(0, first), guard(1, second));
}

const expansions = new Map<AluOp, Expansion>([
  [alu.imul, multiply],
  [alu.umul_high, multiplyHigh],
  [alu.imul_high, multiplyHighSigned],
  [alu.ineg, (b, x) => b.isub(b.int(0), x)],
  [alu.umin, (b, x, y) => b.bcsel(b.ult(x, y), x, y)],
  [alu.umax, (b, x, y) => b.bcsel(b.ult(x, y), y, x)],
  [alu.ufind_msb, (b, x) => b.isub(b.int(31), b.alu(countLeadingZeros, x))],
  [alu.feq, floatsEqual],
  [alu.fneu, (b, x, y, guard) => b.inot(floatsEqual(b, x, y, guard))],
  [alu.u2f32, unsignedToFloat],
  [alu.f2u32, floatToUnsigned],
  [alu.frcp, reciprocal],
  [alu.frsq, reciprocalRoot],
  [alu.fsqrt, squareRoot],
  [alu.ftrunc, (b, x) => unlessWhole(b, x, throughInteger(b, x))],
  [alu.ffloor, floor],
  [alu.fround_even, roundToEven],
  [alu.fcos, (b, x) => cosineOfTurns(b, toTurns(b, x))],
  [alu.fsin, (b, x) => cosineOfTurns(b, b.fsub(toTurns(b, x), b.float(0.25)))],
]);

export const missingOpcodes = [...expansions.keys()].map((op) => opcodeFeature(op, 32));

export const lowerAlu = definePass({
  name: 'vc4-lower-alu',
  summary:
    'Builds products from 24-bit ones, refines reciprocals, spells out rounding and trigonometry, and sees to NaNs.',
  rejects: [features.vectorAlu],
  removes: missingOpcodes,
  run(shader) {
    const guards = new NanGuards(shader);
    return rewriteAlu(shader, (b, instr) => lower(b, instr, guards));
  },
});

function lower(b: Builder, instr: AluInstr, guards: NanGuards): Value | undefined {
  const expand = expansions.get(instr.op);
  const standIns = guards.standIns.get(instr);
  const isPartial = guards.partial.has(instr);
  if (!(expand ?? standIns ?? isPartial) || instr.src(0).bitSize !== 32) return undefined;
  b.controls = FloatControls.exact;
  const operands = instr.sources().map((_, i) => b.aluSource(instr, i));
  const [x, y] = operands;
  const guard: Guard = (index, value) => {
    const standIn = standIns?.[index];
    return standIn === undefined ? value : b.bcsel(b.alu(isNan, operands[index]), b.int(standIn), value);
  };
  if (!isPartial) return expand ? expand(b, x, y, guard) : b.alu(instr.op, guard(0, x), guard(1, y));
  const result = expand ? expand(b, x, y, guard) : b.alu(instr.op, b.fabs(x));
  return b.bcsel(b.flt(x, b.float(0)), b.int(lowestNan), result);
}
