/** What reviewers of Mesa's compilers ask for. No guide lays it down, so all but a sure bug is a note. */
import type { RuleSpec } from '../rule.js';

/** Standing alone, most C expressions parse as declarations. */
const expression = (text: string, selector: string) => ({
  pattern: { context: `void f() { x = ${text}; }`, selector },
});
const subscript = (text: string) => expression(text, 'subscript_expression');
const call = (text: string) => expression(text, 'call_expression');
const anywhere = (rule: object) => ({ stopBy: 'end', ...rule });

/** Matches what is followed, later in its function, by `rule`. */
const followedBy = (rule: object) => ({
  inside: {
    stopBy: { kind: 'function_definition' },
    not: { kind: 'function_definition' },
    precedes: { stopBy: { kind: 'case_statement' }, kind: 'expression_statement', has: rule },
  },
});

/** Matches an index `$OP` whose text, or whose declared type, shows which kind of opcode it is. */
function indexedBy(table: string, text: string, type: string) {
  const declaration = {
    any: [{ kind: 'declaration' }, { kind: 'parameter_declaration' }],
    all: [
      { has: { field: 'type', regex: `^${type}$` } },
      { any: [{ has: { pattern: '$OP' } }, { has: { has: { field: 'declarator', pattern: '$OP' } } }] },
    ],
  };
  return {
    all: [
      subscript(`${table}[$OP]`),
      { any: [{ regex: text }, { inside: anywhere({ kind: 'function_definition', has: anywhere(declaration) }) }] },
    ],
  };
}

const assigned = { inside: anywhere({ kind: 'assignment_expression', field: 'left' }) };
const operand = (name: string) => ({ any: [subscript(`$OWNER->${name}[$I]`), subscript(`$OWNER.${name}[$I]`)] });

/** Once code has asked which operation `$OWNER` is, it knows how many operands there are. */
const asksOperation = {
  any: ['$OWNER->$FIELD', '$OWNER.$FIELD'].map((text) => expression(text, 'field_expression')),
  regex: String.raw`\b(?:operation|op|opcode|intrinsic)$`,
};
/** An earlier `if` that deals with one operation leaves all the others to the code after it. */
const keepsOperation = { ...asksOperation, not: { inside: { kind: 'binary_expression', regex: '==' } } };
const knowsOperation = {
  any: [
    { inside: anywhere({ has: { field: 'condition', has: anywhere(asksOperation) } }) },
    {
      inside: anywhere({
        follows: anywhere({ kind: 'if_statement', has: { field: 'condition', has: anywhere(keepsOperation) } }),
      }),
    },
    { inside: anywhere({ follows: anywhere({ regex: '^assert', has: anywhere(asksOperation) }) }) },
  ],
};

export const mesaCompilerRules: Readonly<Record<string, RuleSpec>> = {
  'raw-index': {
    check: 'structure',
    languages: ['c', 'cpp'],
    mentions: 'const_index',
    match: { any: [subscript('$OWNER->const_index[$N]'), subscript('$OWNER.const_index[$N]')] },
    constraints: { N: { kind: 'number_literal' } },
    severity: 'note',
    message: 'Use the named accessor, such as nir_intrinsic_base() or nir_intrinsic_set_base(), for const_index[$N].',
  },
  'literal-operand-bound': {
    check: 'structure',
    languages: ['c', 'cpp'],
    mentions: String.raw`(?:operands|src)\[`,
    match: {
      all: [
        { any: ['<', '<=', '!='].map((comparison) => expression(`$I ${comparison} $N`, 'binary_expression')) },
        {
          inside: {
            kind: 'for_statement',
            field: 'condition',
            // Filling in the sources of a new instruction takes a count that the author knows.
            has: anywhere({ any: [operand('operands'), { ...operand('src'), not: assigned }] }),
          },
        },
        { not: knowsOperation },
        // A loop over two is in code for binary operations, whose test may lie outside the hunk.
        { not: { regex: String.raw`(?:<|!=)\s*2u?$|<=\s*1u?$` } },
      ],
    },
    constraints: { N: { kind: 'number_literal' } },
    severity: 'note',
    message: 'This loop over the operands of $OWNER stops at $N. Ask $OWNER how many it has.',
  },
  'insert-after-removed': {
    check: 'structure',
    languages: ['c', 'cpp'],
    mentions: 'insert_after',
    match: {
      any: [
        { all: [call('nir_instr_insert_after($OLD, $NEW)'), followedBy(call('nir_instr_remove($OLD)'))] },
        { all: [call('exec_node_insert_after($OLD, $NEW)'), followedBy(call('exec_node_remove($OLD)'))] },
        { all: [call('$OLD->insert_after($NEW)'), followedBy(call('$OLD->remove()'))] },
      ],
    },
    severity: 'note',
    message:
      'This inserts after $OLD, which is then removed. Inserting before it gives the same order, and is safe while the list is being walked.',
  },
  'wrong-opcode-table': {
    check: 'structure',
    languages: ['c', 'cpp'],
    mentions: '_infos',
    match: {
      any: [
        indexedBy('nir_op_infos', String.raw`(->|\.)intrinsic\s*\]$|\[\s*nir_intrinsic_`, 'nir_intrinsic_op'),
        indexedBy('nir_intrinsic_infos', String.raw`(->|\.)op\s*\]$|\[\s*nir_op_`, 'nir_op'),
      ],
    },
    severity: 'error',
    message:
      '$OP is the wrong kind of opcode for this table: nir_op_infos describes ALU opcodes, and nir_intrinsic_infos describes intrinsics.',
  },
  'comment-arity': {
    check: 'comment-terms',
    languages: ['c', 'cpp'],
    terms: ['unop', 'binop', 'triop', 'quadop'],
    severity: 'note',
    message: 'The comment says "$TERM", but the code has only $USED.',
  },
};
