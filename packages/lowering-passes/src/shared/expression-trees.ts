/** Sums and products, seen as lists of terms that may be combined in any order. */
import { alu, FloatControls, useCounts } from '@tepui/nir';
import type { AluInstr, AluOp, Builder, NirFunction, Swizzle, Value } from '@tepui/nir';
import { identitySwizzle, trimSwizzle } from '@tepui/nir/unstable';

const { exact, preserveNan, preserveInfinity, preserveSignedZero } = FloatControls;
const forbidsReordering = exact | preserveNan | preserveInfinity | preserveSignedZero;

/** An operand. Its swizzle has as many channels as the tree, so in a scalar tree it is a channel's number. */
export interface Term {
  readonly value: Value;
  readonly swizzle: Swizzle;
}

export const keyOf = ({ value, swizzle }: Term): number => value.id * 0x10000 + swizzle;
export const isSame = (a: Term, b: Term): boolean => a.value === b.value && a.swizzle === b.swizzle;

function operandOf(instr: AluInstr, index: number): Term {
  return { value: instr.src(index), swizzle: trimSwizzle(instr.swizzle(index), instr.components) };
}

/** The two operands of a binary instruction. */
export function operandsOf(instr: AluInstr): Term[] {
  return [operandOf(instr, 0), operandOf(instr, 1)];
}

/** A float sum or product may be reordered only under fast math: another order can lose a cancellation, or overflow. */
export function mayReorder(value: Value, op: AluOp): value is AluInstr {
  if (value.op !== op) return false;
  if (op.result.type !== 'float') return true;
  const isRounded = op === alu.fadd || op === alu.fmul;
  return (value.controls & forbidsReordering) === 0 && (!isRounded || value.block.fn.shader.info.fastMath === true);
}

export function combine(b: Builder, op: AluOp, terms: readonly Term[], width = 1): Term {
  return terms.reduce((total, term) => {
    const instr = b.startAlu(op, width);
    instr.setSrc(0, total.value.current(), total.swizzle);
    instr.setSrc(1, term.value.current(), term.swizzle);
    return { value: b.finishAlu(instr), swizzle: trimSwizzle(identitySwizzle, width) };
  });
}

export interface Tree {
  readonly root: AluInstr;
  /** The instructions that combine the terms, the root among them. */
  readonly nodes: readonly AluInstr[];
  /** From left to right. */
  readonly terms: readonly Term[];
}

export class ExpressionTrees {
  private readonly useCounts: readonly number[];

  constructor(fn: NirFunction) {
    this.useCounts = useCounts(fn);
  }

  /** The term's instruction, if that is an `op` which only `user` needs, so that taking it apart duplicates nothing. */
  partOf({ value, swizzle }: Term, op: AluOp, user: Value): AluInstr | undefined {
    if (!mayReorder(value, op) || value.block !== user.block || value.components !== user.components) return undefined;
    return swizzle === trimSwizzle(identitySwizzle, value.components) && this.useCounts.at(value.id) === 1
      ? value
      : undefined;
  }

  treeAt(root: AluInstr, maxTerms: number): Tree {
    const nodes = [root];
    const terms: Term[] = [];
    const pending = [operandOf(root, 1), operandOf(root, 0)];
    for (let term = pending.pop(); term; term = pending.pop()) {
      const node = nodes.length + 1 < maxTerms ? this.partOf(term, root.op, root) : undefined;
      if (node) {
        nodes.push(node);
        pending.push(operandOf(node, 1), operandOf(node, 0));
      } else {
        terms.push(term);
      }
    }
    return { root, nodes, terms };
  }

  /** The trees over `roots`, which are in source order, leaving out those that are part of a later one. */
  maximalTrees(roots: readonly AluInstr[], maxTerms: number): Tree[] {
    const taken = new Array<true | undefined>(this.useCounts.length);
    const trees: Tree[] = [];
    for (const root of roots.toReversed()) {
      if (taken[root.id]) continue;
      const tree = this.treeAt(root, maxTerms);
      for (const node of tree.nodes) taken[node.id] = true;
      trees.push(tree);
    }
    return trees.reverse();
  }
}
