import { Interpreter } from '@tepui/nir/interpreter';
import { compile } from '../compile.js';

export function vulkanSource(text, extensions, name = 'a.comp') {
  return {
    name,
    text: ['#version 460', ...extensions.map((each) => `#extension GL_${each} : require`), text].join('\n'),
  };
}

/** Runs one workgroup on the interpreter, with `data` as every buffer, and gives what that then holds. */
export function runCompute(source, data, host = {}) {
  const [{ nir }] = compile({ sources: [source], api: 'vulkan', target: 'nir', validate: true }).shaders;
  new Interpreter(nir, { buffer: () => new Uint8Array(data.buffer), ...host }).dispatch([1, 1, 1]);
  return [...data];
}
