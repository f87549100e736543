/** What passes from a vertex shader to a fragment shader, and from that to the blender. */
import { compile } from '@tepui/compiler';
import { describe, expect, test } from 'vitest';
import { createNirDevice } from '../nir/device.js';
import { createImage } from '../resources.js';
import { createRdna3Device } from './device.js';
import { compileAndRun, draw, triangleCall } from './test-support/calls.js';

/** Triangle N covers pixel N of two. */
const trianglePerPixel = (statements = '') => `#extension GL_ARB_shader_viewport_layer_array : require
  layout(location = 0) out vec4 carried;
  void main() {
    int triangle = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
    gl_Position = vec4(triangle - (corner == 1 ? 0 : 1), corner == 2 ? 9 : -1, 0, 1);
    carried = vec4(triangle);
    ${statements}
  }`;

describe.each([createNirDevice(), createRdna3Device()])('on $name, a fragment shader', (device) => {
  const read = (expression, statements) =>
    draw(`void main() { colour = vec4(${expression}, carried.x, 1); }`, {
      device,
      vertex: trianglePerPixel(statements),
      count: 6,
    });

  test('is told its primitive', () => {
    expect(read('gl_PrimitiveID, 7')).toEqual([0, 7, 0, 1, 1, 7, 1, 1]);
  });

  test.each([
    ['both', 'gl_Layer = 2 + triangle; gl_ViewportIndex = 5 + triangle;', [2, 5, 0, 1, 3, 6, 1, 1]],
    ['the layer', 'gl_Layer = 2 + triangle;', [2, 0, 0, 1, 3, 0, 1, 1]],
    ['the viewport', 'gl_ViewportIndex = 5 + triangle;', [0, 5, 0, 1, 0, 6, 1, 1]],
    ['constants', 'gl_Layer = 3; gl_ViewportIndex = 4;', [3, 4, 0, 1, 3, 4, 1, 1]],
    ['neither', '', [0, 0, 0, 1, 0, 0, 1, 1]],
  ])('reads the layer and the viewport where the vertex shader writes %s', (_, statements, expected) => {
    expect(read('gl_Layer, gl_ViewportIndex', statements)).toEqual(expected);
  });

  test('reads a layer that is out of range, as OpenGL demands', () => {
    const vertex = trianglePerPixel('gl_Layer = 70000 * triangle - 1;').replaceAll('gl_VertexIndex', 'gl_VertexID');
    const colours = draw('void main() { colour = vec4(gl_Layer); }', { device, vertex, count: 6, api: 'opengl' });
    expect([colours[0], colours[4]]).toEqual([-1, 69999]);
  });
});

describe('a dual-source output', () => {
  const sources = (body, location = 0) => [
    { name: 'a.vert', text: `#version 450\n${trianglePerPixel('gl_Position.x = corner == 1 ? 9 : -1;')}` },
    {
      name: 'a.frag',
      text: `#version 450
        layout(location = ${location}) out vec4 first;
        layout(location = 0, index = 1) out vec4 second;
        void main() {
          float x = gl_FragCoord.x - 0.5;
          first = vec4(x, 10, 11, 12);
          second = vec4(20, 21, 22, -x - 1.0);
          ${body}
        }`,
    },
  ];

  /** The two sources of each of four pixels. Told that there is one, the device takes the second for a target. */
  function blenderInputs(body, options) {
    const device = createRdna3Device(options);
    const load = ({ shaders: [vertex, fragment], ...program }) =>
      device.load({
        ...program,
        shaders: [vertex, { ...fragment, launch: { ...fragment.launch, dualSource: false } }],
      });
    const colors = [0, 1].map(() => createImage({ format: 'rgba32float', width: 4 }));
    compileAndRun({ ...device, load }, sources(body), triangleCall(colors));
    const [first, second] = colors.map(({ levels }) => [...new Float32Array(levels[0].buffer)]);
    return [0, 4, 8, 12].map((at) => [...first.slice(at, at + 4), ...second.slice(at, at + 4)]);
  }
  const pixel = (x) => [x, 10, 11, 12, 20, 21, 22, -x - 1];
  const untouched = Array(8).fill(0);

  test.each([{}, { colorFormats: ['8_8_8_8_UNORM'] }, { colorFormats: ['32_FLOAT'] }])(
    'reaches the blender under %j',
    (options) => expect(blenderInputs('', options)).toEqual([0, 1, 2, 3].map(pixel)),
  );

  test('reaches it from a pixel whose neighbour is discarded', () => {
    const inputs = blenderInputs('if (x == 1.0 || x == 2.0) discard;');
    expect(inputs).toEqual([pixel(0), untouched, untouched, pixel(3)]);
  });

  test('is announced to the driver, unless that has no use for it', () => {
    const fragment = (targetOptions) => compile({ sources: sources(''), api: 'vulkan', targetOptions }).shaders[1];
    expect(fragment({}).launch).toMatchObject({ dualSource: true, registers: { SPI_SHADER_COL_FORMAT: 0x99 } });
    expect(fragment({}).assembly()).toMatch(/exp dual_src_blend0[^]*exp dual_src_blend1 .* done/);
    expect(fragment({ dualSource: false }).launch).toMatchObject({ registers: { SPI_SHADER_COL_FORMAT: 9 } });
  });

  test('is refused beside a second target', () => {
    expect(() => compile({ sources: sources('', 1), api: 'vulkan' })).toThrow('more than one colour target');
  });
});
