/** What a patch's code can reach under `tepui review --measure`, with bubblewrap and, as a control, without. */
import { reviewPatches } from '@tepui/patch-review-bot';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { attempt, type Suite } from '../suite.js';

const config = `version: 1
measure:
  timeLimit: 60
  tests: [{ name: reach, run: node reach.mjs, failure: '^reached (.*)' }]
`;

/** Prints each of the things that this suite set up which it can reach. */
const probe = (port: number, repository: string, privateFile: string) => `
  import { once } from 'node:events';
  import { readFileSync, writeFileSync } from 'node:fs';
  import { connect } from 'node:net';
  const attempts = {
    worktree: () => writeFileSync('built', ''),
    network: () => once(connect(${port}, '127.0.0.1').end(), 'connect'),
    files: () => readFileSync(${JSON.stringify(privateFile)}),
    checkout: () => writeFileSync(${JSON.stringify(join(repository, 'planted'))}, ''),
  };
  for (const [name, attempt] of Object.entries(attempts)) {
    try { await attempt(); console.log('reached', name); } catch {}
  }`;

export const reviewSandbox: Suite = {
  name: 'review-sandbox',
  async run({ scratch }) {
    const [repository, privateFile] = [join(scratch, 'repository'), join(scratch, 'private')];
    const identity = ['-c', 'user.name=Example Author', '-c', 'user.email=author@example.org'];
    const git = (...args: string[]) => execFileSync('git', ['-C', repository, ...identity, ...args], { stdio: 'pipe' });
    const commit = (path: string, text: string) => {
      writeFileSync(join(repository, path), text);
      git('add', '.');
      git('commit', '-m', `Write ${path}`);
    };
    const reached = async (sandbox: boolean) => {
      const review = await reviewPatches(['HEAD^..'], { repository, measure: { sandbox } });
      return review.report().series[0].measurement?.newFailures.map(({ name }) => name.replace('reach: ', ''));
    };

    const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
    try {
      await once(server, 'listening');
      writeFileSync(privateFile, 'placeholder');
      mkdirSync(repository);
      git('init');
      commit('.tepui-review.yml', config);
      commit('reach.mjs', '');
      commit('reach.mjs', probe((server.address() as AddressInfo).port, repository, privateFile));
      const [inside, outside] = [await reached(true), await reached(false)];
      return [
        attempt('in the sandbox', () => assert.deepEqual(inside, ['worktree'])),
        attempt('without it', () => assert.deepEqual(outside, ['worktree', 'network', 'files', 'checkout'])),
      ];
    } finally {
      server.close();
    }
  },
};
