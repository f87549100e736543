import { alu, constantUint, definePass, eachFunction, features, FloatControls, forEachInstr } from '@tepui/nir';
import { opcodeFeature, swizzleChannel, uses } from '@tepui/nir';
import type { AluInstr, AluOp, Builder, Instr, NirFunction, Value } from '@tepui/nir';
import { ownBitSize } from '@tepui/nir/unstable';
import { opcodeFeatures } from '../../shared/claims.js';
import { becomes, type Expansion } from './expansion.js';
import { holdInFloats, readsFrom, type FloatEncoding } from './held-in-floats.js';

/** Half a unit keeps the quotient away from whole numbers, so that an inexact division still rounds the right way. */
const nudged = (b: Builder, x: Value, towards: Value) => b.fadd(x, b.fmul(b.fsign(towards), b.float(0.5)));
const quotient: Expansion = (b, x, y) => b.ftrunc(b.fdiv(nudged(b, x, x), y));
const remainder: Expansion = (b, x, y) => b.fsub(x, b.fmul(y, quotient(b, x, y)));
const modulus: Expansion = (b, x, y) => b.fsub(x, b.fmul(y, b.ffloor(b.fdiv(nudged(b, x, y), y))));

/** As unsigned numbers, the negative ones come after all the others. */
const isBelow: Expansion = (b, x, y) => b.ixor(b.flt(x, y), b.ixor(b.flt(x, b.float(0)), b.flt(y, b.float(0))));

// prettier-ignore
const arithmetic = () => new Map<AluOp, Expansion>([
  [alu.iadd, becomes(alu.fadd)], [alu.isub, becomes(alu.fsub)], [alu.imul, becomes(alu.fmul)],
  [alu.ineg, becomes(alu.fneg)], [alu.iabs, becomes(alu.fabs)], [alu.isign, becomes(alu.fsign)],
  [alu.imin, becomes(alu.fmin)], [alu.imax, becomes(alu.fmax)], [alu.inot, (b, x) => b.fsub(b.float(-1), x)],
  [alu.idiv, quotient], [alu.udiv, quotient], [alu.irem, remainder], [alu.umod, remainder], [alu.imod, modulus],
  [alu.ilt, becomes(alu.flt)], [alu.ige, becomes(alu.fge)], [alu.ieq, becomes(alu.feq)], [alu.ine, becomes(alu.fneu)],
  [alu.ult, isBelow], [alu.uge, (b, x, y) => b.inot(isBelow(b, x, y))],
  [alu.umin, (b, x, y) => b.bcsel(isBelow(b, x, y), x, y)], [alu.umax, (b, x, y) => b.bcsel(isBelow(b, x, y), y, x)],
  [alu.b2i32, becomes(alu.b2f32)],
  ...([2, 3, 4] as const).flatMap((size): [AluOp, Expansion][] => [
    [alu[`ball_iequal${size}`], becomes(alu[`ball_fequal${size}`])],
    [alu[`bany_inequal${size}`], becomes(alu[`bany_fnequal${size}`])],
  ]),
]);

/** The shifts and masks that optimisation makes of products, quotients and remainders by a power of two. */
function byPowerOfTwo(instr: AluInstr): Expansion | undefined {
  const { op } = instr;
  if (op !== alu.ishl && op !== alu.ishr && op !== alu.ushr && op !== alu.iand) return undefined;
  const exponents = Array.from({ length: instr.components }, (_, channel) => {
    const known = constantUint(instr.src(1), swizzleChannel(instr.swizzle(1), channel)) ?? NaN;
    return op === alu.iand ? Math.log2(known + 1) : known % 32;
  });
  if (!exponents.every((exponent) => Number.isInteger(exponent) && exponent <= 24)) return undefined;
  const scaled = (b: Builder, x: Value, sign: number) =>
    b.fmul(x, b.vec(exponents.map((it) => b.float(2 ** (sign * it)))));
  if (op === alu.ishl) return (b, x) => scaled(b, x, 1);
  const shifted: Expansion = (b, x) => b.ffloor(scaled(b, x, -1));
  return op === alu.iand ? (b, x) => b.fsub(x, scaled(b, shifted(b, x), 1)) : shifted;
}

const isInteger = (type: string) => type === 'int' || type === 'uint';
const isTruncation = (instr: Instr) =>
  (instr.op === alu.f2i32 || instr.op === alu.f2u32) && instr.src(0).bitSize === 32;
const passesOn = (instr: Instr) =>
  instr.bitSize === 32 && (instr.kind === 'phi' || instr.op === alu.bcsel || (instr.kind === 'alu' && instr.op.moves));

/**
 * A value has no type, so a phi or a select may hold anything. Those that feed one another hold integers if integer
 * arithmetic makes or reads any of them, and float arithmetic none.
 */
function integerMerges(fn: NirFunction): Set<Instr> {
  const users = uses(fn);
  const seen = new Set<Instr>();
  const found = new Set<Instr>();
  forEachInstr(fn, (start) => {
    if (!passesOn(start) || seen.has(start)) return;
    const web = new Set([start]);
    const types = new Set<string>();
    // The set grows while it is walked.
    for (const member of web) {
      for (const source of member.sources()) {
        if (passesOn(source)) web.add(source);
        else if (source.kind === 'alu' && source.bitSize === 32) types.add(source.op.result.type);
      }
      for (const user of users.of(member)) {
        if (user.kind !== 'if' && passesOn(user)) web.add(user);
        else if (user.kind === 'alu')
          user.op.sources.forEach(({ type }, i) => user.src(i) === member && types.add(type));
      }
    }
    const holdsIntegers = [...types].some(isInteger) && !types.has('float');
    for (const member of web) {
      seen.add(member);
      if (holdsIntegers) found.add(member);
    }
  });
  return found;
}

function encoding(fn: NirFunction): FloatEncoding {
  const expansions = arithmetic();
  const merges = integerMerges(fn);
  return {
    decode: (b, float) => b.f2i32(float),
    isDecoding: isTruncation,
    encode: (b, value) => b.i2f32(value),
    normalize: (b, float) => b.ftrunc(float),
    holdsPhi: (phi) => merges.has(phi),
    holds: ({ op }, index) => isInteger((index === undefined ? op.result : op.sources[index]).type),
    expansionOf(instr) {
      const { op } = instr;
      if (ownBitSize(instr) !== 32) return undefined;
      if (op === alu.bcsel) return merges.has(instr) ? becomes(op) : undefined;
      if (op !== alu.i2f32 && op !== alu.u2f32) return expansions.get(op) ?? byPowerOfTwo(instr);
      if (!readsFrom(instr, isTruncation)) return undefined;
      // The float that stands for 0 may be -0.0, which a sum with 0.0 puts right.
      const keepsSign = instr.controls & (FloatControls.exact | FloatControls.preserveSignedZero);
      return (b, x) => (keepsSign ? b.fadd(x, b.float(0)) : x);
    },
  };
}

/**
 * For hardware with no integers, as OpenGL 2 allows. A float holds a whole number exactly up to 2²⁴. Afterwards `i2f32`
 * follows whatever else gives an integer, such as a load, and `f2i32` feeds whatever else takes one, such as an address.
 */
export const lowerIntToFloat = definePass({
  name: 'lower-int-to-float',
  summary: 'Does the arithmetic of 32-bit integers on floats.',
  removes: () => [...arithmetic().keys()].map((op) => opcodeFeature(op, 32)),
  // prettier-ignore
  introduces: () => [
    features.vecs,
    ...opcodeFeatures('fadd', 'fsub', 'fmul', 'fdiv', 'fneg', 'fabs', 'fsign', 'fmin', 'fmax', 'ftrunc', 'ffloor', 'flt',
      'fge', 'feq', 'fneu', 'bcsel', 'b2f32', 'i2f32', 'f2i32'),
    opcodeFeature(alu.ixor, 1),
    opcodeFeature(alu.inot, 1),
  ],
  run: (shader) => eachFunction(shader, (fn) => holdInFloats(fn, encoding(fn))),
});
