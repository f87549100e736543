import { expect, it } from 'vitest';
import { declared, emitText } from '../test-support/emit-text.js';

/** `%uv` and `%xy` are float and integer coordinates, and `%near` a constant offset. */
function sampled(instruction, stage) {
  const body = `
    %map = deref_var @map
    %uv:32x2 = mov %v.xy
    %xy:32x2 = vec2 %i, %j
    %near:32x2 = const 1, 2
    %texel:32x4 = ${instruction}
    store_deref %color, %texel`;
  return emitText(body, { stage, globals: 'var uniform @map: sampler2D {set=0, binding=0}' });
}

/** The opcode of the lookup, and its image operands. */
const lookupOf = ({ code }) => code.at(-3).replace(/^%\d+ = | %floatx4 %\d+ %\d+/g, '');

it.each([
  ['tex', '', 'OpImageSampleImplicitLod'],
  ['txb', ', bias=%a', 'OpImageSampleImplicitLod Bias %a'],
  ['txl', ', lod=%a, offset=%near', 'OpImageSampleExplicitLod Lod|ConstOffset %a %intx2_1_2'],
  ['tex', ', projector=%a', 'OpImageSampleProjImplicitLod'],
])('takes %s%s as %s', (op, sources, lookup) => {
  expect(lookupOf(sampled(`${op} texture=%map, sampler=%map, coord=%uv${sources}`))).toBe(lookup);
});

it('samples the base level in a stage that has no derivatives', () => {
  expect(lookupOf(sampled('tex texture=%map, sampler=%map, coord=%uv', 'vertex'))).toBe(
    'OpImageSampleExplicitLod Lod %float_0',
  );
});

it('fetches from the image alone, without its sampler', () => {
  const text = sampled('txf texture=%map, coord=%xy, lod=%i');
  expect(lookupOf(text)).toBe('OpImageFetch Lod %i');
  expect(text.code.join()).toMatch(/(%\d+) = OpImage .*OpImageFetch %floatx4 \1/);
});

it.each([
  ['%near', ['Shader']],
  ['%xy', ['Shader', 'ImageGatherExtended']],
])('needs for a gather at the offset %s the capabilities %j', (offset, capabilities) => {
  const text = sampled(`tg4 texture=%map, sampler=%map, coord=%uv, offset=${offset}`);
  expect(declared('OpCapability', text)).toEqual(capabilities);
});
