/** Ways to make a shader smaller. An edit may leave invalid NIR, which the caller throws away. */
import {
  blocksOf,
  Builder,
  encodeFloat,
  encodeInt,
  forEachInstr,
  phiSourceFrom,
  removeNode,
  replaceNodeWithList,
} from '@tepui/nir';
import type { If, Instr, Loop, Shader, Value } from '@tepui/nir';
import { repairPhis } from '@tepui/nir/unstable';

/** Applies to the candidates from `first` on, `count` of them, and returns how many candidates there were in all. */
export type Edit = (shader: Shader, first: number, count: number) => number;

function edit<Site>(sitesOf: (shader: Shader) => Site[], apply: (site: Site) => void): Edit {
  return (shader, first, count) => {
    const sites = sitesOf(shader);
    // From the last back, so that an edit never removes a site that is still to come.
    sites
      .slice(first, first + count)
      .reverse()
      .forEach(apply);
    shader.functions.forEach(repairPhis);
    return sites.length;
  };
}

export function instructionsOf(shader: Shader, test: (instr: Instr) => boolean = () => true): Instr[] {
  const found: Instr[] = [];
  for (const fn of shader.functions) forEachInstr(fn, (instr) => test(instr) && found.push(instr));
  return found;
}

const nodesOf = (shader: Shader) =>
  shader.functions.flatMap((fn) => blocksOf(fn.body).flatMap(({ next }) => next ?? []));
const branchesOf = (shader: Shader) => nodesOf(shader).filter((node) => node.kind === 'if');
const isComputed = (instr: Instr) => instr.components > 0 && instr.kind !== 'const' && instr.kind !== 'deref';
const computedValues = (shader: Shader) => instructionsOf(shader, isComputed);

function constantLike(value: Value, isFloat: boolean): Value {
  const { bitSize, components, block } = value;
  const bits = (i: number) => (isFloat && bitSize >= 16 ? encodeFloat(0.75 + i, bitSize) : encodeInt(i + 1, bitSize));
  return new Builder(block.fn).atStart(block.fn.body.first).constant(
    Array.from({ length: components }, (_, i) => bits(i)),
    bitSize,
  );
}

function dropNode(node: If | Loop): void {
  for (const phi of node.next.phis()) phi.replaceWith(constantLike(phi, true));
  removeNode(node);
}

const takeBranch = (side: 'thenList' | 'elseList') => (node: If) => {
  for (const phi of node.next.phis()) phi.replaceWith(phiSourceFrom(phi, node[side].last) ?? constantLike(phi, true));
  replaceNodeWithList(node, node[side]);
};

const takeSource = (index: number) => (value: Value) => {
  const source = value.sources().at(index);
  if (!source || source.kind === 'deref' || source.bitSize !== value.bitSize) return;
  const channels = Array.from({ length: value.components }, (_, i) => i % source.components);
  value.replaceWith(
    source.components === value.components
      ? source
      : new Builder(value.block.fn).before(value).swizzle(source, channels),
  );
};

/** The coarsest come first. */
export const edits: readonly Edit[] = [
  edit(
    (shader) => instructionsOf(shader, ({ components }) => components === 0),
    (instr) => instr.remove(),
  ),
  edit(nodesOf, dropNode),
  edit(branchesOf, takeBranch('thenList')),
  edit(branchesOf, takeBranch('elseList')),
  ...[true, false].map((isFloat) => edit(computedValues, (value) => value.replaceWith(constantLike(value, isFloat)))),
  ...[0, 1, 2].map((index) => edit(computedValues, takeSource(index))),
];
