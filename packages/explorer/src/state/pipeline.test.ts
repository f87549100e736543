import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { add, allEntries, dropOn, move, passesArgument, pipelineText, remove, toggle } from './pipeline.js';

const pass = (name) => ({ id: `${name}#1`, pass: name });
const [a, b, c, d] = [...'abcd'].map((name) => `${name}#1`);
const loop = 'repeat#1';
const entries = [pass('a'), { id: loop, repeat: [pass('b'), pass('c')] }, pass('d')];

it.each([
  [a, -1, 'a, repeat(b, c), d'],
  [a, 1, 'repeat(a, b, c), d'],
  [b, -1, 'a, b, repeat(c), d'],
  [b, 1, 'a, repeat(c, b), d'],
  [c, 1, 'a, repeat(b), c, d'],
  [d, -1, 'a, repeat(b, c, d)'],
  [loop, 1, 'a, d, repeat(b, c)'],
])('moves entry %s by %d', (id, direction, text) => {
  expect(pipelineText(move(entries, id, direction))).toBe(text);
});

it('drops a pass beyond the one that it is dragged to', () => {
  expect(pipelineText(dropOn(entries, a, c))).toBe('repeat(b, c, a), d');
  expect(pipelineText(dropOn(entries, d, a))).toBe('d, a, repeat(b, c)');
  expect(pipelineText(dropOn(entries, b, loop))).toBe('a, b, repeat(c), d');
});

it('leaves out what is off, and a repeat of nothing', () => {
  expect(pipelineText(toggle(entries, loop))).toBe('a, d');
  expect(pipelineText(toggle(toggle(entries, b), c))).toBe('a, d');
  expect(pipelineText(toggle(toggle(entries, b), b))).toBe('a, repeat(b, c), d');
});

it('never loses or repeats an entry', () => {
  const id = fc.constantFrom(a, b, c, d, loop);
  const edits = fc.array(fc.tuple(id, fc.constantFrom(-1, 1), id), { maxLength: 20 });
  const idsOf = (list) => allEntries(list).map((entry) => entry.id);
  const property = fc.property(edits, (list) => {
    const edited = list.reduce((now, [moved, by, onto]) => dropOn(move(now, moved, by), onto, moved), entries);
    expect(idsOf(edited).sort()).toEqual(idsOf(entries).sort());
  });
  fc.assert(property, { seed: 1 });
});

it.each([
  [undefined, 'b, a, repeat(b, c), d'],
  [b, 'a, repeat(b, b, c), d'],
  [loop, 'a, repeat(b, b, c), d'],
  ['a-phase', 'a, repeat(b, c), d, b'],
])('adds a pass after %s, with an id of its own', (after, text) => {
  const added = add(entries, 'b', after);
  expect([pipelineText(added.entries), added.id]).toEqual([text, 'b#2']);
  expect(remove(added.entries, added.id)).toEqual(entries);
});

it('keeps the passes of a repeat that is removed', () => {
  expect(pipelineText(remove(entries, loop))).toBe('a, b, c, d');
});

it('gives a shell the text as one word', () => {
  const odd = add(entries, "e{x=$HOME, y='}", d).entries;
  expect(execFileSync('sh', ['-c', `printf %s ${passesArgument(odd)}`], { encoding: 'utf8' })).toBe(pipelineText(odd));
});
