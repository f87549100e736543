/** What a draw feeds its vertex shader. */
import type { Api } from '@tepui/core';
import type { DrawCall, VertexAttribute } from '../device.js';
import { formatInfo } from '../texture/formats.js';
import type { Texel } from '../texture/texel.js';

/** The index of each vertex of a draw. */
export function vertexIndices({ first, count, indices, baseVertex }: DrawCall): Uint32Array {
  return Uint32Array.from({ length: count }, (_, i) => (indices ? indices[first + i] + baseVertex : first + i));
}

/** Without indices, Vulkan's base vertex is the first vertex, and OpenGL's is zero. */
export function baseVertexOf({ indices, baseVertex, first }: DrawCall, api: Api): number {
  if (indices) return baseVertex;
  return api === 'vulkan' ? first : 0;
}

/** Both kinds of index already include the draw's base. */
export function fetchAttribute(
  { format, data, offset, stride, perInstance, divisor = 1 }: VertexAttribute,
  vertex: number,
  instance: number,
  firstInstance: number,
  into: Texel,
): void {
  const steps = divisor === 0 ? 0 : Math.floor((instance - firstInstance) / divisor);
  into.read(formatInfo(format), data, offset + stride * (perInstance ? firstInstance + steps : vertex));
}
