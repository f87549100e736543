/** Bugs to edit into a private build of the compiler, to show that generated programs find bugs. */
import type { BuildOptions, PluginBuild } from 'esbuild';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../build/packages.js';

export type Bug = readonly [file: string, right: string, wrong: string];

const passes = 'lowering-passes/src/opt';
const backEnd = 'gpu-isa-backend/src';

// prettier-ignore
export const bugs: readonly Bug[] = [
  [`${passes}/algebraic/rules/integer.ts`, 'iand(a, isub(b, 1))', 'iand(a, b)'],
  [`${passes}/algebraic/rules/integer.ts`, "'idiv(a:fits31, b:fits31)", "'idiv(a, b:fits31)"],
  [`${passes}/algebraic/rules/comparison.ts`, 'inot(ilt!(a, b)) => ige(a, b)', 'inot(ilt!(a, b)) => ilt(b, a)'],
  [`${passes}/algebraic/rules/comparison.ts`, 'inot(flt!(a, b)) => fge(a, b) | fast', 'inot(flt!(a, b)) => fge(a, b)'],
  [`${passes}/algebraic/rules/float.ts`, 'fmax(0.0, a:notNegative:number)', 'fmax(0.0, a:notNegative)'],
  [`${passes}/algebraic/rules/float.ts`, 'fmul(fmul(a, #b), #c:mergesWith[b])', 'fmul(fmul(a, #b), #c)'],
  [`${passes}/algebraic/rules/float.ts`, 'ffloor(a))) => ffract(a) | rounding', 'ffloor(a))) => ffract(a)'],
  [`${passes}/opt-access.ts`, ' && !written.has(binding)', ''],
  [`${passes}/opt-forward-memory.ts`, '(earlier) => !mayAlias(earlier, access)', '() => true'],
  [`${passes}/opt-peephole-select.ts`, '[thenList, elseList].map', '[elseList, thenList].map'],
  [`${backEnd}/machine/sequence-moves.ts`, 'emitter.swap(to[i], from[i]);', ''],
  [`${backEnd}/rdna3/isa/relatives.ts`, 'undefined : withRelation(row, mirrored)', 'undefined : withRelation(row, mirrored ^ equal)'],
  [`${backEnd}/rdna3/select/alu-table.ts`, 'ishr: [op.s_ashr_i32', 'ishr: [op.s_lshr_b32'],
  [`${backEnd}/rdna3/select/alu-table.ts`, 'op.v_min_u32', 'op.v_min_i32'],
  [`${backEnd}/rdna3/select/alu-table.ts`, 'op.v_rndne_f32', 'op.v_floor_f32'],
];

/** Throws unless the text to be replaced stands in the file exactly once. */
export function editedSource([file, right, wrong]: Bug): string {
  const pieces = readFileSync(join(root, 'packages', file), 'utf8').split(right);
  if (pieces.length !== 2) throw new Error(`a planted bug is stale: ${file} has "${right}" ${pieces.length - 1} times`);
  return pieces.join(wrong);
}

/** Bundles the packages from their source, with the bug in it. */
export function buildWith(bug: Bug): BuildOptions {
  const contents = editedSource(bug);
  const setup = (bundler: PluginBuild) =>
    bundler.onLoad({ filter: new RegExp(`/${bug[0]}$`) }, () => ({ contents, loader: 'ts' }));
  return { conditions: ['@tepui/source'], plugins: [{ name: 'plant', setup }] };
}
