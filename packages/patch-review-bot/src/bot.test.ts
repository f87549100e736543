import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { reviewPatches } from './index.js';

it.each(['latin1', 'utf16le'])(
  'refuses a configuration saved as %s, whose messages it would garble',
  async (encoding) => {
    const folder = mkdtempSync(join(tmpdir(), 'tepui-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const config = join(folder, 'rules.yml');
    writeFileSync(
      config,
      'version: 1\nrules:\n  limit: { check: line, matches: LIMIT, message: Évitez LIMIT. }\n',
      encoding,
    );
    await expect(reviewPatches([], { config })).rejects.toThrow(/rules\.yml.*utf-8/);
  },
);
