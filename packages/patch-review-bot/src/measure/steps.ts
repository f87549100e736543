/**
 * Lays a series out as trees that can be built.
 *
 * Mailed patches are applied one after another. Commits grew from some older state of the base, and may have had it
 * merged in since, so each is merged with the base instead: that gives what a rebase would, without its false conflicts.
 */
import type { Patch } from '../model.js';
import type { Worktree } from './worktree.js';

export interface Tree {
  readonly id: string;
  /** What progress reports call it. */
  readonly name: string;
}

export interface Step {
  readonly patch: Patch;
  readonly before: Tree;
  readonly after: Tree;
}

export interface Layout {
  readonly base: Tree;
  readonly steps: readonly Step[];
  readonly end: Tree;
}

export interface Refusal {
  readonly patch: Patch;
  readonly reason: string;
}

export function layOut(worktree: Worktree, base: string, patches: readonly Patch[]): Layout | Refusal {
  const start = { id: worktree.treeOf(base), name: 'base' };
  return mergeCommits(worktree, base, start, patches) ?? applyInOrder(worktree, start, patches);
}

const nameOf = (index: number, { length }: readonly Patch[]): string => `patch ${index + 1} of ${length}`;

function apply(worktree: Worktree, tree: string, patch: Patch) {
  const loss = patch.damage.find(({ lossy, kind }) => lossy && kind !== 'no-subject');
  return loss ? { reason: loss.message } : worktree.apply(tree, patch);
}

function applyInOrder(worktree: Worktree, base: Tree, patches: readonly Patch[]): Layout | Refusal {
  const steps: Step[] = [];
  let before = base;
  for (const [index, patch] of patches.entries()) {
    const result = apply(worktree, before.id, patch);
    if ('reason' in result) return { patch, reason: result.reason };
    const after = { id: result.tree, name: nameOf(index, patches) };
    steps.push({ patch, before, after });
    before = after;
  }
  return { base, steps, end: before };
}

/** Each commit and its parent. One that is only on a forge is made again from its diff, if its parent is at hand. */
function findCommits(worktree: Worktree, patches: readonly Patch[]): { parent: string; commit: string }[] | undefined {
  const remade = new Map<string, string>();
  const local = (hash: string) => remade.get(hash) ?? (worktree.has(hash) ? hash : undefined);
  const found = [];
  for (const patch of patches) {
    const { id, commit: facts } = patch.message;
    const parent = facts?.parent && local(facts.parent);
    if (!id || !parent) return undefined;
    let commit = local(id);
    if (commit === undefined) {
      const result = apply(worktree, parent, patch);
      if ('reason' in result) return undefined;
      remade.set(id, (commit = worktree.commit(result.tree, parent)));
    }
    found.push({ parent, commit });
  }
  return found;
}

function mergeCommits(worktree: Worktree, base: string, start: Tree, patches: readonly Patch[]): Layout | undefined {
  const commits = findCommits(worktree, patches);
  if (!commits) return undefined;
  const range = patches[0].message.commit?.range;
  // From any other start, a merge would bring in commits that are not under review.
  if (range?.from !== base && !worktree.isAncestor(commits[0].parent, base)) return undefined;
  const end = worktree.merge(base, range?.to ?? commits[commits.length - 1].commit);
  if (end === undefined) return undefined;

  const steps = commits.map(({ parent, commit }, index) => {
    const merged = [parent, commit].flatMap((one) => worktree.merge(base, one) ?? []);
    // A conflict that a later merge settles leaves the commit to be built as it stands.
    const [before, after] = merged.length === 2 ? merged : [parent, commit].map((one) => worktree.treeOf(one));
    const name = nameOf(index, patches);
    return { patch: patches[index], before: { id: before, name: `before ${name}` }, after: { id: after, name } };
  });
  const last = steps[steps.length - 1].after;
  return { base: start, steps, end: last.id === end ? last : { id: end, name: 'the last merge' } };
}
