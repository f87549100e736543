import { forEachInstr, validateShader } from '@tepui/nir';
import { Interpreter } from '@tepui/nir/interpreter';
import { compileGlslProgram, glslToNir } from '../../index.js';

export function translate(text, name = 'test.comp', options = {}) {
  const shader = glslToNir(compileGlslProgram([{ name, text }], options).shaders[0]);
  validateShader(shader);
  return shader;
}

export function instructionsOf(shader) {
  const instructions = [];
  for (const fn of shader.functions) forEachInstr(fn, (instr) => instructions.push(instr));
  return instructions;
}

/**
 * Runs a compute shader, and returns the numbers that it passes to `put`. It may read `zero` and `one`, which are not
 * constants. `globals` stand before `main`, and `header` before everything.
 */
export function run(body, globals = '', { header = '', lanes = 1, api = 'vulkan' } = {}) {
  const shader = translate(
    `#version 460
    ${header}
    layout(local_size_x = ${lanes}) in;
    layout(std430, binding = 0) buffer Log { int zero; int one; uint count; double values[]; };
    void put(double value) { values[atomicAdd(count, 1u)] = value; }
    ${globals}
    void main() { ${body} }`,
    'test.comp',
    { api },
  );
  const words = new Uint32Array(1024);
  words[1] = 1;
  new Interpreter(shader, { buffer: () => new Uint8Array(words.buffer) }).dispatch([1, 1, 1]);
  return [...new Float64Array(words.buffer, 16, words[2])];
}
