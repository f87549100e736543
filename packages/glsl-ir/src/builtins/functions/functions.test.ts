import { typeName } from '@tepui/core';
import { describe, expect, it } from 'vitest';
import { Language } from '../../language/language.js';
import { availableOverloads, builtinFunctionNames, builtinOverloads } from './index.js';

function language(version, profile, stage, ...extensions) {
  const result = new Language(version, profile, 'opengl', stage);
  for (const name of extensions) result.extensions.add(name);
  return result;
}

const parameters = (signature) => signature.parameters.map(({ type }) => typeName(type)).join(', ');
const prototypes = (name, dialect) =>
  availableOverloads(name, dialect).map((signature) => `${typeName(signature.returnType)}(${parameters(signature)})`);

describe('built-in functions', () => {
  it.each(['vertex', 'fragment'])('never offers two overloads with the same parameters in a %s shader', (stage) => {
    const everything = language(460, 'compatibility', stage);
    const all = builtinFunctionNames().flatMap(builtinOverloads);
    for (const { gates } of all) for (const name of gates.flatMap((g) => g.extensions)) everything.extensions.add(name);
    for (const name of builtinFunctionNames()) {
      const lists = availableOverloads(name, everything).map(parameters);
      expect(builtinOverloads(name), name).not.toHaveLength(0);
      expect(lists, name).toEqual([...new Set(lists)]);
    }
  });

  it('gates an overload by the types that it mentions', () => {
    expect(prototypes('abs', language(120, 'core', 'vertex'))).toHaveLength(4);
    expect(prototypes('abs', language(130, 'core', 'vertex'))).toHaveLength(8);
    expect(prototypes('abs', language(150, 'core', 'vertex', 'ARB_gpu_shader_fp64'))).toContain('dvec3(dvec3)');
  });

  it('offers a bias only where there are derivatives', () => {
    expect(prototypes('texture2D', language(100, 'es', 'vertex'))).toEqual(['vec4(sampler2D, vec2)']);
    expect(prototypes('texture2D', language(100, 'es', 'fragment'))).toContain('vec4(sampler2D, vec2, float)');
    expect(prototypes('texture2D', language(300, 'es', 'fragment'))).toEqual([]);
  });

  it('lets early fragment shaders choose a level only by extension', () => {
    expect(prototypes('texture2DLod', language(110, 'core', 'vertex'))).toHaveLength(1);
    expect(prototypes('texture2DLod', language(110, 'core', 'fragment'))).toHaveLength(0);
    expect(prototypes('texture2DLod', language(110, 'core', 'fragment', 'ARB_shader_texture_lod'))).toHaveLength(1);
  });

  it.each([
    ['texture', 'float(sampler1DShadow, vec3)'],
    ['texture', 'float(samplerCubeArrayShadow, vec4, float)'],
    ['textureProj', 'ivec4(isampler1D, vec4)'],
    ['textureGradOffset', 'float(sampler2DArrayShadow, vec4, vec2, vec2, ivec2)'],
    ['textureGatherOffsets', 'vec4(sampler2DShadow, vec2, float, ivec2[4])'],
    ['textureSize', 'ivec3(samplerCubeArray, int)'],
    ['shadow2DRectProj', 'vec4(sampler2DRectShadow, vec4)'],
    ['imageLoad', 'uvec4(uimageCubeArray, ivec3)'],
    ['outerProduct', 'mat2x3(vec3, vec2)'],
  ])('has %s as %s', (name, prototype) => {
    expect(prototypes(name, language(460, 'core', 'fragment'))).toContain(prototype);
  });
});
