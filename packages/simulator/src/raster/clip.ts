/**
 * Clipping. It makes no new vertices: a clipped primitive is an outline of points given as weights of the original
 * vertices, and attributes are still interpolated from those.
 */
import type { RasterState } from '../device.js';
import { VertexWord, type VertexOutputs, type Vertices } from './executor.js';

export type Weights = readonly [number, number, number];

/** A plane's signed distance from each of a primitive's vertices. What is negative is cut off. */
export type Distances = readonly number[];

/** How far beyond the viewport, in half-viewports, a primitive may reach before it is cut for the rasterizer's sake. */
const guardBand = 64;

export function weigh(weights: Weights, values: readonly number[]): number {
  return values.reduce((sum, value, i) => (weights[i] === 0 ? sum : sum + weights[i] * value), 0);
}

/** The planes that cut the primitive at `corners`, or nothing if it is wholly clipped or culled. */
export function cuttingPlanes(
  { floats }: Vertices,
  corners: readonly number[],
  outputs: VertexOutputs,
  { nearZ, depthClamp }: RasterState,
): Distances[] | undefined {
  const planes: Distances[] = [];
  const against = (axis: number, sign: number, extent: number): Distances =>
    corners.map((at) => extent * floats[at + 3] + sign * floats[at + axis]);

  // Triangles are cut to the viewport by the scissor, which keeps their edges exact.
  const reach = corners.length === 3 ? guardBand : 1;
  planes.push(against(0, 1, reach), against(0, -1, reach), against(1, 1, reach), against(1, -1, reach));
  if (!depthClamp) planes.push(against(2, 1, -nearZ), against(2, -1, 1));
  if (planes.some((plane) => !plane.every(Number.isFinite))) return undefined;

  for (let i = 0; i < outputs.clipDistances + outputs.cullDistances; i++) {
    const distances = corners.map((at) => floats[at + VertexWord.distances + i]);
    if (i < outputs.clipDistances) planes.push(distances);
    else if (distances.every(isOutside)) return undefined;
  }
  if (planes.some((plane) => plane.every(isOutside))) return undefined;
  return planes.filter((plane) => plane.some(isOutside));
}

function isOutside(distance: number): boolean {
  return distance < 0;
}

function crossing(inside: Weights, outside: Weights, plane: Distances): Weights {
  const near = weigh(inside, plane);
  const t = near / (near - weigh(outside, plane));
  const mix = (i: number): number => inside[i] + t * (outside[i] - inside[i]);
  return [mix(0), mix(1), mix(2)];
}

// prettier-ignore
const unclipped: readonly Weights[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/** What is left of a triangle: a convex outline with the same winding. */
export function clipTriangle(planes: readonly Distances[]): readonly Weights[] {
  return planes.reduce(
    (outline, plane) =>
      outline.flatMap((point, i) => {
        const next = outline[(i + 1) % outline.length];
        const nextIsOutside = isOutside(weigh(next, plane));
        if (isOutside(weigh(point, plane))) return nextIsOutside ? [] : [crossing(next, point, plane)];
        return nextIsOutside ? [point, crossing(point, next, plane)] : [point];
      }),
    unclipped,
  );
}

/** The ends of what is left of a line, or none. */
export function clipLine(planes: readonly Distances[]): readonly Weights[] {
  let [start, end] = unclipped;
  for (const plane of planes) {
    const startIsOutside = isOutside(weigh(start, plane));
    const endIsOutside = isOutside(weigh(end, plane));
    if (startIsOutside && endIsOutside) return [];
    if (startIsOutside) start = crossing(end, start, plane);
    else if (endIsOutside) end = crossing(start, end, plane);
  }
  return [start, end];
}
