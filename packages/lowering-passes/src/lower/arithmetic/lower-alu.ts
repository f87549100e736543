import { CompileError, type BitSize, type Feature } from '@tepui/core';
import { definePass, opcodeFeature, type AluInstr, type AluOp, type Shader } from '@tepui/nir';
import { aluOpNamed, ownBitSize } from '@tepui/nir/unstable';
import { RuleSet } from '../../opt/algebraic/rule-set.js';
import { expansionRules } from '../../opt/algebraic/rules/expansion.js';
import { simplify } from '../../opt/simplify/simplifier.js';

const expansions = RuleSet.onDemand({ name: 'lower-alu', rules: expansionRules });

/** For hardware that lacks an opcode. `ops` names them, each at all sizes (`fdiv`) or at one (`fdiv@32`). */
export const lowerAlu = definePass({
  name: 'lower-alu',
  summary: 'Spells out the chosen opcodes with simpler ones.',
  defaults: { ops: ['flrp', 'fmod', 'frem', 'fpow'] as readonly string[] },
  removes: ({ ops }) => ops.map((name) => opcodeFeature(...parseChoice(name))),
  introduces: ({ ops }) => builtBy(ops),
  looksFor: ({ ops }) => ops.map((name) => parseChoice(name)[0]),
  run(shader, { ops }) {
    const chosen = choicesIn(ops);
    const candidatesFor = (instr: AluInstr) => {
      const sizes = chosen.get(instr.op);
      return sizes?.some((size) => !size || size === ownBitSize(instr)) ? expansions.rootedAt(instr.op) : none;
    };
    return simplify(shader, { rules: { candidatesFor, isLegal: () => true } });
  },
});

const parsed = new WeakMap<readonly string[], Map<AluOp, (BitSize | undefined)[]>>();

/** The sizes at which each opcode is chosen. */
function choicesIn(ops: readonly string[]): ReadonlyMap<AluOp, readonly (BitSize | undefined)[]> {
  let sizes = parsed.get(ops);
  if (sizes) return sizes;
  sizes = new Map();
  for (const [op, size] of ops.map(parseChoice)) sizes.set(op, [...(sizes.get(op) ?? []), size]);
  parsed.set(ops, sizes);
  return sizes;
}

const none = [] as const;
const rootOf = (rule: string): string => rule.slice(0, rule.search(/[@(]/));

/** The opcodes that the chosen expansions leave behind. */
function builtBy(ops: readonly string[]): Feature<Shader>[] {
  const built = new Map<string, Feature<Shader>>();
  const expand = (name: string, size: BitSize): void => {
    const rules = expansionRules.filter((rule) => rootOf(rule) === name);
    for (const part of rules.flatMap((rule) => rule.split('=>')[1].match(/\w+(?=\()/g) ?? [])) {
      const op = aluOpNamed(part);
      if (ops.includes(part) || ops.includes(`${part}@${size}`)) expand(part, size);
      else if (op) built.set(`${part}@${size}`, opcodeFeature(op, size));
    }
  };
  for (const [op, size] of ops.map(parseChoice)) {
    const anySize: BitSize[] = op.sources[0].type === 'float' ? [16, 32, 64] : [8, 16, 32, 64];
    for (const each of size ? [size] : anySize) expand(op.name, each);
  }
  return [...built.values()];
}

/** Pipeline text makes a number of an item that is all digits. */
function parseChoice(text: string | number): [AluOp, BitSize | undefined] {
  const [name, size = ''] = String(text).split('@');
  const op = aluOpNamed(name);
  if (op && expansions.rootedAt(op).length > 0) return [op, size ? (Number(size) as BitSize) : undefined];
  const known = new Set(expansionRules.map(rootOf));
  throw CompileError.of(
    'invalid',
    `'lower-alu' cannot expand '${text}'`,
    undefined,
    `it knows ${[...known].join(', ')}`,
  );
}
