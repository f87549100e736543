/** Which pixels a convex outline covers. */

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Pixels from `left` and `top` up to, but without, `right` and `bottom`. */
export interface Bounds {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export interface QuadSink {
  /** Bit `n` of `mask` is set if lane `n` of the quad at (x, y) is covered. */
  addQuad(x: number, y: number, mask: number): void;
}

/** Vertices snap to this many steps a pixel, so that what follows is exact in doubles. */
const subpixels = 256;

/** The first pixel whose centre is at or after a snapped coordinate. */
function firstPixel(coordinate: number): number {
  return Math.ceil((coordinate - subpixels / 2) / subpixels);
}

/**
 * Finds the quads of a convex outline of either winding. A pixel centre on a left edge is inside, and so is one on a
 * horizontal edge at the least y; so outlines that share an edge cover each pixel on it once.
 */
export function coverOutline(outline: readonly Point[], bounds: Bounds, sink: QuadSink): void {
  const points = outline.map(({ x, y }) => ({ x: Math.round(x * subpixels), y: Math.round(y * subpixels) }));
  const ys = points.map(({ y }) => y);
  const top = Math.max(firstPixel(Math.min(...ys)), bounds.top);
  const bottom = Math.min(firstPixel(Math.max(...ys)), bounds.bottom);
  // The first covered pixel and the one after the last, in each of a quad's two rows.
  const spans = new Int32Array(4);

  for (let y = top & ~1; y < bottom; y += 2) {
    spans.fill(0);
    if (y >= top) findSpan(points, y, bounds, spans, 0);
    if (y + 1 < bottom) findSpan(points, y + 1, bounds, spans, 2);
    const start0 = spans[0];
    const end0 = spans[1];
    const start1 = spans[2];
    const end1 = spans[3];
    const start = Math.min(start0 < end0 ? start0 : start1, start1 < end1 ? start1 : start0);
    for (let x = start & ~1; x < end0 || x < end1; x += 2) {
      const mask = pairMask(x, start0, end0) | (pairMask(x, start1, end1) << 2);
      if (mask) sink.addQuad(x, y, mask);
    }
  }
}

function pairMask(x: number, start: number, end: number): number {
  return (x >= start && x < end ? 1 : 0) | (x + 1 >= start && x + 1 < end ? 2 : 0);
}

function findSpan(points: readonly Point[], row: number, bounds: Bounds, spans: Int32Array, at: number): void {
  const y = row * subpixels + subpixels / 2;
  let start = Infinity;
  let end = -Infinity;
  for (let i = 0; i < points.length; i++) {
    const a = points[i];
    const b = points[i + 1 === points.length ? 0 : i + 1];
    if (a.y <= y === b.y <= y) continue;
    // One division of exact integers gives the same crossing whichever way the edge runs.
    const pixel = firstPixel((a.x * (b.y - y) + b.x * (y - a.y)) / (b.y - a.y));
    start = Math.min(start, pixel);
    end = Math.max(end, pixel);
  }
  spans[at] = Math.max(start, bounds.left);
  spans[at + 1] = Math.min(end, bounds.right);
}

/** A line one pixel thick along its minor axis, which covers one pixel in each column, or each row, that it crosses. */
export function lineOutline(a: Point, b: Point): Point[] {
  const xMajor = Math.abs(b.x - a.x) >= Math.abs(b.y - a.y);
  const shifted = ({ x, y }: Point, by: number): Point => (xMajor ? { x, y: y + by } : { x: x + by, y });
  return [shifted(a, -0.5), shifted(b, -0.5), shifted(b, 0.5), shifted(a, 0.5)];
}

export function squareOutline({ x, y }: Point, size: number): Point[] {
  const half = size / 2;
  return [
    { x: x - half, y: y - half },
    { x: x + half, y: y - half },
    { x: x + half, y: y + half },
    { x: x - half, y: y + half },
  ];
}
