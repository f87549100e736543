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
  /** Bit `4 * sample + lane` of `mask` is set if that sample is covered in that lane of the quad at (x, y). */
  addQuad(x: number, y: number, mask: number, fullyCoveredLanes: number): void;
}

/** Vertices snap to this many steps a pixel, so that what follows is exact in doubles. */
const subpixels = 256;

const snap = ({ x, y }: Point): Point => ({ x: Math.round(x * subpixels), y: Math.round(y * subpixels) });

/** The first pixel whose corner is at or after a snapped coordinate. */
function firstPixel(coordinate: number): number {
  return Math.ceil(coordinate / subpixels);
}

/**
 * Finds the quads of a convex outline of either winding. A sample on a left edge is inside, and so is one on a
 * horizontal edge at the least y; so outlines that share an edge cover each sample on it once.
 */
export function coverOutline(outline: readonly Point[], samples: readonly Point[], bounds: Bounds, sink: QuadSink) {
  const points = outline.map(snap);
  const ys = points.map(({ y }) => y);
  const top = Math.max(firstPixel(Math.min(...ys)) - 1, bounds.top);
  const bottom = Math.min(firstPixel(Math.max(...ys)), bounds.bottom);
  // The first covered pixel and the one after the last, for each sample in each of a quad's two rows.
  const spans = new Int32Array(4 * samples.length);

  for (let y = top & ~1; y < bottom; y += 2) {
    let start = bounds.right;
    let end = bounds.left;
    spans.fill(0);
    for (let at = 0; at < spans.length; at += 2) {
      const row = y + ((at >> 1) & 1);
      if (row >= top && row < bottom) findSpan(points, row, samples[at >> 2], bounds, spans, at);
      if (spans[at] >= spans[at + 1]) continue;
      start = Math.min(start, spans[at]);
      end = Math.max(end, spans[at + 1]);
    }
    for (let x = start & ~1; x < end; x += 2) {
      let mask = 0;
      for (let at = 0; at < spans.length; at += 2) mask |= pairMask(x, spans[at], spans[at + 1]) << at;
      if (mask) sink.addQuad(x, y, mask, 0);
    }
  }
}

/** Covers all samples of the pixels that share some area with a convex outline, or only of those that lie within it. */
export function coverConservatively(
  outline: readonly Point[],
  mode: 'overestimate' | 'underestimate',
  sampleCount: number,
  bounds: Bounds,
  sink: QuadSink,
): void {
  const points = outline.map(snap);
  const edges = points
    .map((a, i) => [a, points[(i + 1) % points.length]])
    .filter(([a, b]) => a.x !== b.x || a.y !== b.y);
  const winding = Math.sign(edges.reduce((area, [a, b]) => area + a.x * b.y - a.y * b.x, 0));
  if (winding === 0) return;
  /** Whether a pixel's innermost corner (1), or its outermost (-1), is inside each edge. */
  const isInside = (x: number, y: number, corner: 1 | -1): boolean =>
    edges.every(([a, b]) => {
      const [dx, dy] = [b.x - a.x, b.y - a.y];
      const centre = winding * (dx * ((y + 0.5) * subpixels - a.y) - dy * ((x + 0.5) * subpixels - a.x));
      const reach = ((Math.abs(dx) + Math.abs(dy)) * subpixels) / 2;
      return corner === 1 ? centre > -reach : centre >= reach;
    });
  const [xs, ys] = [points.map(({ x }) => x / subpixels), points.map(({ y }) => y / subpixels)];
  const left = Math.max(Math.floor(Math.min(...xs)), bounds.left);
  const top = Math.max(Math.floor(Math.min(...ys)), bounds.top);
  const right = Math.min(Math.max(...xs), bounds.right);
  const bottom = Math.min(Math.max(...ys), bounds.bottom);
  const allSamples = 0x11111111 >>> (32 - 4 * sampleCount);

  for (let quadY = top & ~1; quadY < bottom; quadY += 2) {
    for (let quadX = left & ~1; quadX < right; quadX += 2) {
      let touched = 0;
      let whole = 0;
      for (let lane = 0; lane < 4; lane++) {
        const [x, y] = [quadX + (lane & 1), quadY + (lane >> 1)];
        if (x < left || x >= right || y < top || y >= bottom) continue;
        touched |= +isInside(x, y, 1) << lane;
        whole |= +isInside(x, y, -1) << lane;
      }
      const lanes = mode === 'overestimate' ? touched : whole;
      if (lanes) sink.addQuad(quadX, quadY, lanes * allSamples, whole);
    }
  }
}

function pairMask(x: number, start: number, end: number): number {
  return (x >= start && x < end ? 1 : 0) | (x + 1 >= start && x + 1 < end ? 2 : 0);
}

function findSpan(
  points: readonly Point[],
  row: number,
  sample: Point,
  bounds: Bounds,
  spans: Int32Array,
  at: number,
): void {
  const y = (row + sample.y) * subpixels;
  let start = Infinity;
  let end = -Infinity;
  for (let i = 0; i < points.length; i++) {
    const a = points[i];
    const b = points[i + 1 === points.length ? 0 : i + 1];
    if (a.y <= y === b.y <= y) continue;
    // One division of exact integers gives the same crossing whichever way the edge runs.
    const pixel = firstPixel((a.x * (b.y - y) + b.x * (y - a.y)) / (b.y - a.y) - sample.x * subpixels);
    start = Math.min(start, pixel);
    end = Math.max(end, pixel);
  }
  spans[at] = Math.max(start, bounds.left);
  spans[at + 1] = Math.min(end, bounds.right);
}

/**
 * With one sample, a line is `width` pixels thick along its minor axis, and so covers that many in each column, or each
 * row, that it crosses. With more it is a rectangle.
 */
export function lineOutline(a: Point, b: Point, width: number, isRectangle: boolean): Point[] {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const xMajor = Math.abs(dx) >= Math.abs(dy);
  const length = Math.hypot(dx, dy);
  const across = isRectangle ? { x: -dy / length, y: dx / length } : { x: xMajor ? 0 : 1, y: xMajor ? 1 : 0 };
  const shifted = ({ x, y }: Point, by: number): Point => ({ x: x + by * across.x, y: y + by * across.y });
  const half = (isRectangle ? width : Math.max(Math.round(width), 1)) / 2;
  return [shifted(a, -half), shifted(b, -half), shifted(b, half), shifted(a, half)];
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
