import { lstatSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandFolder } from '../test-support/command.js';
import { writeAll } from './write.js';

const { folder, read, save, shell, tepui } = commandFolder();
const list = (name) => readdirSync(join(folder, name));
const sines = 'gl_FragColor = sin(gl_FragColor * gl_FragCoord);'.repeat(100);
save('p.vert', 'void main() { gl_Position = vec4(1.0); }');
save('p.frag', `void main() { gl_FragColor = gl_FragCoord; ${sines} }`);
const { stdout: assembly } = tepui(['compile', 'p.vert']);

it('keeps the old outputs of all stages when the last is cut short', () => {
  for (const stage of ['vert', 'frag']) save(`cut/out.${stage}.bin`, 'old');
  const { status, stderr } = shell('ulimit -f 1; tepui compile p.vert p.frag -o cut/out.bin');
  expect([status, stderr]).toEqual([1, 'cut/out.frag.bin: error: file too large\n']);
  expect(list('cut').map((name) => read(`cut/${name}`))).toEqual(['old', 'old']);
});

it('fails when standard output is cut short', () => {
  expect(shell('ulimit -f 1; tepui compile p.frag > cut.s')).toMatchObject({
    status: 1,
    stderr: '<stdout>: error: file too large\n',
  });
});

it('puts the old files back when the last cannot take its place', async () => {
  save('back/old', 'old');
  const [old, fresh, last] = ['old', 'fresh', 'last'].map((name) => join(folder, 'back', name));
  function* blockingItsPlace() {
    mkdirSync(last);
    yield 'new';
  }
  const outputs = [
    { file: old, data: 'new' },
    { file: fresh, data: 'new' },
    { file: last, data: blockingItsPlace() },
  ];
  await expect(writeAll(outputs)).rejects.toThrow(/last: error: this is a folder/);
  expect([list('back'), read('back/old')]).toEqual([['last', 'old'], 'old']);
});

it('keeps links and permissions', () => {
  save('real/kept.s', 'old');
  shell('chmod 640 real/kept.s; ln -s real/kept.s kept.s; ln -s real/new.s new.s');
  for (const name of ['kept.s', 'new.s']) {
    tepui(['compile', 'p.vert', '--emit', 'asm', '-o', name]);
    expect([lstatSync(join(folder, name)).isSymbolicLink(), read(`real/${name}`)]).toEqual([true, assembly]);
  }
  expect(statSync(join(folder, 'real/kept.s')).mode & 0o777).toBe(0o640);
  expect(list('real')).toEqual(['kept.s', 'new.s']);
});

it.each([
  ['/dev/stdout', '$compile /dev/stdout', ''],
  ['/dev/stdout in a log', '{ echo first; $compile /dev/stdout; } > log; cat log', 'first\n'],
  ['a descriptor of a file with no name', 'exec 3> gone 4< gone; rm gone; $compile /dev/fd/3; cat <&4', ''],
  ['a FIFO', 'mkfifo fifo; $compile fifo & cat fifo; wait; test -p fifo', ''],
])('writes to %s', (_, script, before) => {
  const run = shell(`compile='tepui compile p.vert --emit asm -o'; ${script}`);
  expect(run).toMatchObject({ status: 0, stdout: before + assembly, stderr: '' });
});

it('names no stage after a stream', () => {
  expect(shell('mkfifo stages; tepui compile p.vert p.frag -o stages').stderr).toMatch(
    /each stage needs a file of its own/,
  );
});
