/** What one colour target holds after a fragment: blended or combined bit by bit, encoded, and masked. */
import type { Builder, Value } from '@tepui/nir';
import { linearToSrgb, srgbToLinear } from '@tepui/nir/math';
import { bitFunctions, blend, type BlendInputs } from './equations.js';
import type { BlendTarget, LogicOp } from './state.js';

type Kind = NonNullable<BlendTarget['kind']>;

/** @param raw The colours as they come: not clamped, and for `dst` not decoded. */
export function combine(b: Builder, target: BlendTarget, raw: BlendInputs): Value[] {
  const { kind = 'unorm', bits = [8, 8, 8, 8], writeMask = 15, logicOp } = target;
  const equations = logicOp || kind === 'uint' || kind === 'sint' ? undefined : target.blend;
  const isCurved = (component: number) => kind === 'srgb' && component < 3;
  const inputs: BlendInputs = (color, component) => {
    if (color !== 'dst') return inRange(b, raw(color, component), kind);
    if (!bits[component]) return b.float(Number(component === 3));
    return isCurved(component) ? srgbToLinear(b, raw(color, component)) : raw(color, component);
  };
  return [0, 1, 2, 3].map((component) => {
    if (!bits[component]) return raw('src', component);
    if (!((writeMask >> component) & 1)) return raw('dst', component);
    if (logicOp && logicOp !== 'copy' && kind !== 'float' && kind !== 'srgb') {
      return combineBits(b, logicOp, kind, bits[component], inputs('src', component), inputs('dst', component));
    }
    const linear = equations
      ? blend(b, equations[component === 3 ? 'alpha' : 'color'], inputs, component)
      : raw('src', component);
    return isCurved(component) ? linearToSrgb(b, linear) : linear;
  });
}

/** A fixed-point target clamps what is blended to its own range. */
function inRange(b: Builder, value: Value, kind: Kind): Value {
  if (kind === 'snorm') return b.fmin(b.fmax(value, b.float(-1)), b.float(1));
  return kind === 'unorm' || kind === 'srgb' ? b.fsat(value) : value;
}

function combineBits(b: Builder, op: LogicOp, kind: Kind, width: number, source: Value, destination: Value): Value {
  const isSigned = kind === 'snorm' || kind === 'sint';
  const isNormalized = kind === 'unorm' || kind === 'snorm';
  const largest = 2 ** (width - Number(isSigned)) - 1;
  const toBits = (value: Value) => {
    if (!isNormalized) return value;
    const scaled = b.fmul(value, b.float(largest));
    return b.f2i32(isSigned ? b.fround_even(scaled) : b.fadd(scaled, b.float(0.5)));
  };
  const word = bitFunctions[op](b, toBits(source), toBits(destination));
  const spare = b.int(32 - width);
  const result = isSigned ? b.ishr(b.ishl(word, spare), spare) : b.iand(word, b.int(largest));
  return isNormalized ? b.fmul(b.i2f32(result), b.float(1 / largest)) : result;
}
