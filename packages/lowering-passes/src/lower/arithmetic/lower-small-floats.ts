import type { SmallFloat } from '@tepui/core';
import {
  byAluOp,
  definePass,
  features,
  FloatControls,
  opcodeFeature,
  rewriteAlu,
  type Builder,
  type Value,
} from '@tepui/nir';
import { smallFloatFormats } from '@tepui/nir/unstable';

const infinity = 0x7f800000;
const quietNan = 0x7fc00000;

type Lowering = (b: Builder, x: Value) => Value;

const widening =
  (type: SmallFloat): Lowering =>
  (b, x) => {
    const { mantissaBits, bias, largest, hasInfinity } = smallFloatFormats[type];
    const bits = b.u2u32(x);
    if (type === 'bfloat16') return b.ishl(bits, b.int(16));
    const magnitude = b.iand(bits, b.int(0x7f));
    const normal = b.iadd(b.ishl(magnitude, b.int(23 - mantissaBits)), b.int((127 - bias) << 23));
    const denormal = b.fmul(b.i2f32(magnitude), b.float(2 ** (1 - bias - mantissaBits)));
    let result = b.bcsel(b.ilt(magnitude, b.int(1 << mantissaBits)), denormal, normal);
    result = b.bcsel(b.ilt(b.int(largest), magnitude), b.int(quietNan), result);
    if (hasInfinity) result = b.bcsel(b.ieq(magnitude, b.int(largest + 1)), b.int(infinity), result);
    return b.ior(result, b.ishl(b.iand(bits, b.int(0x80)), b.int(24)));
  };

/** A double as a float whose last bit is set if it is inexact, so that rounding it again gives what rounding once would. */
function roundedToOdd(b: Builder, x: Value): Value {
  const rounded = b.f2f32(x);
  const [before, after] = [b.fabs(x), b.fabs(b.f2f64(rounded))];
  const truncated = b.isub(rounded, b.b2i32(b.flt(before, after)));
  return b.ior(truncated, b.b2i32(b.fneu(before, after)));
}

const narrowing =
  (type: SmallFloat, saturates = false): Lowering =>
  (b, x) => {
    const { bitSize, mantissaBits, bias, largest, nan } = smallFloatFormats[type];
    const float = x.bitSize === 64 && bitSize === 8 ? roundedToOdd(b, x) : b.convert(x, 'float', 'float', 32);
    const magnitude = b.iand(float, b.int(0x7fffffff));
    // Just under half a unit, and one more if the result would be odd, rounds ties to even.
    const dropped = 23 - mantissaBits;
    const half = b.addConstant(b.iand(b.ushr(magnitude, b.int(dropped)), b.int(1)), (1 << (dropped - 1)) - 1);
    let bits = b.addConstant(b.ushr(b.iadd(magnitude, half), b.int(dropped)), (bias - 127) << mantissaBits);
    if (bitSize === 8) {
      // Added to a power of two whose last bit is worth one denormal, a small number is rounded and moved into place.
      const carrier = b.float(2 ** (24 - bias - mantissaBits));
      const denormal = b.isub(b.fadd(magnitude, carrier), carrier);
      bits = b.bcsel(b.ilt(magnitude, b.int((128 - bias) << 23)), denormal, bits);
    }
    bits = b.imin(bits, b.int(saturates ? largest : largest + 1));
    bits = b.ior(bits, b.ishl(b.ushr(float, b.int(31)), b.int(bitSize - 1)));
    return b.convert(b.bcsel(b.ilt(b.int(infinity), magnitude), b.int(nan), bits), 'uint', 'uint', bitSize);
  };

// prettier-ignore
const lowerings = byAluOp<Lowering>({
  widen_bfloat16: widening('bfloat16'), widen_e5m2: widening('e5m2'), widen_e4m3: widening('e4m3'),
  f2bfloat16: narrowing('bfloat16'), f2e5m2: narrowing('e5m2'), f2e4m3: narrowing('e4m3'),
  f2e5m2_sat: narrowing('e5m2', true), f2e4m3_sat: narrowing('e4m3', true),
});

/** Small floats have no arithmetic, so once their conversions are gone they are only 8- and 16-bit integers. */
export const lowerSmallFloats = definePass({
  name: 'lower-small-floats',
  summary: 'Turns conversions to and from bfloat16 and 8-bit floats into 32-bit arithmetic.',
  looksFor: [...lowerings.keys()],
  removes: [...lowerings.keys()].map((op) => opcodeFeature(op)),
  introduces: [features.vectorAlu],
  run: (shader) =>
    rewriteAlu(shader, (b, instr) => {
      const lower = lowerings.get(instr.op);
      if (!lower) return undefined;
      b.controls = FloatControls.exact;
      return lower(b, b.aluSource(instr, 0));
    }),
});
