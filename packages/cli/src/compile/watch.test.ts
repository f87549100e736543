import { spawn } from 'node:child_process';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { expect, it, vi } from 'vitest';
import { bin, commandFolder } from '../test-support/command.js';

const { folder, read, save, tepui } = commandFolder();

/** As an editor does. */
function replace(name, text) {
  save('draft', text);
  renameSync(join(folder, 'draft'), join(folder, name));
}

it('follows sources and includes, through errors and files that are not there yet', async () => {
  const shader = (value) => `#include "a.h"\nvoid main() { gl_FragColor = vec4(${value}); }\n`;
  save('a.frag', shader('RED'));
  const args = [bin, 'compile', 'a.frag', '-I', 'far', '--watch', '--emit', 'nir', '-o', 'out'];
  const child = spawn(process.execPath, args, { cwd: folder });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const until = (check) => vi.waitFor(check, { timeout: 30_000 });
  try {
    await until(() => expect(log).toMatch(/a\.h[^]*failed; watching/));
    const steps = [
      [() => save('far/a.h', '#define RED 0.25\n'), '0.25'],
      [() => replace('far/a.h', '#define RED 0.75\n'), '0.75'],
      [() => replace('a.h', '#define RED 1.5\n'), '1.5'],
      [() => replace('a.frag', shader('RED + 1.0')), '2.5'],
    ];
    for (const [change, value] of steps) {
      change();
      await until(() => expect(read('out')).toContain(`const ${value}`));
    }
  } finally {
    child.kill();
  }
});

it('refuses standard input', () => {
  expect(tepui(['compile', '--watch', '-'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--watch') });
});
