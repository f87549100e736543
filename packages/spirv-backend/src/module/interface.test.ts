import { describe, expect, it } from 'vitest';
import { declared, emitText } from '../test-support/emit-text.js';

const modesOf = (text) => declared('OpExecutionMode', text).map((line) => line.replace(/^%\S+ /, ''));

describe('an input', () => {
  it.each([
    ['fragment', 'vec2 {location=3, component=2}', ['Location 3', 'Component 2']],
    [
      'fragment',
      'float {location=0, interpolation=noperspective, sampling=centroid}',
      ['Location 0', 'NoPerspective', 'Centroid'],
    ],
    ['fragment', 'int {location=0}', ['Location 0', 'Flat']],
    ['vertex', 'int {location=0}', ['Location 0']],
  ])('of a %s shader, %s, is decorated %j', (stage, variable, decorations) => {
    const text = emitText('', { stage, globals: `var input @given: ${variable}` });
    expect(declared('OpDecorate %given', text)).toEqual(decorations);
  });

  it('stays in the interface though it is unused, so that the stage matches its neighbour', () => {
    const text = emitText('', { globals: 'var input @unused: float {location=0}' });
    expect(declared('OpEntryPoint', text)[0]).toMatch(/^Fragment %\S+ "main" %unused$/);
  });
});

it("counts OpenGL's instance number from the draw's first instance", () => {
  const text = emitText('%id:32 = load_instance_id\nstore_deref %word, %id', { stage: 'vertex' });
  const builtinOf = (id) =>
    declared(`OpDecorate ${new RegExp(`${id} = OpLoad %int (\\S+)`).exec(text.code.join('\n'))[1]}`, text);
  expect(text.code).toContain('%2 = OpISub %int %0 %1');
  expect([builtinOf('%0'), builtinOf('%1')]).toEqual([['BuiltIn InstanceIndex'], ['BuiltIn BaseInstance']]);
  expect(declared('OpCapability', text)).toContain('DrawParameters');
});

describe('execution modes', () => {
  it.each([
    ['fragment', '{earlyFragmentTests}', ['EarlyFragmentTests', 'OriginUpperLeft']],
    ['compute', '{workgroupSize=[8, 4, 1]}', ['LocalSize 8 4 1']],
    ['tess-eval', '{tessPrimitive=quads}', ['Quads', 'SpacingEqual', 'VertexOrderCcw']],
    ['tess-control', '{outputVertices=3}', ['OutputVertices 3']],
  ])('of a %s shader with %s are %j', (stage, info, modes) => {
    expect(modesOf(emitText('', { stage, info }))).toEqual(modes);
  });

  it('say that depth is replaced if the shader has that output', () => {
    expect(modesOf(emitText('', { globals: 'var output @depth: float {builtin=frag_depth}' }))).toContain(
      'DepthReplacing',
    );
  });
});

it('keeps a shader running for each sample after its use of the sample has been optimised away', () => {
  const text = emitText('', { info: '{perSample}' });
  expect(declared('OpDecorate', text).join()).toMatch(/BuiltIn SampleId/);
  expect(declared('OpCapability', text)).toContain('SampleRateShading');
});
