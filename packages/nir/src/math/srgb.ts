/** The sRGB curve, on 32-bit floats. Each direction is a line near zero, and a power above. */
import type { Builder } from '../build/builder.js';
import type { Value } from '../ir/instr.js';

/** From a stored value to the light that it stands for. */
export function srgbToLinear(b: Builder, x: Value): Value {
  const curve = b.fpow(b.fadd(b.fmul(x, b.float(1 / 1.055)), b.float(0.055 / 1.055)), b.float(2.4));
  return b.bcsel(b.flt(b.float(0.04045), x), curve, b.fmul(x, b.float(1 / 12.92)));
}

/** Outside the range from 0 to 1, so is the result. */
export function linearToSrgb(b: Builder, x: Value): Value {
  const knee = b.float(0.0031308);
  const curve = b.fsub(b.fmul(b.fpow(b.fmax(x, knee), b.float(1 / 2.4)), b.float(1.055)), b.float(0.055));
  return b.bcsel(b.flt(knee, x), curve, b.fmul(x, b.float(12.92)));
}
