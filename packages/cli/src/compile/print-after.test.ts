import { expect, it } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { tepui, save } = commandFolder();
save('a.frag', '#version 450\nlayout(location = 0) in vec4 v; out vec4 color; void main() { color = v * v.x; }');
const printed = (...args) => tepui(['compile', 'a.frag', ...args]).stderr;
const headings = (text) => text.match(/(?<=^\/\/ after ).*/gm);

it.each([
  ['vc4', 'vc4-select', /%\d+ = fmul %\d+, %\d+/],
  ['spirv', 'spirv-emit', /OpVectorTimesScalar/],
])('prints the machine IR of %s after %s, and nothing else', (target, phase, product) => {
  const text = printed('--target', target, '--print-after', phase);
  expect(headings(text)).toEqual([`${phase} (fragment)`]);
  expect(text).toMatch(product);
});

it('takes `all` for the passes and then the phases, if they change the IR', () => {
  const names = headings(printed('--target', 'spirv', '--print-after', 'all'));
  expect(names).toContain('opt-simplify');
  expect(names).not.toContain('inline-functions');
  // Encoding leaves the module as it is.
  expect(names.at(-1)).toBe('spirv-emit (fragment)');
});

it('prints a pass that is named even where it has nothing to do', () => {
  expect(headings(printed('--print-after', 'inline-functions'))).toEqual(['inline-functions (no change)']);
});

it('suggests the phase that a misspelt name means', () => {
  expect(printed('--target', 'vc4', '--print-after', 'vc4-shedule')).toMatch(/warning[^]*'vc4-schedule'/);
});

it("prints the phases of a plug-in's target", () => {
  const compile = `([{ stage }], _, { phase }) => {
    const words = phase('toy-select', () => ['one', 'two'], { stage, print: (result) => result.join(' ') });
    return [{ stage, code: new Uint8Array(words.length), statistics: {}, launch: null, assembly: () => '' }];
  }`;
  const target = `{ name: 'toy', rejects: [], pipeline: () => [], compile: ${compile} }`;
  save('toy.mjs', `export default { name: 'toy', targets: [${target}] };`);
  expect(printed('--plugin', './toy.mjs', '--target', 'toy', '--print-after', 'toy-select')).toBe(
    '// after toy-select (fragment)\none two\n',
  );
});
