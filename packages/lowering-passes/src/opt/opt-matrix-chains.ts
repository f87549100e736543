import { alu, Builder, definePass, eachFunction, forEachInstr, useCounts } from '@tepui/nir';
import type { AluInstr, NirFunction, Value } from '@tepui/nir';
import { trimSwizzle } from '@tepui/nir/unstable';
import {
  combine,
  ExpressionTrees,
  isSame,
  keyOf,
  mayReorder,
  operandsOf,
  type Term,
  type Tree,
} from '../shared/expression-trees.js';

const maxTerms = 12;

/**
 * Turns `(A * B) * v` into `A * (B * v)`, which takes 32 multiplications instead of 80. It looks for sums of the form
 * Σᵢ (Σⱼ aⱼ bᵢⱼ) vᵢ, and makes them Σⱼ aⱼ (Σᵢ bᵢⱼ vᵢ) where several components have the new inner sums in common. On
 * vectors that is quick, and finds products of columns. On scalars it does not matter how the front end spelt the
 * products, or whether the matrices were transposed. A longer chain needs `opt-dce`, and then another run.
 *
 * The two orders round differently, and which one a shader gets depends on what else uses `A * B`. Two shaders could
 * then disagree on a position, so the pass does nothing without fast math.
 */
export const optMatrixChains = definePass({
  name: 'opt-matrix-chains',
  summary: 'Under fast math, applies a product of matrices to a vector one matrix at a time.',
  looksFor: [({ info }) => info.fastMath === true],
  run: (shader) => shader.info.fastMath === true && eachFunction(shader, regroupChains),
});

type Product = readonly Term[];

/** The result, or one component of it. */
interface Row {
  readonly root: AluInstr;
  /** Each aⱼ, with the products that it multiplies. */
  readonly groups: readonly { readonly factor: Term; readonly products: Product[] }[];
  readonly others: readonly Term[];
}

function regroupChains(fn: NirFunction): boolean {
  const sums: AluInstr[] = [];
  forEachInstr(fn, (instr) => {
    if (mayReorder(instr, alu.fadd)) sums.push(instr);
  });
  let candidates = 0;
  for (const sum of sums) if (isWeightedSum(sum.src(0)) && isWeightedSum(sum.src(1))) candidates += sum.components;
  if (candidates < 2) return false;

  const finder = new ExpressionTrees(fn);
  const rows = finder
    .maximalTrees(sums, maxTerms)
    .map((tree) => recognize(finder, tree))
    .filter((row) => row !== undefined);
  const chosen = withSharedInnerSums(rows);
  const b = new Builder(fn);
  const sumOfProducts = (products: readonly Product[], width: number) =>
    combine(
      b,
      alu.fadd,
      products.map((factors) => combine(b, alu.fmul, factors, width)),
      width,
    );
  for (const { root, groups, others } of chosen) {
    b.before(root);
    const outer = groups.map(({ factor, products }) => [factor, sumOfProducts(products, 1)]);
    root.replaceWith(sumOfProducts([...others.map((term) => [term]), ...outer], root.components).value);
  }
  return chosen.length > 0;
}

/** The components of a vector share its inner sums, which `recognize` has found to be scalars. */
function withSharedInnerSums(rows: readonly Row[]): Row[] {
  const keys = rows.map((row) => (row.root.components > 1 ? '' : innerSumsKey(row)));
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return rows.filter((_, i) => keys[i] === '' || counts.get(keys[i]) !== 1);
}

/** Whether the value is a sum of products times a factor. This cheap test spares most shaders the full search. */
function isWeightedSum(value: Value): boolean {
  return value.op === alu.fmul && (isSumOfProducts(value.src(0)) || isSumOfProducts(value.src(1)));
}

/** Only a sum with one user counts. In a chain that is already `A * (B * v)`, each inner sum serves several rows. */
function isSumOfProducts(value: Value): boolean {
  if (value.op !== alu.fadd || (value.src(1).op !== alu.fmul && value.src(1).op !== alu.fadd)) return false;
  return useCounts(value.block.fn)[value.id] === 1;
}

function innerSumsKey({ groups }: Row): string {
  return groups.map(({ products }) => products.map((factors) => factors.map(keyOf).join('*')).join('+')).join();
}

function recognize(finder: ExpressionTrees, { root, terms }: Tree): Row | undefined {
  const factorsOf = (term: Term): Product => {
    const product = finder.partOf(term, alu.fmul, root);
    return product ? operandsOf(product) : [];
  };
  const nested: { products: Product[]; weight: Term }[] = [];
  const plain: Term[] = [];
  for (const term of terms) {
    const factors = factorsOf(term);
    const side = factors.findIndex((factor) => finder.partOf(factor, alu.fadd, root));
    const sum = side < 0 ? undefined : factors[side].value;
    if (sum?.kind === 'alu')
      nested.push({ products: finder.treeAt(sum, 4).terms.map(factorsOf), weight: factors[1 - side] });
    else plain.push(term);
  }
  if (nested.length < 2) return undefined;

  const has = (product: Product, factor: Term) => product.some((own) => isSame(own, factor));
  const isInAll = (factor: Term) => nested.every(({ products }) => products.some((product) => has(product, factor)));
  const groups = nested[0].products
    .map((product) => product.find(isInAll))
    .filter((factor) => factor !== undefined)
    .map((factor) => ({ factor, products: Array<Product>() }));
  const isScalar = ({ swizzle }: Term) => swizzle === trimSwizzle((swizzle & 0xf) * 0x1111, root.components);
  const file = (product: Product, ...weight: Term[]) => {
    const group = groups.find(({ factor }) => has(product, factor));
    if (!group) return false;
    const inner = [product[isSame(product[0], group.factor) ? 1 : 0], ...weight];
    return inner.every(isScalar) && group.products.push(inner) > 0;
  };
  // If a component of `v` is 1, as in `vec4(p, 1.0)`, its products have no weight, and are terms of the outer sum.
  const others = plain.filter((term) => !file(factorsOf(term)));
  const isWhole = nested.every(({ products, weight }) => products.every((product) => file(product, weight)));
  return isWhole && groups.every(({ products }) => products.length > 1) ? { root, groups, others } : undefined;
}
