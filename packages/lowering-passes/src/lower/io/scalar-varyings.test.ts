import { forEachInstr, hasIndex, parseShader } from '@tepui/nir';
import { expect, it } from 'vitest';
import * as passes from '../../index.js';
import { runSteps } from '../../test-support/run-pass.js';

/** Each access that copying an input of this type to an output becomes, as its width and its place. */
function accesses(stage, type, shape, mask, attributes = '') {
  const shader = parseShader(`nir 1
shader ${stage} vulkan
var input @from: ${type} {location=1${attributes}}
var output @to: ${type} {location=2${attributes}}
function @main() {
  %from = deref_var @from
  %x:${shape} = load_deref %from
  %to = deref_var @to
  store_deref %to, %x {writeMask=${mask}}
}`);
  runSteps([passes.lowerIo({ scalarVaryings: true }), ...passes.cleanUp()], shader);
  const found = [];
  forEachInstr(shader.entry, (instr) => {
    if (!hasIndex(instr, 'location')) return;
    const { location, component } = instr.data;
    const slot = instr.sources().at(-1).data[0];
    const what = instr.components ? `load${instr.components}` : `store${instr.src(0).components}`;
    found.push(`${what}@${location + slot}.${component}`);
  });
  return found.join(' ');
}

it('splits the outputs of a vertex shader, and leaves its attributes whole', () => {
  expect(accesses('vertex', 'vec3', '32x3', 0b101)).toBe('load3@1.0 store1@2.0 store1@2.2');
});

it('splits the inputs of a fragment shader, and leaves its colours whole', () => {
  expect(accesses('fragment', 'vec2', '32x2', 0b11, ', component=2')).toBe('load1@1.2 load1@1.3 store2@2.2');
});

it('splits doubles into words, across locations', () => {
  expect(accesses('vertex', 'dvec3', '64x3', 0b110)).toBe(
    'load4@1.0 load2@2.0 store1@2.2 store1@2.3 store1@3.0 store1@3.1',
  );
});
