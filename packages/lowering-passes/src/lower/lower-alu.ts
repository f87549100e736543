import { CompileError, type BitSize } from '@tepui/core';
import { aluOpNamed, definePass, opcodeFeature, ownBitSize, type AluInstr, type AluOp } from '@tepui/nir';
import { applyRules } from '../opt/algebraic/apply-rules.js';
import { RuleSet } from '../opt/algebraic/rule-set.js';
import { expansionRules } from '../opt/algebraic/rules/expansion.js';

const expansions = new RuleSet(expansionRules);

/** For hardware that lacks an opcode. `ops` names them, each at all sizes (`fdiv`) or at one (`fdiv@32`). */
export const lowerAlu = definePass({
  name: 'lower-alu',
  summary: 'Spells out the chosen opcodes with simpler ones.',
  defaults: { ops: ['flrp', 'fmod', 'frem', 'fpow'] as readonly string[] },
  removes: ({ ops }) => ops.map((name) => opcodeFeature(...parseChoice(name))),
  run(shader, { ops }) {
    const chosen = new Set(ops);
    const isChosen = (instr: AluInstr) =>
      chosen.has(instr.op.name) || chosen.has(`${instr.op.name}@${ownBitSize(instr)}`);
    const rulesFor = (instr: AluInstr) => {
      const rules = expansions.rootedAt(instr.op);
      return rules.length > 0 && isChosen(instr) ? rules : [];
    };
    return applyRules(shader, rulesFor, () => true);
  },
});

function parseChoice(text: string): [AluOp, BitSize | undefined] {
  const [name, size = ''] = text.split('@');
  const op = aluOpNamed(name);
  if (op && expansions.rootedAt(op).length > 0) return [op, size ? (Number(size) as BitSize) : undefined];
  const known = new Set(expansionRules.map((rule) => rule.slice(0, rule.indexOf('('))));
  throw CompileError.of(
    'invalid',
    `'lower-alu' cannot expand '${text}'`,
    undefined,
    `it knows ${[...known].join(', ')}`,
  );
}
