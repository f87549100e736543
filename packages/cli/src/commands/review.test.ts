import { expect, test } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { save, tepui } = commandFolder();

test('findings change the exit status of a review only when asked to', () => {
  save('a.patch', '--- a/a.c\n+++ b/a.c\n@@ -0,0 +1 @@\n+x = nir_op_infos[load->intrinsic];\n');
  const { status, stdout } = tepui(['review', 'a.patch', '--json']);
  expect([status, JSON.parse(stdout).patches[0].findings.at(-1).rule]).toEqual([0, 'wrong-opcode-table']);
  expect(tepui(['review', 'a.patch', '--fail-on', 'warning']).status).toBe(1);
});
