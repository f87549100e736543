import { compile } from '@tepui/compiler';
import { parseShader } from '@tepui/nir';
import { Interpreter } from '@tepui/nir/interpreter';
import { createRdna3Device } from '../device.js';
import { invocations, wordsPerLane } from './random-program.js';

const noise = (length) => Uint32Array.from({ length }, (_, i) => Math.imul(i + 1, 0x9e3779b1) ^ (i >> 3));

/** Runs NIR text on the interpreter, and compiled on the emulator. Returns each one's buffer. */
export function runBothWays(text, { optimize = true, ...targetOptions } = {}) {
  const buffers = () => [noise(invocations * wordsPerLane), noise(256)].map((words) => new Uint8Array(words.buffer));
  const interpreted = buffers();
  new Interpreter(parseShader(text), { buffer: (_, binding) => interpreted[binding] }).dispatch([1, 1, 1]);

  const emulated = buffers();
  const program = compile({ sources: [{ name: 'random.nir', text }], targetOptions, optimize, validate: true });
  const descriptors = emulated.map((buffer, binding) => ({ set: 0, binding, index: 0, buffer }));
  createRdna3Device()
    .load(program)
    .dispatch({ descriptors, workgroups: [1, 1, 1] });
  const [expected, actual] = [interpreted, emulated].map(([data]) => new Uint32Array(data.buffer).join());
  return { expected, actual, shader: program.shaders[0] };
}
