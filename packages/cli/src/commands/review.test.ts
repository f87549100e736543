import { expect, test } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { save, tepui } = commandFolder();

test('findings change the exit status of a review only when asked to', () => {
  save('a.patch', '--- a/a.c\n+++ b/a.c\n@@ -0,0 +1 @@\n+x = a->const_index[0];\n');
  const { status, stdout } = tepui(['review', 'a.patch', '--json']);
  expect([status, JSON.parse(stdout).patches[0].findings.at(-1).rule]).toEqual([0, 'raw-index']);
  expect(tepui(['review', 'a.patch', '--fail-on', 'warning']).status).toBe(1);
});
