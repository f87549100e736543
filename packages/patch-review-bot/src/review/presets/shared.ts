import type { RuleSpec } from '../rule.js';

const multiline = { regex: String.raw`\n` };

export const shortIf = String.raw`^.{0,80}\bif\b.{0,200}\s{0,80}\{\s{0,80}\S.{0,200}\s{0,80}\}`;

/** Matches an `if` with no `else`, whose braces hold one short statement and no comment. */
export function needlessBraces(blockKind: string): Record<string, unknown> {
  const simple = ['expression', 'return', 'break', 'continue'].map((name) => ({ kind: `${name}_statement` }));
  return {
    kind: 'if_statement',
    not: {
      any: [
        { inside: { kind: 'else_clause' } },
        { has: { kind: 'else_clause' } },
        { has: { field: 'condition', ...multiline } },
        // Without the braces, an `else` of the outer statement would bind to this one.
        { inside: { kind: 'if_statement' } },
      ],
    },
    has: {
      field: 'consequence',
      kind: blockKind,
      has: { nthChild: 1, any: simple, not: multiline },
      not: { has: { nthChild: 2 } },
    },
  };
}

/** Subjects that git writes, around that of another commit. */
export const madeByGit = '^(?:Revert "|Reapply "|(?:fixup|squash|amend)! )';

export const sharedRules: Readonly<Record<string, RuleSpec>> = {
  'subject-length': {
    check: 'subject-length',
    max: 75,
    unless: madeByGit,
    message: 'The subject has $LENGTH characters; keep it to $MAX.',
  },
  'body-width': {
    check: 'body-width',
    max: 75,
    severity: 'note',
    message: 'The commit message has a line of $LENGTH characters; wrap it at $MAX.',
  },
  'conflict-marker': {
    check: 'line',
    // The line in the middle is left out: seven `=` also underline a heading.
    matches: String.raw`^(?:<{7}|>{7})(?: |\r?$)`,
    ignore: ['**/*.{patch,diff}'],
    severity: 'error',
    message: 'This is a marker from a merge conflict.',
  },
  'trailing-whitespace': {
    check: 'line',
    files: ['**/*.{c,h,cc,cpp,hpp,ts,py}'],
    matches: String.raw`\S[ \t]+$`,
    severity: 'note',
    message: 'This line ends in white space.',
  },
  'comment-alignment': {
    check: 'comment-alignment',
    severity: 'note',
    message: "This line's * is not under the one that opens the comment.",
  },
};
