import { describe, expect, test } from 'vitest';
import { added, commit, diff, mail, reportOf } from '../test-support/mail.js';
import { parseConfig, presetConfig } from './config.js';

/** The findings on each of a series of diffs, as `rule:line`. */
async function findings(diffs, config) {
  const mails = diffs.map((changes, at) =>
    mail({ subject: `[PATCH ${at + 1}/${diffs.length}] ir: Step`, body: commit(changes) }),
  );
  const { patches } = await reportOf(mails.join(''), config);
  return patches.map((patch) => patch.findings.map(({ rule, line }) => `${rule}:${line}`));
}

describe.each(['a.c', 'a.cpp'])('the Mesa preset on %s', (path) => {
  test.each([
    ['if (a) {\n   b();\n}', ['needless-braces:10']],
    ['if (a) {\n   b();\n} else {\n   c();\n}', []],
    ['if (a) {\n   /* why */\n   b();\n}', []],
    ['if (a &&\n    c) {\n   b();\n}', []],
    ['if (a) {\n   b();', []],
    ['}\n} else if (a) {\n   b();\n}\nif (c) {\n   return;\n}', ['needless-braces:14']],
    ['x = 1;\ny = load->const_index[2];', ['raw-index:11']],
    ['y = load->const_index[slot]; /* load->const_index[0] */', []],
    ['for (int n = 0; n < 3; ++n) {\n   visit(e->operands[n]);\n   more();', ['literal-operand-bound:10']],
    ['for (n = 0; n <= 2; n++)\n   visit(alu->src[n].swizzle);', ['literal-operand-bound:10']],
    ['for (n = 0; n < 2; n++)\n   use(ir->operands[n]);', []],
    [
      'void f() {\nif (ir->operation != ir_triop_fma)\n   return;\nfor (n = 0; n < 3; n++)\n   use(ir->operands[n]);\n}',
      [],
    ],
    [
      'void f() {\nif (ir->operation == ir_unop_neg)\n   return;\nfor (n = 0; n < 4; n++)\n   use(ir->operands[n]);\n}',
      ['literal-operand-bound:13'],
    ],
    ['switch (alu->op) {\ncase nir_op_ffma:\nfor (n = 0; n < 3; n++)\n   use(alu->src[n]);\n}', []],
    ['assert(alu->op == nir_op_vec4);\nfor (n = 0; n < 4; n++)\n   use(alu->src[n]);', []],
    ['if (other->op == nir_op_vec4)\nfor (n = 0; n < 4; n++)\n   use(alu->src[n]);', ['literal-operand-bound:11']],
    ['for (n = 0; n < 3; n++)\n   vec->src[n] = e->operands[0];', []],
    [
      'void f() {\nif (a)\n   nir_instr_insert_after(old, new_one);\nnir_instr_remove(old);\n}',
      ['insert-after-removed:12'],
    ],
    ['ir->insert_after(copy);\nir->remove();', ['insert-after-removed:10']],
    ['nir_instr_insert_after(a, b);\nnir_instr_remove(c);', []],
    ['void f() {\nnir_instr_insert_after(a, b);\n}\nvoid g() {\nnir_instr_remove(a);\n}', []],
    ['n = nir_intrinsic_infos[alu->op].num_srcs;', ['wrong-opcode-table:10']],
    ['int f(nir_intrinsic_op op) {\nreturn nir_op_infos[op].num_inputs;\n}', ['wrong-opcode-table:11']],
    ['int f(nir_op op, nir_intrinsic_op other) {\nreturn nir_op_infos[op].num_inputs;\n}', []],
    ['   /* One,\n    * two,\n     * three,\n     * four.\n    */', ['comment-alignment:12']],
    ['\t/* One,\n         * two.\n\t */\n*p = 1;', ['indentation:10']],
    ['/* Make a triop. */\nop = ir_binop_add;', ['comment-arity:10']],
  ])('%j', async (code, expected) => {
    expect(await findings([added(path, code)])).toEqual([expected]);
  });
});

test('only added lines are reported', async () => {
  const lines = [' x = a->const_index[0];', '-y = a->const_index[1];', '+z = a->const_index[2];'];
  expect(await findings([diff('a.c', lines)])).toEqual([['raw-index:11']]);
});

test('what a later patch mends is not reported', async () => {
  const first = added('a.c', 'if (a) {\n   b();\n}\nx = a->const_index[0];\ny = a->const_index[1];');
  const shift = diff('a.c', [' top();', '+more();'], 1);
  const mend = diff('a.c', [' if (a) {', '    b();', '+   c();', ' }', '-x = a->const_index[0];'], 11);
  expect(await findings([first, shift, mend])).toEqual([['raw-index:14'], [], []]);
});

test('the commit message is checked', async () => {
  const body = `${'word '.repeat(20)}\n\n    ${'code '.repeat(20)}\n---\n${added('a.c', 'a();')}`;
  const { patches } = await reportOf(mail({ subject: `[PATCH] ${'Long '.repeat(16)}`, body }));
  expect(patches[0].findings.map(({ rule }) => rule)).toEqual([
    'subject-length',
    'body-width',
    'subject-prefix',
    'sign-off',
  ]);
});

test.each([
  ['2000 -> 1990 (-0.50%)', '300 -> 290 (-3.33%)', []],
  ['2,000,000 -> 1,999,990 (<.01%)', '300 ->\n290 (-3.3%)', []],
  ['2000 -> 1990 (-5.00%)', '300 -> 290 (-3.33%)', [/says -5.00%, but it is 2000 -> 1990 \(-0.50%\)/]],
  ['2000 -> 1990 (-0.50%)', '300 -> 270 (-10.00%)', [/changes by -10, but .* by -30/]],
])('the arithmetic of %s and %s', async (total, affected, expected) => {
  const text = `total cycles in shared programs: ${total}\ncycles in affected programs: ${affected}`;
  const { patches } = await reportOf(mail({ subject: '[PATCH] ir: Fold', body: commit(added('a.c', 'a();'), text) }));
  expect(patches[0].findings.map(({ message }) => message)).toEqual(expected.map((one) => expect.stringMatching(one)));
});

test('the Tepui preset wants a test and a changeset with a pass, in any patch of the series', async () => {
  const pass = added('packages/lowering-passes/src/opt/opt-x.ts', 'let a: any = b!.c;\nif (a) {\n  f();\n}').replace(
    /--- a.*/,
    '--- /dev/null',
  );
  const code = ['no-any:10', 'no-non-null-assertion:10', 'needless-braces:11'];
  const config = presetConfig('tepui');
  expect(await findings([pass], config)).toEqual([['pass-needs-test:null', 'pass-needs-changeset:null', ...code]]);
  const rest =
    added('packages/lowering-passes/src/opt/opt-x.test.ts', 'test.only(f);') + added('.changeset/x.md', 'Add x');
  expect(await findings([pass, rest], config)).toEqual([code, ['no-focused-test:10']]);
});

test('a configuration adds, changes and drops rules', async () => {
  const text = `
    version: 1
    extends: [mesa]
    rules:
      raw-index: off
      subject-length: { max: 5 }
      no-log:
        check: structure
        languages: [typescript]
        match: { pattern: 'console.log($TEXT)' }
        message: Do not log $TEXT.`;
  const body = commit(added('a.c', 'x = a->const_index[0];') + added('a.ts', 'console.log(x);'));
  const { patches } = await reportOf(mail({ subject: '[PATCH] ir: Step', body }), parseConfig(text, 'team.yml'));
  expect(patches[0].findings.map(({ message }) => message)).toEqual([
    'The subject has 8 characters; keep it to 5.',
    'Do not log x.',
  ]);
});

test.each(['\r\n', '\r'])('a configuration whose lines end in %j reads the same', async (end) => {
  const text = ['version: 1', 'extends: [mesa]', 'rules:', '  subject-length: { max: 5 }', ''].join(end);
  const { patches } = await reportOf(
    mail({ subject: '[PATCH] ir: Step', body: commit(added('a.c', 'a();')) }),
    parseConfig(text, 'team.yml'),
  );
  expect(patches[0].findings.map(({ message }) => message)).toContain('The subject has 8 characters; keep it to 5.');
});

test.each([
  ['version: 2', /team.yml: error: version: this release reads "version: 1"/],
  ['version: 1\nrule: {}', /Unrecognized key: "rule"/],
  ['version: 1\nrules: { typo: off }', /rules.typo: no preset/],
  ['version: 1\nrules: { bare: }', /rules.bare: must be 'off', or/],
  ['version: 1\nrules: { a: { check: line, matches: "(", message: m } }', /rules.a.matches: this is not a regular/],
  [
    'version: 1\nrules: { a: { check: structure, match: { kind: nope }, message: m } }',
    /rules.a.match is no rule for c/,
  ],
  ['version: [', /line 1/],
])('the configuration %j is refused', async (text, message) => {
  await expect(async () => findings([added('a.c', 'a();')], parseConfig(text, 'team.yml'))).rejects.toThrow(message);
});
