/** The conventions of Tepui's own repository. */
import type { Preset } from '../rule.js';
import { needlessBraces, sharedRules, shortIf } from './shared.js';

const tests = ['**/*.test.ts', '**/test-support/**'];
const passes = {
  files: ['packages/lowering-passes/src/**/{lower,opt}-*.ts'],
  ignore: tests,
};
const typescript = { check: 'structure' as const, languages: ['typescript' as const] };

export const tepui: Preset = {
  trailers: ['Reviewed-by'],
  rules: {
    ...sharedRules,
    'subject-style': {
      check: 'subject',
      matches: String.raw`^(?!fixup!|squash!|WIP\b).*[^.]$`,
      message: 'Write the subject as a finished, imperative phrase with no full stop.',
    },
    'pass-needs-test': {
      check: 'companion',
      ...passes,
      requires: ['$DIR/*.test.ts'],
      message: 'A new pass comes with a test beside it, such as $NAME.test.ts.',
    },
    'pass-needs-changeset': {
      check: 'companion',
      ...passes,
      on: 'changed',
      requires: ['.changeset/*.md'],
      message: 'Users can see a change to a pass, so add a changeset.',
    },
    'needless-braces': {
      ...typescript,
      mentions: shortIf,
      // Braces stay where the statement would not fit on the line of its condition.
      match: { ...needlessBraces('statement_block'), regex: '^(?s).{0,100}$' },
      severity: 'note',
      message: 'The braces around a single statement are not needed.',
    },
    'no-any': {
      ...typescript,
      ignore: tests,
      mentions: 'any',
      match: { kind: 'predefined_type', regex: '^any$' },
      message: 'Source is strictly typed: use a real type, or unknown.',
    },
    'no-non-null-assertion': {
      ...typescript,
      mentions: String.raw`[\w)\]]!`,
      match: { kind: 'non_null_expression' },
      message: 'Check the value instead of asserting that it is there.',
    },
    'no-focused-test': {
      ...typescript,
      mentions: String.raw`\.(?:only|skip)`,
      match: { kind: 'member_expression', regex: String.raw`^(it|test|describe)\.(only|skip)$` },
      severity: 'error',
      message: 'This keeps tests from running, and a skip is not a pass.',
    },
  },
};
