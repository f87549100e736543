import {
  alu,
  Builder,
  controlFlowGraph,
  definePass,
  eachFunction,
  features,
  intrinsics,
  opcodeFeature,
  phiSourceFrom,
  removeNode,
  sought,
} from '@tepui/nir';
import type { Block, CfList, If, Instr, IntrinsicOp, Value } from '@tepui/nir';
import { insertInstr } from '@tepui/nir/unstable';
import { costOf } from '../shared/cost.js';
import { speculationIn } from '../shared/speculation.js';

const conditional = new Map<unknown, IntrinsicOp>([
  [intrinsics.terminate, intrinsics.terminate_if],
  [intrinsics.terminate_if, intrinsics.terminate_if],
  [intrinsics.demote, intrinsics.demote_if],
  [intrinsics.demote_if, intrinsics.demote_if],
]);

/** If-conversion. Running a few instructions in vain is cheaper than a branch, and makes longer blocks to schedule. */
export const optPeepholeSelect = definePass({
  name: 'opt-peephole-select',
  summary: 'Replaces short branches by selects.',
  /** `limit` bounds the cost of the two branches together. */
  defaults: { limit: 8 },
  looksFor: [sought.controlFlow],
  introduces: [features.vecs],
  run(shader, { limit }, context) {
    const keepsVectors = context.isLegal(features.vectorAlu);
    const canSelect = (phi: Value) => phi.components <= 4 && context.isLegal(opcodeFeature(alu.bcsel, phi.bitSize));
    return eachFunction(shader, (fn) => {
      const { version } = fn;
      const b = new Builder(fn);
      const isSpeculatable = speculationIn(fn);
      const canRunAlways = (instr: Instr) => {
        const guarded = conditional.get(instr.op);
        return guarded ? context.isLegal(opcodeFeature(guarded)) : isSpeculatable(instr);
      };
      // The block after an `if` follows those inside it, so inner ones go first.
      for (const { prev: node } of controlFlowGraph(fn).blocks) {
        if (node?.kind !== 'if' || node.flatten === 'never') continue;
        const cost = branchCost(node.thenList, limit, canRunAlways) + branchCost(node.elseList, limit, canRunAlways);
        if (cost > limit || !node.next.phis().every(canSelect)) continue;
        flatten(b, node, keepsVectors);
      }
      return fn.version !== version;
    });
  },
});

/** It stops counting above `limit`. */
function branchCost(list: CfList, limit: number, canRunAlways: (instr: Instr) => boolean): number {
  if (list.first !== list.last) return Infinity;
  let cost = 0;
  for (let instr = list.first.first; instr !== null && cost <= limit; instr = instr.next) {
    cost += canRunAlways(instr) ? costOf(instr) : Infinity;
  }
  return cost;
}

function flatten(b: Builder, node: If, keepsVectors: boolean): void {
  const { condition, thenList, elseList, prev } = node;
  hoist(b, thenList.first, prev, () => condition);
  hoist(b, elseList.first, prev, () => b.inot(condition));
  b.atEnd(prev);
  b.controls = 0;
  for (const phi of node.next.phis()) {
    const [ifTrue, ifFalse] = [thenList, elseList].map(({ last }) => phiSourceFrom(phi, last) ?? phi);
    const channel = (value: Value, i: number) => b.bcsel(condition, value, b.channel(ifFalse, i));
    const isWhole = keepsVectors || phi.components === 1;
    phi.replaceWith(isWhole ? b.bcsel(condition, ifTrue, ifFalse) : b.vec(b.channels(ifTrue).map(channel)));
  }
  removeNode(node);
}

function hoist(b: Builder, from: Block, to: Block, isTaken: () => Value): void {
  for (let instr = from.first; instr; instr = from.first) {
    insertInstr(instr, to, null);
    const guarded = conditional.get(instr.op);
    if (!guarded) continue;
    b.before(instr);
    b.intrinsic(guarded, [instr.srcCount > 0 ? b.iand(isTaken(), instr.src(0)) : isTaken()]);
    instr.remove();
  }
}
