/** Primitive assembly: from a sequence of vertices to separate primitives. */
import type { DrawCall, RasterState, Topology } from '../device.js';
import type { Vertices } from './executor.js';

/** Primitives of `size` vertices each. */
export interface PrimitiveList {
  readonly size: number;
  readonly indices: readonly number[];
}

/** What a stage before the rasterizer makes. Only stream 0 is drawn. */
export interface ShadedPrimitives {
  readonly vertices: Vertices;
  readonly primitives: PrimitiveList;
  readonly stream?: number;
}

/** The vertices of primitive `i` of `n`, in the order that keeps the winding and puts the provoking vertex last. */
type Corners = (i: number, n: number) => number[];

interface Strip {
  readonly size: number;
  /** How many more vertices each further primitive takes. */
  readonly step: number;
  readonly corners?: Corners;
  /** By how much to rotate those corners to put the provoking vertex first. */
  readonly rotation?: (i: number) => number;
}

function stripWithAdjacency(i: number, n: number): number[] {
  const v = 2 * i;
  const before = i === 0 ? 1 : v - 2;
  const after = i === n - 1 ? v + 5 : v + 6;
  return i & 1 ? [v + 2, before, v, v + 3, v + 4, after] : [v, before, v + 2, after, v + 4, v + 3];
}

const strips: Readonly<Record<Exclude<Topology, 'patches'>, Strip>> = {
  points: { size: 1, step: 1 },
  lines: { size: 2, step: 2 },
  'line-strip': { size: 2, step: 1 },
  triangles: { size: 3, step: 3 },
  'triangle-strip': {
    size: 3,
    step: 1,
    corners: (i) => (i & 1 ? [i + 1, i, i + 2] : [i, i + 1, i + 2]),
    rotation: (i) => i & 1,
  },
  'triangle-fan': { size: 3, step: 1, corners: (i) => [0, i + 1, i + 2], rotation: () => 1 },
  'lines-adjacency': { size: 4, step: 4 },
  'line-strip-adjacency': { size: 4, step: 1 },
  'triangles-adjacency': { size: 6, step: 6 },
  'triangle-strip-adjacency': { size: 6, step: 2, corners: stripWithAdjacency, rotation: (i) => 2 * (i & 1) },
};

/** Splits vertices 0 to `count - 1` into primitives. Those that are left over are dropped. */
export function assemble(
  topology: Topology,
  count: number,
  provokingVertex: RasterState['provokingVertex'],
  patchVertices = 1,
): PrimitiveList {
  const strip: Strip = topology === 'patches' ? { size: patchVertices, step: patchVertices } : strips[topology];
  const { size, step } = strip;
  const primitives = Math.floor((count - size) / step) + 1;
  const indices: number[] = [];
  for (let i = 0; i < primitives; i++) {
    const corners = strip.corners?.(i, primitives);
    const rotation = provokingVertex === 'first' ? (strip.rotation?.(i) ?? 0) : 0;
    for (let k = 0; k < size; k++) indices.push(corners ? corners[(k + rotation) % size] : i * step + k);
  }
  return { size, indices };
}

/** Drops the adjacent vertices, which only a geometry shader sees. */
export function withoutAdjacency({ size, indices }: PrimitiveList): PrimitiveList {
  if (size === 4) return { size: 2, indices: indices.filter((_, i) => i % 4 === 1 || i % 4 === 2) };
  return size === 6 ? { size: 3, indices: indices.filter((_, i) => i % 2 === 0) } : { size, indices };
}

export function separatePrimitives({ size, indices }: PrimitiveList): number[][] {
  return Array.from({ length: indices.length / size }, (_, i) => indices.slice(i * size, (i + 1) * size));
}

export function checkPatches({ topology }: DrawCall, tessellates: boolean): void {
  if ((topology === 'patches') !== tessellates)
    throw new TypeError('patches, and only patches, are drawn with a tessellation evaluation shader');
}
