import { alu, Builder, definePass, eachFunction, forEachInstr } from '@tepui/nir';
import type { AluInstr, Channel, NirFunction, Value } from '@tepui/nir';
import { combine, ExpressionTrees, keyOf, mayReorder, operandsOf, type Tree } from '../shared/expression-trees.js';

const maxTerms = 12;

/**
 * Turns `(A * B) * v` into `A * (B * v)`, which takes 32 multiplications instead of 80. It works on scalars, and so does
 * not care how the front end spelt the products, or whether the matrices were transposed: it looks for sums of the form
 * Σᵢ (Σⱼ aⱼ bᵢⱼ) vᵢ, and makes them Σⱼ aⱼ (Σᵢ bᵢⱼ vᵢ) where several have the new inner sums in common.
 */
export const optMatrixChains = definePass({
  name: 'opt-matrix-chains',
  summary: 'Applies a product of matrices to a vector one matrix at a time.',
  run: (shader) => eachFunction(shader, regroupChains),
});

type Product = readonly Channel[];

/** One component of the result. */
interface Row {
  readonly root: AluInstr;
  /** Each aⱼ, with the products that it multiplies. */
  readonly groups: readonly { readonly factor: Channel; readonly products: Product[] }[];
  readonly others: readonly Channel[];
}

function regroupChains(fn: NirFunction): boolean {
  const sums: AluInstr[] = [];
  forEachInstr(fn, (instr) => {
    if (mayReorder(instr, alu.fadd)) sums.push(instr);
  });
  if (sums.filter((sum) => isWeightedSum(sum.src(0)) && isWeightedSum(sum.src(1))).length < 2) return false;

  const finder = new ExpressionTrees(fn);
  const rows = finder.maximalTrees(sums, maxTerms).flatMap((tree) => recognize(finder, tree) ?? []);
  const counts = new Map<string, number>();
  for (const key of rows.map(innerSumsKey)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const chosen = rows.filter((row) => counts.get(innerSumsKey(row)) !== 1);

  const b = new Builder(fn);
  const sumOfProducts = (products: readonly Product[]) =>
    combine(
      b,
      alu.fadd,
      products.map((factors) => combine(b, alu.fmul, factors)),
    );
  for (const { root, groups, others } of chosen) {
    b.before(root);
    const outer = groups.map(({ factor, products }) => [factor, sumOfProducts(products)]);
    root.replaceWith(sumOfProducts([...others.map((term) => [term]), ...outer]).value);
  }
  return chosen.length > 0;
}

/** A first look, which spares most shaders the rest. */
function isWeightedSum(value: Value): boolean {
  return value.op === alu.fmul && (isSumOfProducts(value.src(0)) || isSumOfProducts(value.src(1)));
}

function isSumOfProducts(value: Value): boolean {
  return value.op === alu.fadd && (value.src(1).op === alu.fmul || value.src(1).op === alu.fadd);
}

function innerSumsKey({ groups }: Row): string {
  return groups.map(({ products }) => products.map((factors) => factors.map(keyOf).join('*')).join('+')).join();
}

function recognize(finder: ExpressionTrees, { root, terms }: Tree): Row | undefined {
  const factorsOf = ({ value }: Channel): Product => (finder.isPartOf(value, alu.fmul, root) ? operandsOf(value) : []);
  const nested: { products: Product[]; weight: Channel }[] = [];
  const plain: Channel[] = [];
  for (const term of terms) {
    const factors = factorsOf(term);
    const side = factors.findIndex(({ value }) => finder.isPartOf(value, alu.fadd, root));
    const sum = side < 0 ? undefined : factors[side].value;
    if (sum?.kind === 'alu')
      nested.push({ products: finder.treeAt(sum, 4).terms.map(factorsOf), weight: factors[1 - side] });
    else plain.push(term);
  }
  if (nested.length < 2) return undefined;

  const has = (product: Product, factor: Channel) => product.some((own) => keyOf(own) === keyOf(factor));
  const isInAll = (factor: Channel) => nested.every(({ products }) => products.some((product) => has(product, factor)));
  const groups = nested[0].products.flatMap((product) => {
    const factor = product.find(isInAll);
    return factor ? { factor, products: Array<Product>() } : [];
  });
  const file = (product: Product, ...weight: Channel[]) => {
    const group = groups.find(({ factor }) => has(product, factor));
    group?.products.push([product[keyOf(product[0]) === keyOf(group.factor) ? 1 : 0], ...weight]);
    return group !== undefined;
  };
  // Where a component of the vector is 1, its products stand in the outer sum.
  const others = plain.filter((term) => !file(factorsOf(term)));
  const isWhole = nested.every(({ products, weight }) => products.every((product) => file(product, weight)));
  return isWhole && groups.every(({ products }) => products.length > 1) ? { root, groups, others } : undefined;
}
