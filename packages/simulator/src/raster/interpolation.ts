/**
 * The quantities that are linear in window space over a primitive, from which a fragment's inputs follow.
 *
 * Under perspective a vertex's weight is not linear in the window, but the weight divided by w is, and so is 1 / w.
 * Each is kept as a plane, and a pixel's weight is the quotient of the two. No vertex is divided by its own w, so this
 * also holds for a triangle that reaches behind the eye.
 */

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

/**
 * For an edge or a corner of a triangle that is drawn alone. `corners` says which of the triangle's vertices it has,
 * and the weights are still those of the triangle.
 */
export function partInterpolation(triangle: readonly WindowVertex[], corners: readonly number[]): Interpolation {
  const [a, b] = corners.map((corner) => triangle[corner]);
  const line = corners.length === 2 ? lineInterpolation(a, b) : undefined;
  const own = line ? [combine([line.inverseW, line.i], [1, -1]), line.i] : [constant(1 / a.w)];
  const weights = triangle.map((_, corner) => (corners.includes(corner) ? own[corners.indexOf(corner)] : constant(0)));
  return fromWeights(weights, triangle);
}

export function valueAt({ dx, dy, origin }: Plane, x: number, y: number): number {
  return dx * x + dy * y + origin;
}
