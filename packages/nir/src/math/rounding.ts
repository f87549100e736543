/** Conversions with a rounding mode of their own. */
import type { Builder } from '../build/builder.js';
import type { Value } from '../ir/instr.js';
import { exactly } from './common.js';

/** A float or a double as a half, whichever way the shader rounds. It truncates, and then may step away from zero. */
export function roundToHalf(b: Builder, x: Value, direction: 'nearest' | 'up' | 'down'): Value {
  return exactly(b, () => {
    const number = (value: number) => b.float(value, x.bitSize);
    const magnitudeOf = (half: Value) => b.fabs(b.convert(half, 'float', 'float', x.bitSize));
    const inner = b.f2f16_rtz(x);
    const outer = b.iadd(inner, b.int(1, 16));
    const [magnitude, low] = [b.fabs(x), magnitudeOf(inner)];
    let stepsAway: Value;
    if (direction === 'nearest') {
      // Infinity stands where 2 ** 16 would.
      const middle = b.fmul(b.fadd(low, b.fmin(magnitudeOf(outer), number(2 ** 16))), number(0.5));
      const isOdd = b.ine(b.iand(inner, b.int(1, 16)), b.int(0, 16));
      stepsAway = b.bcsel(isOdd, b.fge(magnitude, middle), b.flt(middle, magnitude));
    } else {
      stepsAway = b.iand(b.flt(low, magnitude), direction === 'up' ? b.flt(number(0), x) : b.flt(x, number(0)));
    }
    const rounded = b.bcsel(stepsAway, outer, inner);
    return b.fn.shader.info.flushesDenormals?.includes(16) ? b.fmul(rounded, b.float(1, 16)) : rounded;
  });
}
