/**
 * The quantities that are linear in window space over a primitive, from which a fragment's inputs follow.
 *
 * Under perspective a vertex's weight is not linear in the window, but the weight divided by w is, and so is 1 / w.
 * Each is kept as a plane, and a pixel's weight is the quotient of the two. No vertex is divided by its own w, so this
 * also holds for a triangle that reaches behind the eye.
 */
import type { FragmentBatch } from './executor.js';

/** `dx * x + dy * y + origin`, at window coordinates. */
export interface Plane {
  readonly dx: number;
  readonly dy: number;
  readonly origin: number;
}

/** A vertex after the viewport transform but before the division by w, so that it may be behind the eye. */
export interface WindowVertex {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly w: number;
}

export interface Interpolation {
  readonly z: Plane;
  readonly inverseW: Plane;
  /** The weights of the second and third vertices, divided by w. */
  readonly i: Plane;
  readonly j: Plane;
  /** What turns those into the weights without perspective. */
  readonly linearI: number;
  readonly linearJ: number;
}

function combine(planes: readonly Plane[], factors: readonly number[]): Plane {
  const sum = (term: keyof Plane): number => planes.reduce((total, plane, i) => total + plane[term] * factors[i], 0);
  return { dx: sum('dx'), dy: sum('dy'), origin: sum('origin') };
}

function constant(origin: number): Plane {
  return { dx: 0, dy: 0, origin };
}

function fromWeights(weights: readonly Plane[], vertices: readonly WindowVertex[]): Interpolation {
  const depths = vertices.map(({ z }) => z);
  const [, i, j] = weights;
  const inverseW = combine(weights, [1, 1, 1]);
  return { z: combine(weights, depths), inverseW, i, j, linearI: vertices[1].w, linearJ: vertices[2].w };
}

/** Positive if the triangle turns from +x towards +y, and 0 if it is seen edge on. */
export function orientation([a, b, c]: readonly WindowVertex[]): number {
  return a.x * (b.y * c.w - c.y * b.w) + a.y * (b.w * c.x - c.w * b.x) + a.w * (b.x * c.y - c.x * b.y);
}

/** Each vertex's weight is a row of the inverse of the matrix whose columns are the vertices' (x, y, w). */
export function triangleInterpolation(vertices: readonly WindowVertex[]): Interpolation {
  const determinant = orientation(vertices);
  const weights = vertices.map((_, i): Plane => {
    const a = vertices[(i + 1) % 3];
    const b = vertices[(i + 2) % 3];
    return {
      dx: (a.y * b.w - b.y * a.w) / determinant,
      dy: (a.w * b.x - b.w * a.x) / determinant,
      origin: (a.x * b.y - b.x * a.y) / determinant,
    };
  });
  return fromWeights(weights, vertices);
}

/** A line is interpolated as a triangle whose third vertex is infinitely far off, at a right angle to it. */
export function lineInterpolation(a: WindowVertex, b: WindowVertex): Interpolation {
  const sideways = { x: a.y * b.w - b.y * a.w, y: b.x * a.w - a.x * b.w, z: 0, w: 0 };
  const triangle = triangleInterpolation([a, b, sideways]);
  return { ...triangle, inverseW: combine([triangle.inverseW, triangle.j], [1, -1]), j: constant(0) };
}

/** The weights are the sprite coordinate, which is (0, 0) at the corner nearest to the window's origin. */
export function pointInterpolation({ x, y, z, w }: WindowVertex, size: number): Interpolation {
  const slope = 1 / (size * w);
  return {
    z: constant(z / w),
    inverseW: constant(1 / w),
    i: { dx: slope, dy: 0, origin: (size / 2 - x / w) * slope },
    j: { dx: 0, dy: slope, origin: (size / 2 - y / w) * slope },
    linearI: w,
    linearJ: w,
  };
}

/** Fills in each lane's depth, 1 / w and weights from its pixel. */
export function interpolate(batch: FragmentBatch, { z, inverseW, i, j, linearI, linearJ }: Interpolation): void {
  for (let lane = 0; lane < batch.count; lane++) {
    const x = batch.x[lane] + 0.5;
    const y = batch.y[lane] + 0.5;
    const q = inverseW.dx * x + inverseW.dy * y + inverseW.origin;
    const weightI = i.dx * x + i.dy * y + i.origin;
    const weightJ = j.dx * x + j.dy * y + j.origin;
    batch.z[lane] = z.dx * x + z.dy * y + z.origin;
    batch.inverseW[lane] = q;
    batch.perspectiveI[lane] = weightI / q;
    batch.perspectiveJ[lane] = weightJ / q;
    batch.linearI[lane] = weightI * linearI;
    batch.linearJ[lane] = weightJ * linearJ;
  }
}
