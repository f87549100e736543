/**
 * An index of rules, so that an instruction is tried against only the few that could match it. Rules are grouped by
 * their root opcode, then by the "heads" of the first two sources, and then by the "traits" that they need. For
 * `fadd(fmul(x, y), z)` the heads rule out `fadd(a, 0.0)`, and the traits `fadd(fmul(a, b), a)`, which needs an operand
 * to occur twice. Each group is made when it is first asked for.
 */
import { swizzleChannel, type AluInstr, type AluOp, type Value } from '@tepui/nir';
import { parseRule } from './parse-rule.js';
import type { Rule, RuleList, Term } from './rule.js';

/** A source's head says that it is a constant, which ALU opcode computes it, or neither. */
const Head = { other: 0, constant: 1, firstOpcode: 2 } as const;

function headOf(value: Value): number {
  if (value.kind === 'alu') return Head.firstOpcode + value.op.id;
  return value.kind === 'const' ? Head.constant : Head.other;
}

function accepts(term: Term | undefined, head: number): boolean {
  if (term?.op) return head === Head.firstOpcode + term.op.id;
  return !term?.isConstant || head === Head.constant;
}

/**
 * Cheap facts about the two levels below an instruction: that an operand has a constant operand, and that some operand
 * occurs twice. Most rules need one of the two, and most code has neither.
 */
const Trait = { innerConstant: 1, repeatedOperand: 2 } as const;
const allTraits = [0, 1, 2, 3];

/** Equal for operands that one variable of a rule can stand for. */
const operandKey = (value: Value, channel: number): number => value.id * 16 + channel;

/** The instruction's `Trait` bits. `keys` is scratch space, which saves an allocation for each call. */
function traitsOf(instr: AluInstr, keys: number[]): number {
  let traits = 0;
  let count = 0;
  for (let i = 0; i < instr.srcCount; i++) {
    const source = instr.src(i);
    const channel = swizzleChannel(instr.swizzle(i), 0);
    keys[count++] = operandKey(source, channel);
    if (source.kind !== 'alu') continue;
    for (let j = 0; j < source.srcCount; j++) {
      const inner = source.src(j);
      if (inner.kind === 'const') traits |= Trait.innerConstant;
      keys[count++] = operandKey(inner, swizzleChannel(source.swizzle(j), channel));
    }
  }
  for (let i = 1; i < count; i++)
    for (let j = 0; j < i; j++) if (keys[i] === keys[j]) return traits | Trait.repeatedOperand;
  return traits;
}

function traitsNeededBy({ pattern: { operands } }: Rule): number {
  const inner = operands.flatMap((operand) => operand.operands);
  const variables = [...operands, ...inner].filter(({ kind }) => kind === 'variable');
  const constant = inner.some(({ op, isConstant }) => !op && isConstant) ? Trait.innerConstant : 0;
  return new Set(variables).size < variables.length ? constant | Trait.repeatedOperand : constant;
}

/** Lists of rules, indexed by an instruction's `Trait` bits, or one list if those do not matter. */
type Candidates = readonly (readonly Rule[])[];

/** A rule that is parsed when it is first wanted. */
interface Listed {
  /** An opcode that one of the first two sources must have, if the text shows one. */
  readonly inner: string | undefined;
  readonly parse: () => Rule;
}

interface Root {
  readonly listed: readonly Listed[];
  all: readonly Rule[] | undefined;
  /** The rules that could fit, by the heads of the first two sources. */
  readonly byHeads: ((Candidates | undefined)[] | undefined)[];
}

/** Rules by the opcode at their root. They are indexed when that opcode is first met. */
export class RuleSet {
  /** By the opcode's id, and then by whether fast math is on. */
  private readonly roots = new Array<Root | undefined>();
  private readonly keys: number[] = [];

  private constructor(private readonly rulesAt: (op: AluOp) => readonly Listed[]) {}

  static of(rules: readonly Rule[]): RuleSet {
    return new RuleSet((op) =>
      rules.filter(({ pattern }) => pattern.op === op).map((rule) => ({ inner: undefined, parse: () => rule })),
    );
  }

  /** Parses a rule only when code is met that it might match. It is for long lists that tests have checked. */
  static onDemand(list: RuleList): RuleSet {
    let byRoot: Map<string, number[]> | undefined;
    return new RuleSet((op) => ((byRoot ??= indicesByRoot(list)).get(op.name) ?? []).map((i) => unparsed(list, i, op)));
  }

  rootedAt(op: AluOp): readonly Rule[] {
    const root = this.root(op, true);
    return (root.all ??= root.listed.map(({ parse }) => parse()));
  }

  /** The rules to try on an instruction, in order. Most of those that cannot match are left out. */
  candidatesFor(instr: AluInstr, fastMath: boolean): readonly Rule[] {
    const { listed, byHeads } = this.root(instr.op, fastMath);
    if (listed.length === 0) return noRules;
    const first = headOf(instr.src(0));
    const second = instr.srcCount > 1 ? headOf(instr.src(1)) : Head.other;
    const candidates = ((byHeads[first] ??= [])[second] ??= filterByHeads(
      likelyRules(listed, instr, fastMath),
      first,
      second,
    ));
    return candidates[candidates.length === 1 ? 0 : traitsOf(instr, this.keys)];
  }

  private root(op: AluOp, fastMath: boolean): Root {
    return (this.roots[op.id * 2 + (fastMath ? 1 : 0)] ??= { listed: this.rulesAt(op), all: undefined, byHeads: [] });
  }
}

const noRules: readonly Rule[] = [];

function unparsed(list: RuleList, index: number, root: AluOp): Listed {
  let rule: Rule | undefined;
  // The first opcode after the root's is that of one of its sources.
  const inner = root.arity > 2 ? undefined : /^[^(]+\([^(=]*?(\w+)(?:@\d+)?!?\(/.exec(list.rules[index])?.[1];
  return { inner, parse: () => (rule ??= parseRule(list, index)) };
}

function likelyRules(listed: readonly Listed[], instr: AluInstr, fastMath: boolean): Rule[] {
  const opcodes = instr.sources().map((source) => (source.kind === 'alu' ? source.op.name : undefined));
  const rules = listed.filter(({ inner }) => !inner || opcodes.includes(inner)).map(({ parse }) => parse());
  return rules.filter(({ needsFastMath }) => fastMath || !needsFastMath);
}

/** The rules' places in the list, by the name that their text starts with. */
function indicesByRoot({ rules }: RuleList): Map<string, number[]> {
  const byRoot = new Map<string, number[]>();
  rules.forEach((text, index) => {
    const root = text.slice(0, text.search(/\W/));
    const indices = byRoot.get(root);
    if (indices) indices.push(index);
    else byRoot.set(root, [index]);
  });
  return byRoot;
}

function filterByHeads(rules: readonly Rule[], first: number, second: number): Candidates {
  const all = rules.filter(({ pattern: { operands, op } }) => {
    const fits = (a: number, b: number) => accepts(operands.at(0), a) && accepts(operands.at(1), b);
    return fits(first, second) || (op?.commutative && fits(second, first));
  });
  const needs = all.map(traitsNeededBy);
  if (needs.every((traits) => traits === 0)) return [all];
  return allTraits.map((traits) => all.filter((_, i) => (needs[i] & ~traits) === 0));
}
