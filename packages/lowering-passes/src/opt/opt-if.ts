import { alu, Builder, controlFlowGraph, definePass, eachFunction, sought } from '@tepui/nir';
import type { Block, CfList, If, NirFunction, Value } from '@tepui/nir';
import { hoistBranch, repairPhis } from '@tepui/nir/unstable';
import { resolvePhis } from '../shared/phis.js';

/**
 * Brings branches into the form that other passes look for. Where one branch jumps away, the other moves out of the
 * `if`; within a branch, the condition is a constant; and an empty branch is the `else`.
 */
export const optIf = definePass({
  name: 'opt-if',
  summary: 'Simplifies branches by what is known inside them.',
  looksFor: [sought.controlFlow],
  run: (shader) =>
    eachFunction(shader, (fn) => {
      if (fn.body.first === fn.body.last) return false;
      const { version } = fn;
      propagateConditions(new Builder(fn), fn.body, new Map());
      hoistBranches(fn);
      orientBranches(fn);
      return fn.version !== version;
    }),
});

function propagateConditions(b: Builder, list: CfList, known: Map<Value, boolean>): void {
  for (let block: Block | undefined = list.first; block; block = block.next?.next) {
    for (let instr = known.size > 0 ? block.firstAfterPhis() : null; instr; instr = instr.next) {
      for (let i = 0; i < instr.srcCount; i++) {
        const value = instr.src(i).bitSize === 1 ? known.get(instr.src(i)) : undefined;
        if (value !== undefined) instr.setSrc(i, b.before(instr).bool(value), 0);
      }
    }
    const node = block.next;
    if (node?.kind === 'loop') propagateConditions(b, node.body, known);
    if (node?.kind !== 'if') continue;
    const value = known.get(node.condition);
    if (value !== undefined) node.condition = b.atEnd(block).bool(value);
    const { condition } = node;
    if (condition.kind === 'const' || condition.kind === 'undef') continue;
    propagateConditions(b, node.thenList, known.set(condition, true));
    propagateConditions(b, node.elseList, known.set(condition, false));
    known.delete(condition);
  }
}

function hoistBranches(fn: NirFunction): void {
  const { controlFlowVersion } = fn;
  for (const node of controlFlowGraph(fn).blocks.map(({ next }) => next)) {
    const branch = node?.kind === 'if' ? branchToHoist(node) : undefined;
    if (node?.kind !== 'if' || !branch || branch.isEmpty()) continue;
    resolvePhis(node.next, branch.last);
    hoistBranch(node, branch);
  }
  if (fn.controlFlowVersion !== controlFlowVersion) repairPhis(fn);
}

function branchToHoist({ thenList, elseList, next }: If): CfList | undefined {
  const [thenJump, elseJump] = [thenList.last.jump, elseList.last.jump];
  if (!thenJump || !elseJump) return thenJump ? elseList : elseJump ? thenList : undefined;
  if (next.first ?? next.next) return undefined;
  // Both branches jump. Prefer to hoist a `continue`: if it then ends the loop's body, it is needless.
  return thenJump.op === 'continue' ? thenList : elseList;
}

function orientBranches(fn: NirFunction): void {
  const b = new Builder(fn);
  for (const { next: node } of controlFlowGraph(fn).blocks) {
    if (node?.kind !== 'if' || node.elseList.isEmpty()) continue;
    const { condition } = node;
    if (node.thenList.isEmpty()) node.invert(b.after(condition).inot(condition));
    else if (condition.op === alu.inot) node.invert(b.before(condition).aluSource(condition, 0));
  }
}
