import fc from 'fast-check';
import { expect, it } from 'vitest';
import { allEntries, dropOn, move, pipelineText, toggle } from './pipeline.js';

const pass = (name) => ({ id: name.charCodeAt(0), pass: name });
const [a, b, c, d] = [...'abcd'].map((name) => name.charCodeAt(0));
const entries = [pass('a'), { id: 1, repeat: [pass('b'), pass('c')] }, pass('d')];

it.each([
  [a, -1, 'a, repeat(b, c), d'],
  [a, 1, 'repeat(a, b, c), d'],
  [b, -1, 'a, b, repeat(c), d'],
  [b, 1, 'a, repeat(c, b), d'],
  [c, 1, 'a, repeat(b), c, d'],
  [d, -1, 'a, repeat(b, c, d)'],
  [1, 1, 'a, d, repeat(b, c)'],
])('moves entry %d by %d', (id, direction, text) => {
  expect(pipelineText(move(entries, id, direction))).toBe(text);
});

it('drops a pass beyond the one that it is dragged to', () => {
  expect(pipelineText(dropOn(entries, a, c))).toBe('repeat(b, c, a), d');
  expect(pipelineText(dropOn(entries, d, a))).toBe('d, a, repeat(b, c)');
  expect(pipelineText(dropOn(entries, b, 1))).toBe('a, b, repeat(c), d');
});

it('leaves out what is off, and a repeat of nothing', () => {
  expect(pipelineText(toggle(entries, 1))).toBe('a, d');
  expect(pipelineText(toggle(toggle(entries, b), c))).toBe('a, d');
  expect(pipelineText(toggle(toggle(entries, b), b))).toBe('a, repeat(b, c), d');
});

it('never loses or repeats an entry', () => {
  const id = fc.constantFrom(a, b, c, d, 1);
  const edits = fc.array(fc.tuple(id, fc.constantFrom(-1, 1), id), { maxLength: 20 });
  const idsOf = (list) => allEntries(list).map((entry) => entry.id);
  const property = fc.property(edits, (list) => {
    const edited = list.reduce((now, [moved, by, onto]) => dropOn(move(now, moved, by), onto, moved), entries);
    expect(idsOf(edited).sort()).toEqual(idsOf(entries).sort());
  });
  fc.assert(property, { seed: 1 });
});
