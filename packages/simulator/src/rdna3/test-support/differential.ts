import { createNirDevice } from '../../nir/device.js';
import { createImage } from '../../resources.js';
import { createRdna3Device } from '../device.js';
import { compileAndRun, triangleCall } from './calls.js';
import { invocations, width, wordsPerLane } from './random-program.js';

const noise = (length) =>
  new Uint8Array(Uint32Array.from({ length }, (_, i) => Math.imul(i + 1, 0x9e3779b1) ^ (i >> 3)).buffer);

/** A triangle whose long edge crosses quads, so that there are helper lanes. */
const triangle = {
  name: 'triangle.vert',
  text: `#version 450
    layout(location = 0) out vec2 place;
    void main() {
      place = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
      gl_Position = vec4(place * 3.1 - 1.0, 0, 1);
    }`,
};

function run(device, source, optimize) {
  const buffers = [noise(invocations * wordsPerLane), noise(256)];
  const bindings = {
    descriptors: buffers.map((buffer, binding) => ({ set: 0, binding, index: 0, buffer })),
    pushConstants: noise(64),
  };
  const draws = source.name.endsWith('.frag') || source.text.includes('shader fragment');
  const sources = draws ? [triangle, source] : [source];
  const target = createImage({ format: 'rgba32uint', width, height: invocations / width });
  const call = draws ? triangleCall([target], bindings) : { ...bindings, workgroups: [1, 1, 1] };
  const program = compileAndRun(device, sources, call, { optimize });
  const words = [buffers[0], target.levels[0]].flatMap(({ buffer }) => [...new Uint32Array(buffer)]);
  return { words: words.join(), shader: program.shaders.at(-1) };
}

/** Runs a shader unoptimised on the interpreter, and as machine code on the emulator. Returns what each wrote. */
export function runBothWays(source, { optimize = true, ...targetOptions } = {}) {
  const { words: actual, shader } = run(createRdna3Device(targetOptions), source, optimize);
  return {
    expected: run(createNirDevice({ subgroupSize: shader.launch.waveSize }), source, false).words,
    actual,
    shader,
  };
}

/** What `runBothWays` returns for a shader that writes nothing. */
export const untouched = () =>
  [...new Uint32Array(noise(invocations * wordsPerLane).buffer), ...Array(4 * invocations).fill(0)].join();
