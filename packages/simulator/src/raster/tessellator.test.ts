import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tessellate, type TessellationMode } from './tessellator.js';

const mode = (changes: Partial<TessellationMode>): TessellationMode => ({
  domain: 'quads',
  spacing: 'equal',
  clockwise: false,
  pointMode: false,
  ...changes,
});

test('triangles cover the domain exactly, all with the winding that was asked for', () => {
  const level = fc.integer({ min: 2, max: 36 }).map((quarters) => quarters / 4);
  const levels = fc.array(level, { minLength: 6, maxLength: 6 });
  const domain = fc.constantFrom('triangles', 'quads');
  const spacing = fc.constantFrom('equal', 'fractional_even', 'fractional_odd');
  fc.assert(
    fc.property(fc.record({ domain, spacing, clockwise: fc.boolean() }), levels, (changes, all) => {
      const { points, primitives } = tessellate(mode(changes), all.slice(0, 4), all.slice(4));
      let area = 0;
      for (let i = 0; i < primitives.indices.length; i += 3) {
        const [a, b, c] = primitives.indices.slice(i, i + 3).map((index) => points[index]);
        area += ((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2;
      }
      expect(area).toBeCloseTo((changes.domain === 'quads' ? 1 : 0.5) * (changes.clockwise ? -1 : 1), 9);
    }),
    { seed: 1 },
  );
});

test.each([
  ['triangles', [1, 1, 1], [1], 3],
  ['triangles', [2, 1, 1], [1], 5],
  ['triangles', [4, 4, 4], [4], 19],
  ['quads', [1, 1, 1, 1], [1, 1], 4],
  ['quads', [2, 3, 2, 3], [3, 2], 12],
  ['isolines', [3, 4], [], 15],
  ['quads', [1, 0, 1, 1], [4, 4], 0],
  ['quads', [1, NaN, 1, 1], [4, 4], 0],
] as const)('%s with the levels %j and %j have %i points', (domain, outer, inner, count) => {
  expect(tessellate(mode({ domain, pointMode: true }), outer, inner).primitives.indices).toHaveLength(count);
});

test('fractional spacing makes two short segments', () => {
  const { points } = tessellate(mode({ domain: 'isolines', spacing: 'fractional_even' }), [1, 2.5], []);
  expect(points.map(([u]) => u)).toEqual([0, 0.4, 0.5, 0.6, 1]);
});
