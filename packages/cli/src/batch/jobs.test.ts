import { expect, it } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { save, shell } = commandFolder();

it('answers a later request while an earlier one is still at work', () => {
  // The preset holds its request until the answers have been seen to begin.
  save(
    'slow.mjs',
    `import { statSync } from 'node:fs';
    const nap = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    const wait = () => { for (let naps = 0; naps < 1500 && statSync('answers').size === 0; naps++) nap(); return []; };
    export default { name: 'slow', presets: { wait } };`,
  );
  const sources = [{ name: 'a.frag', text: 'void main() {}' }];
  const requests = [{ id: 'slow', passes: 'wait, default' }, { id: 'quick' }, { id: 'bad', target: 1 }];
  save('requests', requests.map((request) => JSON.stringify({ sources, ...request })).join('\n'));
  const { stdout } = shell('tepui compile --batch --jobs 2 --plugin slow.mjs <requests >answers && cat answers');
  const answers = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(answers[0].id).toBe('quick');
  expect(answers.map(({ id, status }) => `${id} ${status}`).sort()).toEqual(['bad bad-request', 'quick ok', 'slow ok']);
});
