import { alu, Builder, definePass, divergence, eachFunction, forEachInstr } from '@tepui/nir';
import type { AluInstr, NirFunction } from '@tepui/nir';
import {
  combine,
  ExpressionTrees,
  keyOf,
  mayReorder,
  operandsOf,
  type Term,
  type Tree,
} from '../shared/expression-trees.js';

/** Bounds register pressure: all the terms of a tree are live at once when it is rebuilt. */
const maxTerms = 8;
/** Terms of this many integer chains are likely to be the base of a run of addresses. */
const manyChains = 4;

/** The opcodes whose chains give the same result in any order. */
const exactChains = Object.values(alu).filter((op) => op.associative && op !== alu.fadd && op !== alu.fmul);

/**
 * Reorders scalar chains of one associative opcode, so that terms which are uniform, or which several chains share, are
 * combined first. Float sums and products are reordered only under fast math, a sum so that every product in it can be
 * fused. Run it once, late, and follow it with `opt-cse`: the algebraic rules have an order of their own.
 */
export const optReassociate = definePass({
  name: 'opt-reassociate',
  summary: 'Reorders integer chains, and under fast math float ones, to expose uniform work, sharing and fusion.',
  looksFor: [({ info }) => info.fastMath === true, ...exactChains],
  run: (shader) => eachFunction(shader, reassociate),
});

function reassociate(fn: NirFunction): boolean {
  const roots: AluInstr[] = [];
  forEachInstr(fn, (instr) => {
    if (instr.kind !== 'alu' || !instr.op.associative || instr.bitSize === 1 || instr.components > 1) return;
    if (!mayReorder(instr, instr.op)) return;
    if (instr.src(0).op === instr.op || instr.src(1).op === instr.op) roots.push(instr);
  });
  if (roots.length === 0) return false;
  const finder = new ExpressionTrees(fn);
  const trees = finder.maximalTrees(roots, maxTerms).filter(({ terms }) => terms.length > 2);
  const ranking = new Ranking(fn, trees);
  const orders = trees.map((tree) => (tree.root.op === alu.fadd ? fusingOrder(finder, tree) : ranking.order(tree)));

  const b = new Builder(fn);
  trees.forEach(({ root }, i) => {
    const order = orders[i];
    if (order) root.replaceWith(combine(b.before(root), root.op, order).value);
  });
  return orders.some((order) => order);
}

/**
 * An order in which more products fuse into `ffma`, if there is one. An addition can absorb only one product, so the
 * other terms go first: `a * b + c * d + e` becomes `(e + a * b) + c * d`.
 */
function fusingOrder(finder: ExpressionTrees, { root, nodes, terms }: Tree): Term[] | undefined {
  const isProduct = (term: Term): boolean => {
    const negation = finder.partOf(term, alu.fneg, root);
    return finder.partOf(negation ? { value: negation.src(0), swizzle: 0 } : term, alu.fmul, root) !== undefined;
  };
  const products = terms.filter(isProduct);
  const fused = nodes.filter((node) => operandsOf(node).some(isProduct)).length;
  return fused < Math.min(products.length, nodes.length)
    ? [...terms.filter((term) => !isProduct(term)), ...products]
    : undefined;
}

class Ranking {
  private readonly occurrences = new Map<number, number>();

  constructor(
    private readonly fn: NirFunction,
    trees: readonly Tree[],
  ) {
    for (const { root, terms } of trees) {
      if (root.op === alu.fadd) continue;
      for (const key of new Set(terms.map(keyOf))) this.occurrences.set(key, (this.occurrences.get(key) ?? 0) + 1);
    }
  }

  /** A better order, if two terms gain from being combined first and are not. */
  order({ root, nodes, terms }: Tree): Term[] | undefined {
    const isFloat = root.op.result.type === 'float';
    const shares = (term: Term) => this.occurrences.get(keyOf(term)) ?? 0;
    // An integer constant stays outermost, where it can become the offset of an address.
    const isCommon = (term: Term) => term.value.kind !== 'const' && shares(term) >= manyChains;
    const isUniform = (term: Term) => term.value.kind !== 'const' && !divergence(this.fn).isDivergent(term.value);
    const varying = terms.filter(({ value }) => value.kind !== 'const');
    const hasCommonBase = !isFloat && varying.length > 2 && varying.filter(isCommon).length === varying.length - 1;
    const isFavoured = isFloat ? (term: Term) => shares(term) > 1 : hasCommonBase ? isCommon : isUniform;
    const [first, rest] = [terms.filter(isFavoured), terms.filter((term) => !isFavoured(term))];
    const together = nodes.filter((node) => operandsOf(node).every(isFavoured)).length;
    if (first.length < 2 || (first.length === 2 && together === 1)) return undefined;
    if (!isFloat && rest.every(({ value }) => value.kind === 'const')) return undefined;
    const order = [...first.sort((a, b) => shares(b) - shares(a) || keyOf(a) - keyOf(b)), ...rest];
    return order.every((term, i) => term === terms[i]) && together === 1 ? undefined : order;
  }
}
