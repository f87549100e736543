import { text as read } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { reviewPatches } from '../index.js';
import { added, commit, diff, mail } from '../test-support/mail.js';
import { temporaryFile } from '../test-support/repository.js';
import { parseConfig } from './config.js';

function review(diffs, settings = '', options = {}) {
  const mails = diffs.map((changes, at) =>
    mail({ subject: `[PATCH ${at + 1}/${diffs.length}] ir: Step ${at + 1}`, body: commit(changes) }),
  );
  const config = temporaryFile(`version: 1\nextends: [mesa]\n${settings}`);
  return reviewPatches([temporaryFile(mails.join(''))], { config, ...options });
}

const places = async (...args) =>
  (await review(...args))
    .report()
    .patches.flatMap(({ findings }) => findings.map(({ file, line }) => `${file}:${line}`));

const [first, second] = [0, 1].map((index) => `x = a->const_index[${index}];`);

test.each([
  [`${first} /* tepui-ignore raw-index */\n${second}`, ['a.c:11']],
  [`// tepui-ignore indentation, raw-index: no accessor has it\n${first}\n${second}`, ['a.c:12']],
  [`${first} /* tepui-ignore raw */`, ['a.c:10']],
])('a comment silences one finding in %j', async (code, expected) => {
  expect(await places([added('a.c', code)])).toEqual(expected);
});

test('so does a comment that a later patch adds', async () => {
  expect(await places([added('a.c', first), diff('a.c', ['+/* tepui-ignore raw-index */', ` ${first}`])])).toEqual([]);
});

test.each([
  ["file: a.c, text: 'index[1]'", ['a.c:10', 'b.c:10']],
  ["file: 'a.*'", ['b.c:10']],
  ['subject: Step 2', ['a.c:10', 'a.c:11']],
])('the configuration silences by %s', async (fields, expected) => {
  const diffs = [added('a.c', `${first}\n${second}`), added('b.c', second)];
  expect(await places(diffs, `silence: [{ rule: raw-index, ${fields} }]`)).toEqual(expected);
});

test.each([
  ['silence: [{ rule: raw-idnex, file: a.c }]', 'silence.0.rule: there is no rule "raw-idnex"'],
  ['silence: [{ rule: raw-index }]', 'silence.0: needs a "file"'],
  ['post: all', 'post: Invalid option'],
])('%s is refused', async (settings, message) => {
  await expect(review([added('a.c', first)], settings)).rejects.toThrow(message);
});

test('a note is reported, and mailed only when the team asks for that', async () => {
  const diffs = [added('a.c', 'a(); ')];
  const mailed = async (...args) => read((await review(diffs, ...args)).format('mail'));
  expect([await places(diffs), await mailed()]).toEqual([['a.c:10'], '']);
  expect(await mailed('post: note')).toContain('trailing-whitespace');
  expect(await mailed('post: error', { post: 'note' })).toContain('trailing-whitespace');
});

test('a file written for release 0.1.0 opens whole', () => {
  const changed = {
    'subject-length': { max: 72, severity: 'error' },
    'body-width': { max: 80 },
    'trailing-whitespace': { files: ['**/*.c'] },
    'comment-alignment': { languages: ['c'] },
    'needless-braces': { ignore: ['old/**'] },
    'subject-prefix': { matches: '^\\w+: ' },
    'sign-off': { key: 'Acked-by' },
    'raw-index': { constraints: {} },
    'literal-operand-bound': { mentions: 'operands' },
    'insert-after-removed': { severity: 'warning' },
    'wrong-opcode-table': { message: 'Wrong table.' },
    'comment-arity': { terms: ['unop', 'binop'] },
    'pass-needs-test': { on: 'changed', requires: ['$DIR/$NAME.spec.ts'] },
    // A team's own rule, under a name that a preset has taken since.
    indentation: { check: 'line', matches: '^\\t', message: 'No tabs.' },
    'no-alloca': { check: 'structure', languages: ['c'], match: { pattern: 'alloca($SIZE)' }, message: 'No.' },
  };
  const dropped = ['subject-style', 'pass-needs-changeset', 'no-any', 'no-non-null-assertion', 'no-focused-test'];
  const measure = {
    copy: ['node_modules'],
    build: 'make',
    tests: [{ name: 'unit', run: 'make test', failure: '^FAIL (.+)' }],
    shaderDb: 'make db',
    timeLimit: 60,
  };
  const rules = { ...changed, ...Object.fromEntries(dropped.map((id) => [id, 'off'])) };
  const stored = { version: 1, extends: ['tepui', 'mesa'], trailers: ['Reviewed-by|Acked-by'], rules, measure };

  const config = parseConfig(JSON.stringify(stored), 'team.yml');
  const byId = Object.fromEntries(config.rules.map((rule) => [rule.id, rule]));
  expect(config).toMatchObject({ trailers: stored.trailers, measure });
  expect(byId).toMatchObject(changed);
  expect(dropped.filter((id) => id in byId)).toEqual([]);
});
