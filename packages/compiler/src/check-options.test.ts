import { CompileError, repeat } from '@tepui/core';
import { compileGlsl, linkGlsl } from '@tepui/glsl-ir';
import { lowerIo, optDce, optLoopUnroll, prepare } from '@tepui/lowering-passes';
import { describe, expect, it } from 'vitest';
import { glslToSpirv } from './glsl-to-spirv.js';
import { cacheKey, checkGlsl, compile, preprocess } from './index.js';
import { compileOnDemand } from './on-demand.js';

const source = { name: 'a.frag', text: 'void main() {}' };
const sources = [source];

/** The message and its hints, on one line. */
async function refusal(call) {
  const error = await (async () => call())().then(
    () => 'accepted',
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(CompileError);
  return error.message.replaceAll('\nnote:', ';').replace('error: ', '');
}

describe.each([compile, compileOnDemand, cacheKey, glslToSpirv])('$name', (entry) => {
  it.each([
    [{ targetoptions: {} }, "there is no option 'targetoptions'; did you mean 'targetOptions'?"],
    [{ define: {} }, "there is no option 'define'; did you mean 'defines'?"],
    [{ entry: 'main' }, "did you mean 'entryPoint'?"],
    [{ sources: undefined, source }, "did you mean 'sources'?"],
    [{ stage: 'fragment' }, "did you mean 'sources[].stage'?"],
    [{ tokens: 5 }, "did you mean 'limits.tokens'?"],
    [{ colour: true }, "there is no option 'colour'; the options are "],
    [{ stopAt: 'NIR' }, "stopAt must be one of glsl-ir, nir; did you mean 'nir'?"],
    [{ optimize: 'false' }, 'optimize must be a boolean'],
    [{ limits: { token: 5 } }, "limits has no 'token'; did you mean 'tokens'?"],
    [{ limits: { samplers: 5 } }, "did you mean 'resourceLimits.samplers'?"],
    [{ resourceLimits: { sampler: 5 } }, "did you mean 'samplers'?"],
    [{ constants: { MaxDrawBuffers: 4 } }, "did you mean 'gl_MaxDrawBuffers'?"],
    [{ constants: { gl_MaxDrawBuffers: '4' } }, 'constants.gl_MaxDrawBuffers must be a number'],
    [{ extensions: ['ARB_gpu_shader5'] }, "did you mean 'GL_ARB_gpu_shader5'?"],
    [{ defaultVersion: 4 }, 'defaultVersion must be one of 110, '],
    [{ defines: { K: 2 } }, 'defines.K must be a string'],
    [{ defines: new Map([['K', '2']]) }, 'defines must be an object'],
    [{ specialization: { size: 2 } }, "must be the id of a constant, which 'size' is not"],
    [{ specialization: { 0: '2' } }, 'specialization[0] must be a number'],
    [
      { targetOptions: { optimize: false } },
      "targetOptions has no 'optimize'; did you mean 'optimize', at the top level?",
    ],
    [{ sources: [{ ...source, stag: 'vertex' }] }, "sources[0] has no 'stag'; did you mean 'stage'?"],
    [{ sources: [{ ...source, defines: {} }] }, "did you mean 'defines', at the top level?"],
    [{ sources: [{ name: 'a.frag' }] }, "sources[0] needs 'text', 'bytes' or 'nir'"],
    [{ sources: [{ name: 'a.spv', bytes: new Uint32Array(5) }] }, 'sources[0].bytes must be a Uint8Array'],
    [{ sources: ['a.frag'] }, 'sources[0] must be an object'],
    [{ plugins: [{ name: 'p', pass: [] }] }, "plugins[0] has no 'pass'; did you mean 'passes'?"],
    [{ plugins: [{ name: 'p', passes: [optDce()] }] }, 'plugins[0].passes[0] must be what'],
    [{ passes: [repeat(optDce)] }, 'passes[0].repeat[0] must be a pass; call a definition'],
    [{ passes: [prepare()] }, "passes[0] must be a pass; spread a preset's steps"],
  ])('refuses %o', async (wrong, message) => {
    expect(await refusal(() => entry({ sources, ...wrong }))).toContain(message);
  });

  it('takes undefined for absent, and lets a plug-in hold more than is read', async () => {
    const plugins = [{ name: 'p', version: '1', description: 'Ours' }];
    const options = { sources, plugins, stopAt: undefined, defines: { K: undefined }, limits: { tokens: undefined } };
    expect(await entry(options)).toBeTruthy();
  });
});

it.each([
  [() => compile(), 'the options must be an object'],
  [() => compileOnDemand({ sources, robustBufferAccess: true }), "did you mean 'targetOptions.robustBufferAccess'?"],
  [() => compile({ sources, target: 'nir', targetOptions: { multiview: true } }), 'it has none'],
  [() => glslToSpirv({ sources, target: 'rdna3' }), 'target must be left out'],
  [() => glslToSpirv({ sources, passes: 'default' }), "only 'compile()' takes pipeline text"],
  [() => preprocess(source, { define: {} }), "did you mean 'defines'?"],
  [() => checkGlsl(source, { api: 'Vulkan' }), "did you mean 'vulkan'?"],
  [() => compileGlsl(source, { limit: {} }), "did you mean 'limits'?"],
  [() => linkGlsl([compileGlsl(source)], { seperable: true }), "did you mean 'separable'?"],
  [() => lowerIo({ mode: ['input'] }), "lower-io has no 'mode'; did you mean 'modes'?"],
  [() => lowerIo({ modes: ['inputs'] }), "did you mean 'input'?"],
  [() => optLoopUnroll({ [Object.keys(optLoopUnroll.defaults)[0]]: '8' }), 'must be a number'],
])('%s is refused', async (call, message) => {
  expect(await refusal(call)).toContain(message);
});
