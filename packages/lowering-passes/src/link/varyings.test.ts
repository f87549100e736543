import { forEachInstr, parseShader } from '@tepui/nir';
import { Interpreter } from '@tepui/nir/interpreter';
import { describe, expect, it } from 'vitest';
import * as passes from '../index.js';
import { runSteps } from '../test-support/run-pass.js';

const vertex = `nir 1
shader vertex vulkan
function @main() {
  %zero:32 = const 0
  %one:32 = const 1
  %in:32x4 = load_input %zero {location=0}
  %mixed:32x4 = vec4 %in.x, %one, %in.y, %in.x
  %pair:32x2 = mov %in.zw
  store_output %in, %zero {writeMask=15, builtin=position}
  store_output %mixed, %zero {writeMask=15, location=1, range=1}
  store_output %pair, %zero {writeMask=3, location=3, range=1}
  store_output %pair, %one {writeMask=3, location=4, range=2}
  store_output %in, %zero {writeMask=15, location=7, range=1}
}`;

const fragment = (index) => `nir 1
shader fragment vulkan
function @main() {
  %zero:32 = const 0
  %index:32 = ${index}
  %weights:32x2 = load_barycentric
  %mixed:32x4 = load_interpolated_input %weights, %zero {location=1, range=1}
  %smooth:32 = load_interpolated_input %weights, %zero {location=3, range=1, component=1}
  %flat:32x2 = load_input %index {location=4, range=2}
  %rest:32x4 = vec4 %smooth, %flat.x, %flat.y, %zero
  store_output %mixed, %zero {writeMask=15, location=0}
  store_output %rest, %zero {writeMask=15, location=1}
}`;

/** Runs one invocation on a table of words, and returns the table that it writes. */
function run(shader, inputs) {
  const outputs = new Map();
  const implement = ({ instr, source, result }) => {
    const word = (i) => (instr.data.location + source('offset')[0].uint(0)) * 4 + instr.data.component + i;
    if (instr.op.name === 'store_output')
      return () => source('value').forEach((column, i) => outputs.set(word(i), column.uint(0)));
    if (instr.op.name.endsWith('_input')) return () => result.forEach((column, i) => column.fill(inputs.get(word(i))));
    return () => result.forEach((column) => column.fill(1));
  };
  new Interpreter(shader, { implement }).run(1);
  return outputs;
}

/** Links, checks that the colours stay the same, and returns where the vertex shader stores. */
function storesAfter(steps, index = 'const 1') {
  const shaders = [vertex, fragment(index)].map((text) => parseShader(text));
  const draw = () => shaders.reduce((words, shader) => run(shader, words), new Map([10, 11, 12, 13].entries()));
  const expected = draw();
  runSteps([passes.lowerIoToScalar({ varyingsOnly: true }), ...passes.cleanUp(), ...steps], ...shaders);
  expect(draw()).toEqual(expected);
  const places = [];
  forEachInstr(shaders[0].entry, ({ op, data }) => {
    if (op?.name === 'store_output')
      places.push(data.builtin === 'none' ? `${data.location}.${data.component}` : data.builtin);
  });
  return places.join(' ');
}

describe('varyings', () => {
  it('stay where they are if only the variables say how they are interpolated', () => {
    const shaders = [
      `shader vertex vulkan
       function @main() {
         %zero:32 = const 0
         %x:32 = load_input %zero {location=0}
         store_output %x, %zero {writeMask=1, location=1, range=1}
         store_output %x, %zero {writeMask=1, location=2, range=1}
       }`,
      `shader fragment vulkan
       var input @smooth: float {location=1}
       var input @flat: float {location=2, interpolation=flat}
       function @main() {
         %zero:32 = const 0
         %smooth:32 = load_input %zero {location=1, range=1}
         %flat:32 = load_input %zero {location=2, range=1}
         %both:32x2 = vec2 %smooth, %flat
         store_output %both, %zero {writeMask=3, location=0}
       }`,
    ].map((text) => parseShader(`nir 1\n${text}`));
    runSteps([passes.linkVaryings(), passes.linkPackVaryings()], ...shaders);
    const read = [];
    forEachInstr(shaders[1].entry, ({ op, data }) => op?.name === 'load_input' && read.push(data.location));
    expect(read).toEqual([1, 2]);
  });

  it('are removed if unread, constant or repeated, but not if read in another way', () => {
    expect(storesAfter([passes.linkVaryings()])).toBe('position 1.0 1.2 3.1 4.0 4.1');
  });

  it('are packed, with flat ones apart', () => {
    expect(storesAfter([passes.linkVaryings(), passes.linkPackVaryings()])).toBe('position 0.0 0.1 0.2 1.0 1.1');
  });

  it('stay where they are under a variable index', () => {
    expect(storesAfter([passes.linkVaryings(), passes.linkPackVaryings()], 'load_view_index')).toBe(
      'position 0.0 0.1 0.2 4.0 4.1',
    );
  });
});
