import { isOpaque, typeName } from '@tepui/core';
import { constantUint, texSource } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { builtinFunctionNames, builtinOverloads, isAvailable } from '../../builtins/functions/index.js';
import { compileGlsl, extensionNames } from '../../index.js';
import { instructionsOf, run, translate } from '../test-support/run-glsl.js';

describe('every built-in function', () => {
  /** A function that calls the overload, with variables wherever it may have them. */
  function caller({ name, parameters }, id) {
    const globals = [];
    const locals = [];
    const operands = parameters.map(({ type, demand }, i) => {
      const [variable, spelling] = [`v${id}_${i}`, typeName(type)];
      if (type.kind === 'array') return 'ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3))';
      if (demand === 'memory') return `memory.${spelling}_`;
      if (demand === 'interpolant') return `${spelling}_`;
      if (demand) return `${spelling}(0)`;
      if (type.kind === 'counter') return 'counter';
      (isOpaque(type) ? globals : locals).push(`${spelling} ${variable}`);
      return variable;
    });
    return `void f${id}(${globals.join()}) { ${locals.map((local) => `${local};`).join('')} ${name}(${operands.join()}); }`;
  }

  it('has a meaning that is valid NIR', () => {
    const extensions = [...extensionNames()].map((name) => `#extension ${name} : enable`).join('\n');
    const header = `#version 460 compatibility\n${extensions}\n`;
    const { language } = compileGlsl({ name: 'test.frag', text: `${header}void main() {}` });
    const overloads = builtinFunctionNames().flatMap((name) => builtinOverloads(name).filter((s) => isAvailable(s, language)));
    const chosen = overloads.filter((_, i) => i % 7 === 0 || overloads[i - 1].name !== overloads[i].name);
    const inputs = ['float', 'vec2', 'vec3', 'vec4', 'float16_t', 'f16vec2', 'f16vec3', 'f16vec4'];
    const members = ['int', 'uint', 'int64_t', 'uint64_t', 'float', 'double'];
    const text = `${header}
      subroutine void Any();
      layout(binding = 0) uniform atomic_uint counter;
      buffer Memory { ${members.map((type) => `${type} ${type}_;`).join('')} } memory;
      ${inputs.map((type) => `in ${type} ${type}_;`).join('')}
      ${chosen.map(caller).join('\n')}
      void main() {}`;
    expect(translate(text, 'test.frag').functions.length).toBeGreaterThan(chosen.length);
  });
});
