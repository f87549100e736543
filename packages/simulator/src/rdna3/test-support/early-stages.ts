/** Draws with any of the stages before the rasterizer, and returns the picture and what was captured. */
import { drawCall } from '../../draw-call.js';
import { createImage } from '../../resources.js';
import { bytesOf, compileAndRun, vec4s } from './calls.js';

const size = 8;
const extensions = ['EXT_shader_explicit_arithmetic_types', 'EXT_shader_16bit_storage'];

/** Gives each vertex a place on a grid of whole and half pixels, so that every device rasterizes it alike. */
export const vert = `layout(location = 0) in vec4 position; layout(location = 0) out vec4 v;
  void main() { gl_Position = position; gl_PointSize = 1.0; v = vec4(position.xy, gl_VertexIndex, gl_InstanceIndex); }`;

export const frag = `layout(location = 0) flat in vec4 v; layout(location = 0) out vec4 colour;
  void main() { colour = gl_FrontFacing ? v : -v; }`;

const positions = Array.from({ length: 400 }, (_, i) => [
  ((i * 5) % 17) / 8 - 1,
  ((i * i * 3 + i) % 13) / 8 - 0.75,
  0.5,
  1,
]);

/** `shaders` are by file extension. `buffers` has the size of each transform feedback buffer. */
export function drawStages(device, shaders, { buffers = [], compileOptions = {}, ...state }) {
  const target = createImage({ format: 'rgba32float', width: size, height: size });
  const feedback = { buffers: buffers.map((bytes) => new Uint8Array(bytes)), bytes: [], generated: [], written: [] };
  const call = drawCall({
    framebuffer: { width: size, height: size, colors: [target] },
    attributes: [vec4s(0, bytesOf(...positions.flat()))],
    transformFeedback: feedback,
    ...state,
  });
  const head = `#version 450\n${extensions.map((name) => `#extension GL_${name} : enable\n`).join('')}`;
  const sources = Object.entries(shaders).map(([stage, text]) => ({ name: `a.${stage}`, text: head + text }));
  const program = compileAndRun(device, sources, call, compileOptions);
  const four = (counts) => [0, 1, 2, 3].map((id) => counts[id] ?? 0);
  return {
    program,
    results: {
      pixels: [...new Float32Array(target.levels[0].buffer)].map((value) => Math.round(value * 256) / 256 + 0),
      captured: feedback.buffers.map(({ buffer }) => [...new Float32Array(buffer)]),
      bytes: four(feedback.bytes),
      generated: four(feedback.generated),
      written: four(feedback.written),
    },
  };
}
