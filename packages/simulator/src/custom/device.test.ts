import { compile } from '@tepui/compiler';
import { describe, expect, it } from 'vitest';
import { createDevice, createImage, createView, defaultSampler, drawCall } from '../index.js';

const bits = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];
const float = (word) => new Float32Array(Uint32Array.of(word).buffer)[0];

/** The callbacks here ignore the code, so any program with the right stages will do. */
const programOf = (sources) =>
  compile({
    target: 'nir',
    sources: Object.entries(sources).map(([name, text]) => ({ name, text: `#version 450\n${text}` })),
  });

/** One triangle over 4x2 pixels, with a varying that runs from 0 to 1 across them. Returns each pixel's red. */
function draw(fragment, descriptors = []) {
  const vertex = () => (invocation) => {
    const id = invocation.read('vertex_id', 0);
    const [x, y] = [id === 1 ? 3 : -1, id === 2 ? 3 : -1];
    [x, y, 0, 1].forEach((value, i) => invocation.write('position', i, bits(value)));
    invocation.write(0, 0, bits((x + 1) / 2));
  };
  const color = createImage({ format: 'r32float', width: 4, height: 2 });
  createDevice({ name: 'test', vertex, fragment: (_, resources) => (invocation) => fragment(invocation, resources) })
    .load(programOf({ 'a.vert': 'void main() {}', 'a.frag': 'void main() {}' }))
    .draw(drawCall({ framebuffer: { width: 4, height: 2, colors: [color] }, count: 3, descriptors }));
  return [...new Float32Array(color.levels[0].buffer)];
}

describe('createDevice', () => {
  it('interpolates, and discards', () => {
    const reds = draw((invocation) => {
      invocation.write(0, 0, invocation.read(0, 0));
      if (float(invocation.read('frag_coord', 1)) > 1) invocation.discard();
    });
    expect(reds).toEqual([0.125, 0.375, 0.625, 0.875, 0, 0, 0, 0]);
  });

  it('takes derivatives after a detour by some lanes, with the help of discarded ones', () => {
    const reds = draw(function* (invocation) {
      if (invocation.lane === 1) yield* invocation.derivatives(1, [100]);
      if (invocation.lane === 3) invocation.discard();
      const { ddx } = yield* invocation.derivatives(2, [float(invocation.read(0, 0))]);
      const { ddy } = yield* invocation.derivatives(3, [float(invocation.read('frag_coord', 1))]);
      invocation.write(0, 0, bits(ddx[0] + ddy[0]));
    });
    expect(reds).toEqual([1.25, 1.25, 1.25, 1.25, 1.25, 0, 1.25, 0]);
  });

  it('samples the level that the derivatives ask for, and fetches', () => {
    const image = createImage({ format: 'r32float', width: 8, height: 8 }, 4);
    image.levels.forEach((level, i) => new Float32Array(level.buffer).fill(10 + i));
    const name = { set: 0, binding: 1, index: 0 };
    const descriptors = [{ ...name, view: createView(image), sampler: defaultSampler }];
    const sampled = draw(function* (invocation, resources) {
      const coordinate = [float(invocation.read(0, 0)), 0];
      const derivatives = yield* invocation.derivatives(0, coordinate);
      invocation.write(0, 0, resources.sample(name, coordinate, { derivatives })[0]);
    }, descriptors);
    expect(sampled).toEqual(Array(8).fill(11));
    const fetch = (invocation, resources) => invocation.write(0, 0, resources.fetch(name, [1, 1], 2)[0]);
    expect(draw(fetch, descriptors)).toEqual(Array(8).fill(12));
  });

  it('says what it lacks', () => {
    expect(() => draw((invocation) => invocation.read('sample_id', 0))).toThrow("stage has no input 'sample_id'");
  });

  it('runs workgroups, with barriers and shared memory', () => {
    const name = { set: 0, binding: 0, index: 0 };
    const compute = (_, resources) =>
      function* (invocation) {
        const id = invocation.read('global_invocation_id', 0);
        invocation.shared[invocation.lane] += id;
        yield 0;
        resources.words(name)[id] = invocation.shared[2 - invocation.lane];
      };
    const result = new Int32Array(6);
    createDevice({ name: 'test', compute })
      .load(programOf({ 'a.comp': 'layout(local_size_x = 3) in; void main() {}' }))
      .dispatch({ workgroups: [2, 1, 1], descriptors: [{ ...name, buffer: new Uint8Array(result.buffer) }] });
    expect([...result]).toEqual([2, 1, 0, 5, 4, 3]);
  });
});
