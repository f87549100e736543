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

/** Whether the value is arithmetic on a constant, as most rules that look two levels deep need it to be. */
function takesConstant(value: Value): boolean {
  if (value.kind !== 'alu') return false;
  for (let i = 0; i < value.srcCount; i++) if (value.src(i).kind === 'const') return true;
  return false;
}

function needsConstant({ pattern }: Rule): boolean {
  return pattern.operands.some(({ operands }) => operands.some(({ op, isConstant }) => !op && isConstant));
}

interface Candidates {
  readonly all: readonly Rule[];
  /** For when no source `takesConstant`. */
  readonly withoutConstants: readonly Rule[];
}

interface Root {
  readonly rules: readonly Rule[];
  /** The rules that could fit, by the heads of the first two sources. */
  readonly byHeads: Map<Head, Map<Head, Candidates>>;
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
    if (!bySecond) byHeads.set(first, (bySecond = new Map<Head, Candidates>()));
    let candidates = bySecond.get(second);
    if (!candidates) bySecond.set(second, (candidates = filterByHeads(rules, first, second)));
    if (candidates.all.length === candidates.withoutConstants.length) return candidates.all;
    for (let i = 0; i < instr.srcCount; i++) if (takesConstant(instr.src(i))) return candidates.all;
    return candidates.withoutConstants;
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

function filterByHeads(rules: readonly Rule[], first: Head, second: Head): Candidates {
  const all = rules.filter(({ pattern: { operands, op } }) => {
    const fits = (a: Head, b: Head) => accepts(operands.at(0), a) && accepts(operands.at(1), b);
    return fits(first, second) || (op?.commutative && fits(second, first));
  });
  return { all, withoutConstants: all.filter((rule) => !needsConstant(rule)) };
}
