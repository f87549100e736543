/**
 * The tessellation primitive generator. Winding is OpenGL's: as seen with u to the right and v up.
 *
 * Each level divides an edge into a row of points, and `stitch` fills the strip between two rows with triangles. A
 * triangular patch is a series of rings, each with two segments a side fewer than the inner ring around it. A quad is a
 * grid, with a strip from each of its sides to the patch's edge.
 */
import { clamp } from '../texture/texel.js';
import type { PrimitiveList } from './assemble.js';

export interface TessellationMode {
  readonly domain: 'triangles' | 'quads' | 'isolines';
  readonly spacing: 'equal' | 'fractional_even' | 'fractional_odd';
  readonly clockwise: boolean;
  readonly pointMode: boolean;
}

export type TessPoint = readonly [u: number, v: number];

export interface Tessellation {
  readonly points: readonly TessPoint[];
  readonly primitives: PrimitiveList;
}

type Spacing = TessellationMode['spacing'];

const maxLevel = 64;
/** What an inner level of 1 counts as when another level is greater. */
const justOverOne = 1 + 2 ** -16;
const outerLevelCounts = { triangles: 3, quads: 4, isolines: 2 } as const;

/** The places, from 0 to 1, at which a level divides an edge. They are symmetric about its middle. */
function divide(level: number, spacing: Spacing): number[] {
  const [least, most] = [spacing === 'fractional_even' ? 2 : 1, maxLevel - (spacing === 'fractional_odd' ? 1 : 0)];
  const clamped = clamp(level || 0, least, most);
  const count = spacing === 'equal' ? Math.ceil(clamped) : least + 2 * Math.ceil((clamped - least) / 2);
  const length = 1 / (spacing === 'equal' ? count : clamped);
  // The two shorter segments of fractional spacing are those nearest to the middle.
  const middle = count % 2 ? 0.5 - length / 2 : 0.5;
  const firstHalf = (i: number): number => (i === count >> 1 ? middle : i * length);
  return Array.from({ length: count + 1 }, (_, i) => (i <= count >> 1 ? firstHalf(i) : 1 - firstHalf(count - i)));
}

function divideInner(level: number, spacing: Spacing): number[] {
  return divide(Math.max(level || 0, justOverOne), spacing);
}

function between([u0, v0]: TessPoint, [u1, v1]: TessPoint, t: number): TessPoint {
  return [u0 * (1 - t) + u1 * t, v0 * (1 - t) + v1 * t];
}

/** A row of points, with how far along the patch's edge each one is. */
type Row = readonly { readonly point: TessPoint; readonly along: number }[];

class Mesh {
  readonly points: TessPoint[] = [];
  readonly indices: number[] = [];
  private readonly known = new Map<string, number>();

  constructor(private readonly clockwise: boolean) {}

  add(...corners: TessPoint[]): void {
    for (const point of corners) {
      const key = point.map((coordinate) => Math.round(coordinate * 1e9)).join();
      const index = this.known.get(key) ?? this.points.push(point) - 1;
      this.known.set(key, index);
      this.indices.push(index);
    }
  }

  triangle(a: TessPoint, b: TessPoint, c: TessPoint): void {
    const isClockwise = (b[0] - a[0]) * (c[1] - a[1]) < (c[0] - a[0]) * (b[1] - a[1]);
    if (isClockwise === this.clockwise) this.add(a, b, c);
    else this.add(a, c, b);
  }

  /** Fills the space between two rows that run the same way. */
  stitch(outer: Row, inner: Row): void {
    const nextMiddle = (row: Row, i: number): number =>
      i + 1 < row.length ? row[i].along + row[i + 1].along : Infinity;
    for (let i = 0, j = 0; i + j < outer.length + inner.length - 2;) {
      const [a, b] = [outer[i].point, inner[j].point];
      this.triangle(a, b, nextMiddle(outer, i) <= nextMiddle(inner, j) ? outer[++i].point : inner[++j].point);
    }
  }
}

function edge(from: TessPoint, to: TessPoint, places: readonly number[]): Row {
  const [first, last] = [places[0], places[places.length - 1]];
  return places.map((along) => ({
    along,
    point: between(from, to, last > first ? (along - first) / (last - first) : 0),
  }));
}

/** The corners of a triangle within the patch. Edge `i` runs from corner `i` to the next, and has outer level `i`. */
function insetTriangle(inset: number): TessPoint[] {
  const near = (2 * inset) / 3;
  return [
    [near, 1 - 2 * near],
    [near, near],
    [1 - 2 * near, near],
  ];
}

function tessellateTriangle(mesh: Mesh, outer: readonly number[][], inner: readonly number[]): void {
  const ring = (places: (side: number) => readonly number[]): Row[] => {
    const corners = insetTriangle(places(0)[0]);
    return corners.map((corner, side) => edge(corner, corners[(side + 1) % 3], places(side)));
  };
  let previous = ring((side) => outer[side]);
  for (let places = inner.slice(1, -1); places.length > 0; places = places.slice(1, -1)) {
    const current = ring(() => places);
    previous.forEach((row, side) => mesh.stitch(row, current[side]));
    previous = current;
  }
  if (previous[0].length === 2) mesh.triangle(previous[0][0].point, previous[1][0].point, previous[2][0].point);
}

function tessellateQuad(mesh: Mesh, outer: readonly number[][], inner: readonly number[][]): void {
  const column = (u: number, places: readonly number[]): Row => places.map((v) => ({ along: v, point: [u, v] }));
  const row = (v: number, places: readonly number[]): Row => places.map((u) => ({ along: u, point: [u, v] }));
  const [us, vs] = inner.map((places) => places.slice(1, -1));
  if (us.length === 0) {
    mesh.stitch(row(0, outer[1]), row(1, outer[3]));
    return;
  }
  mesh.stitch(column(0, outer[0]), column(us[0], vs));
  mesh.stitch(row(0, outer[1]), row(vs[0], us));
  mesh.stitch(column(1, outer[2]), column(us[us.length - 1], vs));
  mesh.stitch(row(1, outer[3]), row(vs[vs.length - 1], us));
  for (let i = 1; i < vs.length; i++) mesh.stitch(row(vs[i - 1], us), row(vs[i], us));
}

/** A patch with an outer level that is not positive is discarded. */
export function tessellate(mode: TessellationMode, outer: readonly number[], inner: readonly number[]): Tessellation {
  const { domain, spacing } = mode;
  const mesh = new Mesh(mode.clockwise);
  const outerLevels = outer.slice(0, outerLevelCounts[domain]);
  const innerLevels = inner.slice(0, outerLevels.length - 2);
  if (outerLevels.every((level) => level > 0)) {
    const edges = outerLevels.map((level) => divide(level, spacing));
    const isWhole = [...outerLevels, ...innerLevels].every((level) => divide(level, spacing).length === 2);
    const interior = innerLevels.map((level) => (isWhole ? [0, 1] : divideInner(level, spacing)));
    if (domain === 'triangles') tessellateTriangle(mesh, edges, interior[0]);
    else if (domain === 'quads') tessellateQuad(mesh, edges, interior);
    else tessellateIsolines(mesh, divide(outer[0], 'equal').slice(0, -1), edges[1]);
  }
  const { points, indices } = mesh;
  if (mode.pointMode) return { points, primitives: { size: 1, indices: points.map((_, i) => i) } };
  return { points, primitives: { size: domain === 'isolines' ? 2 : 3, indices } };
}

function tessellateIsolines(mesh: Mesh, vs: readonly number[], us: readonly number[]): void {
  for (const v of vs) for (let i = 1; i < us.length; i++) mesh.add([us[i - 1], v], [us[i], v]);
}

/** So that 1 - x is exact in a 32-bit float, as the rules of invariance demand. */
export function toFixedPoint(coordinate: number): number {
  return Math.round(coordinate * 2 ** 23) / 2 ** 23;
}
