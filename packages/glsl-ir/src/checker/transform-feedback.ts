/** The layout qualifiers of outputs that say where they are streamed and captured. */
import { isNumeric, type SourceLocation, type Type } from '@tepui/core';
import { alignUp, componentBytes } from '@tepui/core/unstable';
import type { Variable } from '../ir/index.js';
import type { Context } from './context.js';
import { checkLimit } from './layout-qualifiers.js';
import type { Qualifiers } from './qualifiers.js';
import { contains64Bits, isUnsized } from './types.js';

export function xfbAlignment(type: Type): number {
  return contains64Bits(type) ? 8 : 4;
}

/** The bytes that a captured output takes in its buffer. */
export function xfbSize(type: Type): number {
  if (isNumeric(type)) return type.rows * type.columns * componentBytes(type);
  if (type.kind === 'array') return type.length * xfbSize(type.element);
  const fields = type.kind === 'struct' ? type.fields : [];
  const end = fields.reduce((offset, field) => alignUp(offset, xfbAlignment(field.type)) + xfbSize(field.type), 0);
  return alignUp(end, xfbAlignment(type));
}

function indexBelow(c: Context, q: Qualifiers, name: string, limit: `gl_${string}`): number | undefined {
  const item = q.item(name);
  if (item?.value === undefined) return undefined;
  checkLimit(c, item.token, `'${name} = ${item.value}'`, item.value + 1, limit);
  return Math.min(item.value, c.limits.get(limit));
}

export function streamOf(c: Context, q: Qualifiers): number | undefined {
  return indexBelow(c, q, 'stream', 'gl_MaxVertexStreams');
}

export function xfbBufferOf(c: Context, q: Qualifiers): number | undefined {
  return indexBelow(c, q, 'xfb_buffer', 'gl_MaxTransformFeedbackBuffers');
}

export function setXfbStride(c: Context, q: Qualifiers, buffer: number): void {
  const item = q.item('xfb_stride');
  if (item?.value === undefined) return;
  const strides = (c.unit.layout.xfbStrides ??= []);
  const earlier = (strides[buffer] ??= item.value);
  if (earlier !== item.value) c.error(item.token, `buffer ${buffer} was given the stride ${earlier} earlier`);
}

/** Gives an output its stream, and if it has an `offset` its place in `buffer`. */
export function placeOutput(
  c: Context,
  output: Variable,
  stream: number,
  buffer: number,
  offset: number | undefined,
): void {
  if (stream > 0) output.layout.stream = stream;
  if (offset === undefined) return;
  checkXfbOffset(c, output.location, offset, xfbAlignment(output.type));
  if (isUnsized(output.type) && !output.perVertex) {
    c.error(output.location, "an array with no size cannot have an 'xfb_offset'");
  }
  output.layout.xfbBuffer = buffer;
  output.layout.xfbOffset = offset;
}

/** Applies the stream and transform feedback qualifiers of an output that is in no block. */
export function applyCapture(c: Context, q: Qualifiers, output: Variable): void {
  const buffer = xfbBufferOf(c, q) ?? c.defaults.xfbBuffer;
  setXfbStride(c, q, buffer);
  placeOutput(c, output, streamOf(c, q) ?? c.defaults.stream, buffer, q.value('xfb_offset'));
}

export function checkXfbOffset(c: Context, at: SourceLocation, offset: number, alignment: number): void {
  if (offset % alignment !== 0) c.error(at, `'xfb_offset = ${offset}' must be a multiple of ${alignment}`);
}
