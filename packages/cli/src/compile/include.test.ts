import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { folder, save, shell, tepui } = commandFolder();
const including = (...paths) => `#version 450\n${paths.map((path) => `#include ${path}\n`).join('')}void main() {}\n`;
save('inc/once.h', '#pragma once\nconst int once = 1;\n');
save('inc/sub/up.h', '#include "../once.h"\n');
save('elsewhere/x.h', 'SECRET\n');
save('inc-other/x.h', 'SECRET\n');
shell('ln -s once.h inc/soft.h; ln inc/once.h inc/hard.h; ln -s inc/sub linked; ln -s inc alias');
shell('ln -s ../elsewhere/x.h inc/out.h; ln -s ../elsewhere inc/out; ln -s loop.h inc/loop.h');

it('reads a file with #pragma once only once, by whichever path', () => {
  const paths = ['inc/once.h', 'inc/soft.h', 'inc/hard.h', 'linked/up.h', join(folder, 'inc/once.h')];
  save('a.vert', including(...paths.map((path) => `"${path}"`)));
  expect(tepui(['compile', 'a.vert'])).toMatchObject({ status: 0, stderr: '' });
  expect(JSON.parse(tepui(['db', 'run', 'a.vert', '-o', '-']).stdout)).toMatchObject({ stage: 'vertex' });
});

it('gives a request what is in its folders, and nothing else', () => {
  const outside = [
    '<../elsewhere/x.h>',
    '<../inc-other/x.h>',
    `"${join(folder, 'elsewhere/x.h')}"`,
    '"x.h"',
    '<out.h>',
    '<out/x.h>',
  ];
  const absent = ['<once.h/below.h>', '<loop.h>', '<sub>', '<a\0b>', `<${'long'.repeat(100)}>`];
  const inside = ['<soft.h>', '<sub/up.h>', `"${join(folder, 'inc/once.h')}"`];
  const requests = [...outside, ...absent, ...inside].map((path) =>
    JSON.stringify({
      includeFolders: ['missing', 'alias'],
      sources: [{ name: 'elsewhere/a.vert', text: including(path) }],
    }),
  );
  const { stdout } = tepui(['compile', '--batch'], requests.join('\n'));
  expect(stdout).not.toContain('SECRET');
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    ...[...outside, ...absent].map(() => ({
      status: 'error',
      message: expect.stringContaining('cannot find the included file'),
    })),
    ...inside.map(() => ({ status: 'ok' })),
  ]);
});
