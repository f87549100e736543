import { Pipeline } from '@tepui/core';
import { compileGlslProgram, glslToNir } from '@tepui/glsl-ir';
import { glslIr } from '@tepui/glsl-ir/unstable';
import { features, validateShader } from '@tepui/nir';
import { Interpreter } from '@tepui/nir/interpreter';
import { expect } from 'vitest';
import { earlyLowering } from '../presets.js';

const frontEnd = { name: 'GLSL', ir: glslIr, mayProduce: () => true };

/**
 * Runs a compute shader as it is, and after `before` and `early-lowering`, and expects the same of both. `contents` has the words of
 * each buffer, by binding and then by array index. Returns the words afterwards, and the lowered shader.
 */
export function runLowered(source, contents, before = []) {
  const [plain, lowered] = [[], [...before, ...earlyLowering()]].map((steps) => {
    const text = `#version 460\nlayout(local_size_x = 1) in;\n${source}`;
    const { shaders } = compileGlslProgram([{ name: 'test.comp', text }], { api: 'vulkan' });
    new Pipeline(steps, { frontEnd }).run(glslIr, shaders, { validate: true });
    const shader = glslToNir(shaders[0]);
    validateShader(shader);
    const buffers = contents.map((array) => array.map((words) => Int32Array.from(words)));
    const buffer = (_, binding, index) => new Uint8Array(buffers[binding][index].buffer);
    new Interpreter(shader, { buffer }).dispatch([1, 1, 1]);
    return { shader, words: buffers.map((array) => array.map((words) => [...words])) };
  });
  for (const mode of ['shared', 'ubo', 'ssbo']) {
    expect(features.derefs[mode].presentIn(lowered.shader), mode).toBe(false);
  }
  expect(lowered.words).toEqual(plain.words);
  return lowered;
}

export const zeros = (count) => Array(count).fill(0);
export const counting = (count) => [...Array(count).keys()];
