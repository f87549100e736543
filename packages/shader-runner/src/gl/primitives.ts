/** OpenGL's drawing modes as a device's topologies. */
import type { Topology } from '@tepui/simulator';

export interface DrawingMode {
  readonly topology: Topology;
  /** For a mode that devices lack: the vertices that draw it, with OpenGL's provoking vertex last in each triangle. */
  readonly order?: (count: number) => number[];
  readonly quads?: boolean;
}

function repeat(times: number, step: number, pattern: readonly number[]): number[] {
  return Array.from({ length: Math.floor(times) }, (_, i) => pattern.map((vertex) => vertex + i * step)).flat();
}

export const drawingModes = {
  GL_POINTS: { topology: 'points' },
  GL_LINES: { topology: 'lines' },
  GL_LINE_STRIP: { topology: 'line-strip' },
  GL_LINE_LOOP: { topology: 'line-strip', order: (count) => [...repeat(count, 1, [0]), 0] },
  GL_TRIANGLES: { topology: 'triangles' },
  GL_TRIANGLE_STRIP: { topology: 'triangle-strip' },
  GL_TRIANGLE_FAN: { topology: 'triangle-fan' },
  GL_QUADS: { topology: 'triangles', quads: true, order: (count) => repeat(count / 4, 4, [0, 1, 3, 1, 2, 3]) },
  GL_QUAD_STRIP: { topology: 'triangles', quads: true, order: (count) => repeat(count / 2 - 1, 2, [0, 1, 3, 2, 0, 3]) },
  GL_POLYGON: {
    topology: 'triangles',
    order: (count) => repeat(count - 2, 1, [1]).flatMap((vertex) => [vertex, vertex + 1, 0]),
  },
  GL_LINES_ADJACENCY: { topology: 'lines-adjacency' },
  GL_LINE_STRIP_ADJACENCY: { topology: 'line-strip-adjacency' },
  GL_TRIANGLES_ADJACENCY: { topology: 'triangles-adjacency' },
  GL_TRIANGLE_STRIP_ADJACENCY: { topology: 'triangle-strip-adjacency' },
  GL_PATCHES: { topology: 'patches' },
} as const satisfies Record<string, DrawingMode>;
