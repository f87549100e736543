import { expect, it } from 'vitest';
import { examples } from '../state/examples.js';
import { editFile } from '../state/file-edits.js';
import { Programs } from '../state/programs.js';
import { History } from './undo.js';
import { Workspace } from './workspace.js';

function storageOf(items = new Map()) {
  return {
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index],
    getItem: (key) => items.get(key),
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

const first = { sources: examples[0].sources, setups: [{ target: 'rdna3' }] };
const address = { replace() {}, push() {}, cancel() {} };
const open = (storage) => new Workspace(first, examples, new Programs(storage), address);
const type = (workspace, text) => workspace.update((state) => editFile(state, state.sources[0].name, text, false));
const ownTitles = (workspace) => workspace.list().own.map(({ title }) => title);

it('keeps an edited example in the list, also for the next visit', () => {
  const storage = storageOf();
  const workspace = open(storage);
  type(workspace, 'one');
  type(workspace, 'two');
  workspace.choose(examples[0].title);
  type(workspace, 'three');
  workspace.choose(examples[1].title);
  expect(ownTitles(workspace)).toEqual(['julia.frag', 'julia.frag (2)']);

  const later = open(storage);
  later.choose(later.list().own[0].key);
  expect([later.state.sources[0].text, ownTitles(later).length]).toEqual(['two', 2]);
});

it("lists a link's program once, however often it is opened", () => {
  const workspace = open(storageOf());
  const linked = { ...first, sources: [{ name: 'a.frag', text: '' }] };
  for (const state of [linked, undefined, linked]) workspace.arrive(state);
  expect(ownTitles(workspace)).toEqual(['a.frag']);
});

it('works on where storage is full or damaged', () => {
  const full = () => {
    throw new Error('quota');
  };
  const workspace = open(Object.assign(storageOf(new Map([['tepui.program.v2.x', '{']])), { setItem: full }));
  type(workspace, 'mine');
  workspace.choose(examples[1].title);
  expect(ownTitles(workspace)).toEqual(['julia.frag']);
});

it('can undo each action that drops text, and forgets the notice at the next', () => {
  const workspace = open(storageOf());
  const files = ['a.vert', 'a.frag'].map((name) => ({ name, text: name }));
  workspace.bring(files);
  const actions = [
    () => workspace.removeFile('a.vert'),
    () => workspace.bring([{ name: 'a.frag', text: 'other' }]),
    () => workspace.deleteProgram(),
  ];
  for (const act of actions) {
    act();
    expect(workspace.state.sources).not.toEqual(files);
    workspace.notice.undo();
    expect([workspace.state.sources, workspace.notice, ownTitles(workspace)]).toEqual([
      files,
      undefined,
      ['a.vert, a.frag'],
    ]);
  }
});

it('goes back and forth in a history, and no further', () => {
  const history = new History();
  history.record(undefined);
  history.record(1);
  expect([history.go('undo', 2), history.go('undo', 1), history.go('undo', undefined)]).toEqual([
    1,
    undefined,
    undefined,
  ]);
  expect(history.go('redo', undefined)).toBe(1);
  history.record(1);
  expect(history.can('redo')).toBe(false);
});
