import { stages } from '@tepui/core';
import { expect, it } from 'vitest';
import {
  addFiles,
  chooseStage,
  editFile,
  newFile,
  openFile,
  openFileOf,
  renameFile,
  shownStage,
} from './file-edits.js';
import { findIncluded, rootsOf, stageOf } from './files.js';
import { evidentStage } from './stages.js';
import { jobOf, toggleComparison, withSettings, withSetup } from './state.js';

const filesOf = (texts) => Object.entries(texts).map(([name, text]) => ({ name, text }));
const stateOf = (texts) => ({ sources: filesOf(texts), setups: [{ target: 'rdna3' }] });
const namesOf = (files) => files.map(({ name }) => name).join();
const compute = newFile('compute', []).text;

it('gives a file the stage of code that replaces all of it, unless the program has that stage', () => {
  const state = stateOf({ 'a.frag': '' });
  expect(openFileOf(editFile(state, 'a.frag', compute, true))).toEqual({ name: 'a.comp', text: compute });
  expect(namesOf(editFile(state, 'a.frag', compute, false).sources)).toBe('a.frag');
  const both = stateOf({ 'a.vert': '', 'a.frag': '' });
  expect(namesOf(editFile(both, 'a.frag', newFile('vertex', []).text, true).sources)).toBe('a.vert,a.frag');
});

it.each(stages)('names a new %s shader for its stage, and takes its code for no other', (stage) => {
  const file = newFile(stage, filesOf({ 'x.frag': '' }));
  expect([stageOf(file), evidentStage(file) ?? stage, file.name[0]]).toEqual([stage, stage, 'x']);
});

it('never lets two files have one name', () => {
  const state = stateOf({ 'a.vert': 'v', 'a.frag': 'f' });
  expect(namesOf(renameFile(state, 'a.vert', 'a.frag').sources)).toBe('a-2.frag,a.frag');
  expect(addFiles(state, filesOf({ 'a.frag': 'g' })).sources).toEqual(filesOf({ 'a.vert': 'v', 'a.frag': 'g' }));
});

it('compiles no file that another includes, and no header', () => {
  const files = filesOf({ 'a.frag': '#include "b.frag"\n// #include "c.vert"', 'b.frag': '', 'c.vert': '', 'd.h': '' });
  expect(namesOf(rootsOf(files))).toBe('a.frag,c.vert');
});

it.each([
  ['lib.h', 'x/a.frag', 'x/lib.h'],
  ['../lib.h', 'x/a.frag', 'lib.h'],
  ['deep/more.h', 'x/a.frag', 'inc/deep/more.h'],
  ['elsewhere/lib.h', 'x/a.frag', 'lib.h'],
  ['none.h', 'x/a.frag', undefined],
])('finds %s from %s', (path, from, name) => {
  expect(findIncluded(filesOf({ 'lib.h': '', 'x/lib.h': '', 'inc/deep/more.h': '' }), path, from)?.name).toBe(name);
});

it('keeps the open file and the shown stage together', () => {
  const state = stateOf({ 'a.vert': '', 'a.frag': '', 'b.h': '' });
  const view = (now) => [openFileOf(now).name, shownStage(now, ['vertex', 'fragment'])];
  expect(view(state)).toEqual(['a.frag', 'fragment']);
  expect(view(openFile(state, 'a.vert'))).toEqual(['a.vert', 'vertex']);
  expect(view(openFile(chooseStage(state, 'vertex'), 'b.h'))).toEqual(['b.h', 'vertex']);
  expect(view(chooseStage(openFile(state, 'a.vert'), 'fragment'))).toEqual(['a.frag', 'fragment']);
});

it("keeps a target's edited pipeline while another is chosen, and each side's apart", () => {
  const edited = withSettings(stateOf({ 'a.frag': '' }), { pipeline: [] });
  const away = withSetup(edited, { target: 'vc4' });
  expect([away, withSetup(away, { target: 'rdna3' })].map((state) => jobOf(state, 0).pipeline)).toEqual([
    undefined,
    [],
  ]);
  const compared = withSettings(toggleComparison(edited), { pipeline: undefined });
  expect([0, 1].map((side) => jobOf(compared, side).pipeline)).toEqual([[], undefined]);
});
