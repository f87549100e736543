/** The library for drivers in C, against the real command. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../../build/packages.js';
import { buildWithCLibrary } from '../c-library/build.js';
import { attempt, type Suite } from '../suite.js';

export const cLibrary: Suite = {
  name: 'c-library',
  run({ scratch }) {
    const cases = buildWithCLibrary('tools/src/conformance/c-library/cases.c', scratch);
    const command = [process.execPath, join(root, 'packages/cli/bin/tepui.js'), 'compile', '--batch'];
    return ['threads', 'restart', 'failures'].map((name) =>
      attempt(name, () => void execFileSync(cases, [name, ...command], { cwd: scratch, stdio: 'pipe' })),
    );
  },
};
