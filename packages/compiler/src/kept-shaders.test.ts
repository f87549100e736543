import { parseShader, printShader } from '@tepui/nir';
import { expect, it } from 'vitest';
import { compile } from './compile.js';

const text = `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; };
void main() { values[gl_LocalInvocationIndex] *= 3.0; }`;
const sources = [{ name: 'a.comp', text }];

it('leaves its code to a shader that the caller has seen', () => {
  let seen;
  const aroundPass = (_, shaders, run) => {
    [seen] = shaders;
    return run();
  };
  const { code } = compile({ sources, aroundPass }).shaders[0];
  expect(printShader(seen)).toContain('store_ssbo');
  expect(code).toEqual(compile({ sources }).shaders[0].code);
});

it('leaves its code to a shader that is a source', () => {
  const nir = parseShader(compile({ sources, passes: [], stopAt: 'nir' }).shaders[0].assembly());
  const before = printShader(nir);
  compile({ sources: [{ name: 'a', nir }] });
  expect(printShader(nir)).toBe(before);
});
