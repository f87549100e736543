/** The state of a draw that no Amber test can set. */
import { compile } from '@tepui/compiler';
import { describe, expect, test } from 'vitest';
import { drawCall } from '../draw-call.js';
import { createNirDevice } from '../nir/device.js';
import { createRdna3Device } from '../rdna3/device.js';
import { createImage } from '../resources.js';

const vertex =
  'void main() { gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 2 * (gl_VertexIndex & 2) - 1, 0.5, 1); }';

describe.each([createNirDevice(), createRdna3Device()])('on $name', (device) => {
  /** The samples of two pixels of one float, after a triangle over both. */
  function draw(statement, samples, state = {}, depth = undefined) {
    const color = createImage({ format: 'r32float', width: 2, samples });
    const framebuffer = { width: 2, height: 1, colors: [color], depth };
    const call = drawCall({ framebuffer, count: 3, color: { targets: [] }, ...state });
    const sources = [
      { name: 'a.vert', text: `#version 450\n${vertex}` },
      { name: 'a.frag', text: `#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { ${statement}; }` },
    ];
    device.load(compile({ sources, api: 'vulkan', validate: true, ...device.compileOptions(call) })).draw(call);
    return [...new Float32Array(color.levels[0].buffer)];
  }

  test('alpha covers its share of the samples, even if the target has no alpha', () => {
    const multisample = { alphaToCoverage: true };
    expect(draw('color = vec4(7, 0, 0, gl_FragCoord.x / 2)', 4, { multisample })).toEqual([7, 0, 0, 0, 7, 7, 7, 0]);
  });

  test("the pipeline's sample mask comes before the shader", () => {
    const multisample = { sampleMask: 0b1010 };
    expect(draw('color = vec4(gl_SampleMaskIn[0])', 4, { multisample }).slice(4)).toEqual([0, 10, 0, 10]);
  });

  test('the pipeline can ask for sample shading', () => {
    const statement = 'color = vec4(gl_FragCoord.x + 10 * gl_SampleMaskIn[0])';
    expect(draw(statement, 2)).toEqual([30.5, 30.5, 31.5, 31.5]);
    expect(draw(statement, 2, { multisample: { sampleShading: true } })).toEqual([10.75, 20.25, 11.75, 21.25]);
  });

  test('eight samples have the positions that the compiler assumes', () => {
    const statement = 'color = vec4(16 * gl_SamplePosition.y)';
    expect(draw(statement, 8).slice(8)).toEqual([5, 11, 9, 3, 13, 7, 15, 1]);
  });

  test('a float target is blended with the constants, and nothing is clamped', () => {
    const equation = { op: 'add', source: 'one-minus-constant-alpha', destination: 'zero' };
    const color = { targets: [{ blend: { color: equation, alpha: equation } }], blendConstants: [0, 0, 0, 3] };
    expect(draw('color = vec4(5)', 1, { color })).toEqual([-10, -10]);
  });

  test('the scissor and the depth bounds each keep a pixel', () => {
    expect(draw('color = vec4(1)', 1, { raster: { scissor: { x: 1, y: 0, width: 5, height: 5 } } })).toEqual([0, 1]);
    const depth = createImage({ format: 'depth32float', width: 2 });
    new Float32Array(depth.levels[0].buffer).set([0.25, 0.75]);
    expect(draw('color = vec4(1)', 1, { raster: { depthBounds: { min: 0.1, max: 0.3 } } }, depth)).toEqual([1, 0]);
  });

  test('a depth equals itself after it was rounded to 16 bits', () => {
    const depth = createImage({ format: 'depth16unorm', width: 2 });
    const under = (compare) => draw('color = vec4(1)', 1, { raster: { depthTest: { compare, write: true } } }, depth);
    expect([under('always'), under('equal'), under('less')].flat()).toEqual([1, 1, 1, 1, 0, 0]);
  });
});
