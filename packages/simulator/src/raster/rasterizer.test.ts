import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { DrawCall } from '../device.js';
import { assemble } from './assemble.js';
import { Vertices } from './executor.js';
import { drawPrimitives } from './rasterizer.js';

const size = 8;

/** The covered fragments of a draw of clip-space positions. */
function rasterize(topology: DrawCall['topology'], positions: number[][], raster = {}) {
  const vertices = new Vertices(positions.length, 0);
  positions.forEach(([x, y, z = 0, w = 1], i) => vertices.floats.set([x, y, z, w], i * vertices.stride));
  const outputs = { attributeCount: 0, clipDistances: 0, cullDistances: 0, writesPointSize: false };
  const viewport = { x: 0, y: 0, width: size, height: size };
  const fragments = [];
  const call = {
    topology,
    first: 0,
    count: positions.length,
    instanceCount: 1,
    framebuffer: { width: size, height: size, colors: [] },
    raster: { viewport, nearZ: -1, frontFace: 'clockwise', cull: 'none', provokingVertex: 'first', ...raster },
  };
  const shade = (batch) => {
    for (let lane = 0; lane < batch.count; lane++) {
      const [x, y, i, linearI] = [batch.x, batch.y, batch.perspectiveI, batch.linearI].map((values) => values[lane]);
      if (batch.coverage[lane]) fragments.push({ x, y, i, linearI, front: batch.frontFacing });
    }
  };
  const fragment = { capacity: 8, colorTargets: 0, earlyFragmentTests: false, shade };
  drawPrimitives(call, { outputs, shade: () => vertices }, fragment);
  return fragments;
}

test('a fan about any point covers each pixel exactly once', () => {
  const coordinate = fc.integer({ min: -15, max: 15 }).map((sixteenths) => sixteenths / 16);
  fc.assert(
    fc.property(coordinate, coordinate, (x, y) => {
      // prettier-ignore
      const fragments = rasterize('triangle-fan', [[x, y], [-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]);
      expect(fragments).toHaveLength(size * size);
      expect(new Set(fragments.map((pixel) => pixel.y * size + pixel.x)).size).toBe(size * size);
    }),
    { seed: 1 },
  );
});

test('weights are corrected for perspective, and linear weights are not', () => {
  // prettier-ignore
  const pixel = rasterize('triangles', [[-1, -1], [3, -3, 0, 3], [-1, 100]]).find(({ x, y }) => x === 3 && y === 0);
  expect(pixel.linearI).toBeCloseTo(3.5 / 8);
  expect(pixel.i).toBeCloseTo(3.5 / 3 / (3.5 / 3 + 4.5));
});

test('the near plane is where the state says', () => {
  // prettier-ignore
  const ramp = [[-1, -1, -1], [1, -1, 1], [-1, 1, -1], [1, 1, 1]];
  expect(rasterize('triangle-strip', ramp)).toHaveLength(64);
  expect(Math.min(...rasterize('triangle-strip', ramp, { nearZ: 0 }).map(({ x }) => x))).toBe(4);
});

test('a strip keeps one winding, and is culled by it', () => {
  // prettier-ignore
  const strip = [[-1, -1], [1, -1], [-1, 1], [1, 1]];
  expect(rasterize('triangle-strip', strip, { cull: 'back' }).filter(({ front }) => front)).toHaveLength(64);
  expect(rasterize('triangle-strip', strip, { cull: 'front' })).toEqual([]);
});

test('a line has one pixel in each column, and a vertex that is not a number draws nothing', () => {
  // prettier-ignore
  expect(rasterize('lines', [[-3, -0.9], [3, 0.9]]).map(({ x }) => x).sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  // prettier-ignore
  expect(rasterize('triangles', [[NaN, 0], [1, -1], [1, 1]])).toEqual([]);
});

test('the provoking vertex comes first or last in each primitive', () => {
  expect(assemble('triangle-strip', 4, 'last').indices).toEqual([0, 1, 2, 2, 1, 3]);
  expect(assemble('triangle-strip', 4, 'first').indices).toEqual([0, 1, 2, 1, 3, 2]);
  expect(assemble('triangle-fan', 4, 'first').indices).toEqual([1, 2, 0, 2, 3, 0]);
  expect(assemble('triangle-strip-adjacency', 8, 'last').indices).toEqual([0, 1, 2, 6, 4, 3, 4, 0, 2, 5, 6, 7]);
});
