import { compile } from '../compile.js';

/** Compiles Vulkan GLSL 4.60, or SPIR-V if it is given bytes. `extensions` lack their `GL_`. */
export function toSpirv(source, { name = 'a.comp', extensions = [], options = {}, ...targetOptions } = {}) {
  const head = ['#version 460', ...extensions.map((extension) => `#extension GL_${extension} : require`)];
  const content = typeof source === 'string' ? { text: [...head, source].join('\n') } : { bytes: source };
  const sources = [{ name, ...content }];
  const [shader] = compile({
    sources,
    api: 'vulkan',
    target: 'spirv',
    validate: true,
    targetOptions,
    ...options,
  }).shaders;
  const text = shader.assembly();
  /** What follows the opcode, for each instruction that has it. */
  const operandsOf = (op) => [...text.matchAll(new RegExp(`\\b${op} (.*)`, 'g'))].map(([, operands]) => operands);
  return { code: shader.code, text, operandsOf, capabilities: operandsOf('OpCapability').sort() };
}
