import { createNirDevice } from '../../nir/device.js';
import { createImage, createView, defaultSampler } from '../../resources.js';
import { createRdna3Device } from '../device.js';
import { bytesOf, compileAndRun, triangleCall, vec4s } from './calls.js';
import { size, vertexShader } from './random-fragment.js';

function picture(binding, index) {
  const image = createImage({ format: 'rgba32float', width: size, height: size }, 3);
  image.levels.forEach(({ buffer }, level) => {
    const texels = new Float32Array(buffer);
    texels.set(texels.map((_, at) => ((at * (7 + index)) % 23) + 20 * level));
  });
  return { set: 0, binding, index, view: createView(image), sampler: defaultSampler };
}

function drawOn(device, text, optimize) {
  const colors = ['rgba32float', 'rgba32sint'].map((format) => createImage({ format, width: size, height: size }));
  const given = Int32Array.from({ length: 16 }, (_, at) => ((at * 37) % 19) - 6);
  const log = new Int32Array(size * size + 4);
  const call = triangleCall(colors, {
    descriptors: [
      ...[given, log].map(({ buffer }, binding) => ({ set: 0, binding, index: 0, buffer: new Uint8Array(buffer) })),
      picture(2, 0),
      picture(2, 1),
    ],
    attributes: [vec4s(0, bytesOf(-1, -1, 0, 1, 1, -1, 0, 1, -1, 1, 0, 1))],
  });
  const sources = [
    { name: 'random.vert', text: vertexShader },
    { name: 'random.frag', text },
  ];
  compileAndRun(device, sources, call, { optimize });
  return [new Float32Array(colors[0].levels[0].buffer), new Int32Array(colors[1].levels[0].buffer), log].join('\n');
}

/** Draws a triangle with a fragment shader: unoptimized on the interpreter, and compiled on the emulator. */
export function drawBothWays(text, optimize = true, waveSize = 32) {
  return {
    expected: drawOn(createNirDevice(), text, false),
    actual: drawOn(createRdna3Device({ waveSize }), text, optimize),
  };
}
