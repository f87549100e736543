import { alu, Builder, controlFlowGraph, definePass, divergence, eachFunction } from '@tepui/nir';
import type { AluInstr, Block, Value } from '@tepui/nir';
import { loopContains } from '@tepui/nir/unstable';

/** With fewer products than this, the additions would cost more than is saved. */
const leastProducts = 3;

/**
 * An unrolled loop computes `(row + 1) * stride`, `(row + 2) * stride` and so on. Where `row` differs between lanes and
 * `stride` does not, this makes them `row * stride + n * stride`: one slow multiplication for the lanes, and the rest
 * for a scalar unit. It looks at scalar arithmetic, so run it between two rounds of `optimize`.
 */
export const optStrides = definePass({
  name: 'opt-strides',
  summary: 'Multiplies neighbouring indices by a uniform stride only once.',
  looksFor: [alu.imul],
  run: (shader) =>
    eachFunction(shader, (fn) => {
      const { blocks, loops } = controlFlowGraph(fn);
      const runs = blocks.flatMap(findRuns);
      if (runs.length === 0) return false;
      // Products that can leave their loop whole cost nothing there, nor after it.
      const invariantRows = new Set<Value>();
      for (const [{ instr, row }] of runs) {
        const loop = loops[instr.block.index];
        if (loop && !loopContains(loop, row.block)) invariantRows.add(row);
      }
      const lanes = divergence(fn);
      const chosen = runs.filter(
        ([{ row, stride }]) => !invariantRows.has(row) && lanes.isDivergent(row) && !lanes.isDivergent(stride),
      );
      for (const run of chosen) distribute(new Builder(fn), run);
      return chosen.length > 0;
    }),
});

/** `instr` is `(row + step) * stride`. */
interface Product {
  readonly instr: AluInstr;
  readonly sum: AluInstr;
  /** Which source of `sum` the row is, and which of `instr` the stride. */
  readonly rowAt: number;
  readonly strideAt: number;
  readonly row: Value;
  readonly stride: Value;
}

function asProduct(instr: AluInstr, strideAt: number): Product | undefined {
  const [sum, stride] = [instr.src(1 - strideAt), instr.src(strideAt)];
  if (sum.kind !== 'alu' || sum.op !== alu.iadd || sum.components > 1 || stride.kind === 'const') return undefined;
  const rowAt = sum.src(0).kind === 'const' ? 1 : 0;
  return sum.src(1 - rowAt).kind === 'const' ? { instr, sum, rowAt, strideAt, row: sum.src(rowAt), stride } : undefined;
}

/** The block's products, by row and stride. */
function findRuns(block: Block): Product[][] {
  let runs: Map<string, Product[]> | undefined;
  for (let instr = block.first; instr; instr = instr.next) {
    if (instr.kind !== 'alu' || instr.op !== alu.imul || instr.bitSize !== 32 || instr.components > 1) continue;
    const product = asProduct(instr, 1) ?? asProduct(instr, 0);
    if (!product) continue;
    const { row, sum, rowAt, stride, strideAt } = product;
    const key = [row.id, sum.swizzle(rowAt), stride.id, instr.swizzle(strideAt)].join();
    const run = (runs ??= new Map<string, Product[]>()).get(key);
    if (run) run.push(product);
    else runs.set(key, [product]);
  }
  return runs ? [...runs.values()].filter(({ length }) => length >= leastProducts) : [];
}

function distribute(b: Builder, run: readonly Product[]): void {
  let first: Value | undefined;
  for (const { instr, sum, rowAt, strideAt } of run) {
    const stride = b.before(instr).aluSource(instr, strideAt);
    first ??= b.imul(b.aluSource(sum, rowAt), stride);
    instr.replaceWith(b.iadd(first, b.imul(b.aluSource(sum, 1 - rowAt), stride)));
  }
}
