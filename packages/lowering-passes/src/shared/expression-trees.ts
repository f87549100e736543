/** Scalar sums and products, seen as lists of terms that may be combined in any order. */
import { FloatControls, swizzleChannel, uses } from '@tepui/nir';
import type { AluInstr, AluOp, Builder, Channel, NirFunction, Uses, Value } from '@tepui/nir';

const { exact, preserveNan, preserveInfinity, preserveSignedZero } = FloatControls;
const forbidsReordering = exact | preserveNan | preserveInfinity | preserveSignedZero;

export const keyOf = ({ value, channel }: Channel): number => value.id * 16 + channel;

export function operandsOf(instr: AluInstr): Channel[] {
  return instr.op.sources.map((_, i) => ({ value: instr.src(i), channel: swizzleChannel(instr.swizzle(i), 0) }));
}

export function mayReorder(value: Value, op: AluOp): value is AluInstr {
  if (value.op !== op || value.components !== 1) return false;
  return op.result.type !== 'float' || (value.controls & forbidsReordering) === 0;
}

export function combine(b: Builder, op: AluOp, terms: readonly Channel[]): Channel {
  return terms.reduce((total, term) => {
    const instr = b.startAlu(op, 1);
    instr.setSrc(0, total.value.current(), total.channel);
    instr.setSrc(1, term.value.current(), term.channel);
    return { value: b.finishAlu(instr), channel: 0 };
  });
}

export interface Tree {
  readonly root: AluInstr;
  /** The instructions that combine the terms, the root among them. */
  readonly nodes: readonly AluInstr[];
  /** From left to right. */
  readonly terms: readonly Channel[];
}

export class ExpressionTrees {
  private readonly uses: Uses;

  constructor(fn: NirFunction) {
    this.uses = uses(fn);
  }

  /** Whether `value` is an `op` that only `user` needs, so that taking it apart duplicates nothing. */
  isPartOf(value: Value, op: AluOp, user: Value): value is AluInstr {
    return mayReorder(value, op) && value.block === user.block && this.uses.count(value) === 1;
  }

  treeAt(root: AluInstr, maxTerms: number): Tree {
    const nodes = [root];
    const terms: Channel[] = [];
    const pending = operandsOf(root).reverse();
    for (let term = pending.pop(); term; term = pending.pop()) {
      const { value } = term;
      if (nodes.length + 1 < maxTerms && this.isPartOf(value, root.op, root)) {
        nodes.push(value);
        pending.push(...operandsOf(value).reverse());
      } else {
        terms.push(term);
      }
    }
    return { root, nodes, terms };
  }

  /** The trees over `roots`, which are in source order, leaving out those that are part of a later one. */
  maximalTrees(roots: readonly AluInstr[], maxTerms: number): Tree[] {
    const taken = new Set<Value>();
    const trees: Tree[] = [];
    for (const root of roots.toReversed()) {
      if (taken.has(root)) continue;
      const tree = this.treeAt(root, maxTerms);
      for (const node of tree.nodes) taken.add(node);
      trees.push(tree);
    }
    return trees.reverse();
  }
}
