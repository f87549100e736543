/** What the languages do with bfloat16 and 8-bit floats, beyond plain conversions. */
import type { NumberClass } from '@tepui/core';
import type { Builder } from '../build/builder.js';
import type { Value } from '../ir/instr.js';
import { alu } from '../ops/alu.js';

/** A conversion to an 8-bit float that gives the largest finite number for whatever is beyond it. */
export function saturatedConvert(b: Builder, x: Value, from: NumberClass, to: 'e5m2' | 'e4m3'): Value {
  return b.alu(alu[`f2${to}_sat`], from === 'float' ? x : b.convert(x, from, 'float', 32));
}

/** Vulkan asks for the accuracy of floats, with the result rounded once. */
export function bfloat16Dot(b: Builder, x: Value, y: Value): Value {
  return b.f2bfloat16(b.fdot(b.widen_bfloat16(x), b.widen_bfloat16(y)));
}
