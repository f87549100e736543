import { compile } from '@tepui/compiler';
import { drawCall } from '../../draw-call.js';
import { createImage } from '../../resources.js';
import { createRdna3Device } from '../device.js';

export const bytesOf = (...values) => new Uint8Array(Float32Array.from(values).buffer);

export const vec4s = (location, data, perInstance = false) => ({
  location,
  format: 'rgba32float',
  data,
  offset: 0,
  stride: 16,
  perInstance,
});

export const wholeScreen = vec4s(0, bytesOf(-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1));

/** A draw of one triangle to `colors`. */
export function triangleCall(colors, overrides) {
  const [{ width, height }] = colors;
  return drawCall({ framebuffer: { width, height, colors }, count: 3, ...overrides });
}

/** Compiles for `device`, makes the draw or dispatch `call`, and returns the program. */
export function compileAndRun(device, sources, call, options) {
  const draws = 'framebuffer' in call;
  const target = device.compileOptions(draws ? call : undefined);
  const program = compile({ sources, api: 'vulkan', validate: true, ...target, ...options });
  device.load(program)[draws ? 'draw' : 'dispatch'](call);
  return program;
}

export const passOn = `layout(location = 0) in vec4 position;
  layout(location = 0) out vec4 carried;
  void main() { gl_Position = position; carried = position / 2.0 + 0.5; }`;

/** Draws to two pixels, and returns their colours. */
export function draw(
  fragment,
  { vertex = passOn, options = {}, device = createRdna3Device(options), api = 'vulkan', ...overrides } = {},
) {
  const target = createImage({ format: 'rgba32float', width: 2 });
  const interfaces = 'layout(location = 0) in vec4 carried; layout(location = 0) out vec4 colour;';
  const sources = [
    { name: 'a.vert', text: `#version 450\n${vertex}` },
    { name: 'a.frag', text: `#version 450\n${interfaces}\n${fragment}` },
  ];
  compileAndRun(device, sources, triangleCall([target], { attributes: [wholeScreen], ...overrides }), { api });
  return [...new Float32Array(target.levels[0].buffer)];
}
