import type { AluInstr, AluOp, Value } from '@tepui/nir';
import { parseRule, type Rule, type Term } from './rule.js';

/** What a rule can tell of a source at a glance: its opcode, or that it is a constant, or neither. */
type Head = AluOp | 'const' | null;

function headOf(value: Value): Head {
  return value.kind === 'alu' ? value.op : value.kind === 'const' ? 'const' : null;
}

function accepts(term: Term | undefined, head: Head): boolean {
  if (term?.op) return term.op === head;
  return !term?.isConstant || head === 'const';
}

interface Root {
  readonly rules: readonly Rule[];
  /** The rules that could fit, by the heads of the first two sources. */
  readonly byHeads: Map<Head, Map<Head, readonly Rule[]>>;
}

/** Rules by the opcode at their root. Each is parsed, and indexed, when that opcode is first met. */
export class RuleSet {
  private readonly roots = new Map<AluOp, Root>();

  constructor(readonly lines: readonly string[]) {}

  rootedAt(op: AluOp): readonly Rule[] {
    return this.root(op).rules;
  }

  /** In order, and without most of those that cannot match. */
  candidatesFor(instr: AluInstr): readonly Rule[] {
    const { rules, byHeads } = this.root(instr.op);
    if (rules.length < 2) return rules;
    const first = headOf(instr.src(0));
    const second = instr.srcCount > 1 ? headOf(instr.src(1)) : null;
    let bySecond = byHeads.get(first);
    if (!bySecond) byHeads.set(first, (bySecond = new Map<Head, readonly Rule[]>()));
    let candidates = bySecond.get(second);
    if (!candidates) bySecond.set(second, (candidates = filterByHeads(rules, first, second)));
    return candidates;
  }

  private root(op: AluOp): Root {
    let root = this.roots.get(op);
    if (!root) this.roots.set(op, (root = { rules: parseRootedAt(this.lines, op), byHeads: new Map() }));
    return root;
  }
}

function parseRootedAt(lines: readonly string[], { name }: AluOp): Rule[] {
  return lines.filter((line) => line.startsWith(name) && '(@'.includes(line[name.length])).map(parseRule);
}

function filterByHeads(rules: readonly Rule[], first: Head, second: Head): Rule[] {
  return rules.filter(({ pattern: { operands, op } }) => {
    const fits = (a: Head, b: Head) => accepts(operands.at(0), a) && accepts(operands.at(1), b);
    return fits(first, second) || (op?.commutative && fits(second, first));
  });
}
