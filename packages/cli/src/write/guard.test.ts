import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { read, save, shell } = commandFolder();
const test = readFileSync(join(import.meta.dirname, '../../../../examples/gradient.shader_test'), 'latin1');
const inputs = {
  'db/a.comp': '#version 450\n#include "a.h"\nvoid main() {}\n',
  'db/a.h': 'layout(local_size_x = 1) in;\n',
  'db/b.comp': '#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}\n',
  'p.vert': 'void main() { gl_Position = vec4(1.0); }',
  'p.frag': 'void main() { gl_FragColor = vec4(1.0); }',
  'plugin.mjs': "export { default } from './part.mjs';",
  'part.mjs': "export default { name: 'empty' };",
  'options.json': '{}',
  'known.txt': '# none\n',
  'tests/g.shader_test': test,
  'site/explorer.js': 'void main() {}',
  'mail/cur/1': 'From: a@example.org\nSubject: hello\n\nHello\n',
  'review.yml': 'version: 1\n',
};
for (const [name, text] of Object.entries(inputs)) save(name, text);
shell('ln db/b.comp hard; ln -s db/b.comp soft; ln tests/g.shader_test g.png; ln -s new.xml new.png');

it.each([
  'compile db/b.comp -o ./db/../db/b.comp',
  'compile db/b.comp -o hard',
  'compile db/b.comp -o soft',
  'compile - --stage comp -o db/b.comp < db/b.comp',
  'compile db/b.comp -o /dev/stdout >> db/b.comp',
  'compile db/b.comp >> db/b.comp',
  'compile db/a.comp -E >> db/a.h',
  'compile db/a.comp -E -o db/a.h',
  'compile p.vert p.frag -o p',
  'compile db/b.comp --target-options options.json -o options.json',
  'compile db/b.comp --plugin plugin.mjs -o plugin.mjs',
  'compile db/b.comp --plugin plugin.mjs -o part.mjs',
  'reduce db/b.comp -o hard',
  'db run db/b.comp -o db/b.comp',
  'db run db --shard 1/2 -o hard',
  'db run db -j 1 -o db/a.h',
  'test tests --junit tests/g.shader_test',
  'test tests --expect known.txt --junit known.txt',
  'test tests --png g.png',
  'explore site/explorer.js --stage fragment -o site',
  'review mail -o mail/cur/1',
  'review - -o mail/cur/1 < mail/cur/1',
  'review mail --config review.yml -o review.yml',
])('tepui %s is refused', (command) => {
  const { status, stderr } = shell(`tepui ${command}`);
  expect([status, stderr]).toEqual([1, expect.stringContaining('this is an input, and would be overwritten')]);
  for (const [name, text] of Object.entries(inputs)) expect(read(name)).toBe(text);
});

it('refuses two outputs in one file', () => {
  expect(shell('tepui test tests --junit new.xml --png new.png')).toMatchObject({
    status: 1,
    stderr: "new.png: error: two outputs would go to this file, which is also 'new.xml'\n",
  });
});

it('writes beside the inputs, in a folder that it reads, again and again', () => {
  const commands = 'tepui db run db -j 1 -o db/run.jsonl && tepui test tests --device nir --png tests/png';
  expect(shell(`${commands} && ${commands}`).status).toBe(0);
  expect(read('tests/png/tests/g.shader_test.png')).toMatch(/^.PNG/);
  expect(read('db/run.jsonl')).toMatch(/^{"version":1,"shader":"a.comp","target":"rdna3","stage":"compute"/);
});
