import { controlFlowGraph, definePass, divergence, dominance, eachFunction, intrinsics, is, sought } from '@tepui/nir';
import type { Block, Divergence, Instr, NirFunction } from '@tepui/nir';
import { insertInstr } from '@tepui/nir/unstable';
import { speculationIn } from '../shared/speculation.js';
import { ValueTable } from './simplify/value-table.js';

const defaults = {
  /** How many words may leave for one block, of those that are alike in all lanes, and of the others. */
  maxUniform: 24,
  maxDivergent: 8,
};

/** Two instructions that are further apart than this are left, since the value would be held for too long. */
const maxDistance = 256;

/**
 * A run of guarded stores asks for one descriptor in each branch, and computes much the same addresses. Where two
 * branches have the same integer arithmetic, descriptor or push constant, it is done once, before both.
 */
export const optHoist = definePass({
  name: 'opt-hoist',
  summary: 'Moves the addresses and descriptors that several branches need to before them.',
  defaults,
  looksFor: [sought.controlFlow],
  run: (shader, limits) => eachFunction(shader, (fn) => hoist(fn, limits)),
});

function isWorthSharing(instr: Instr): boolean {
  if (instr.kind === 'const') return instr.bitSize === 32;
  if (instr.kind === 'alu')
    return (instr.bitSize === 32 || instr.bitSize === 1) && instr.op.result.type !== 'float' && !instr.op.moves;
  return instr.op === intrinsics.resource_index || instr.op === intrinsics.load_push_constant;
}

const wordsOf = (instr: Instr): number =>
  !is(instr, intrinsics.resource_index) ? instr.components : instr.data.resource.endsWith('buffer') ? 4 : 12;

/** The two sides of one `if`. A comparison is shared only by those, for the sake of the selects that use it. */
const areAlternatives = ({ list: a }: Block, { list: b }: Block): boolean => a !== b && a.owner === b.owner;

/** A comparison stays next to the branch that tests it, where a back end can keep its answer in a flag. */
function endOf({ last, next, jump }: Block, hoisted: Instr): Instr | null {
  const isTest = next?.kind === 'if' && last === next.condition && last.kind === 'alu';
  return isTest && !hoisted.sources().includes(last) ? last : jump;
}

function hoist(fn: NirFunction, { maxUniform, maxDivergent }: typeof defaults): boolean {
  const { version } = fn;
  const { blocks, loops } = controlFlowGraph(fn);
  const tree = dominance(fn);
  const table = new ValueTable(64);
  const lastSeen = new Array<number>(fn.valueCount);
  const spent = new Map<Block, [uniform: number, divergent: number]>();
  let lanes: Divergence | undefined;
  const takeRoom = (instr: Instr, target: Block): boolean => {
    const kind = Number((lanes ??= divergence(fn)).isDivergent(instr));
    const words = spent.get(target) ?? [0, 0];
    spent.set(target, words);
    return (words[kind] += wordsOf(instr)) <= [maxUniform, maxDivergent][kind];
  };
  const share = (twin: Instr, instr: Instr, distance: number): boolean => {
    const target = tree.commonDominator(twin.block, instr.block);
    if (target === twin.block) return true;
    const loop = loops[target.index];
    const isNear = distance <= maxDistance && loops[twin.block.index] === loop && loops[instr.block.index] === loop;
    if (twin.bitSize === 1 && !areAlternatives(twin.block, instr.block)) return false;
    if (twin.kind !== 'const' && !(isNear && takeRoom(twin, target))) return false;
    const place = endOf(target, twin);
    // Only a constant can be among the sources of both, and yet not come before both.
    for (const source of twin.sources()) if (!tree.dominates(source.block, target)) insertInstr(source, target, place);
    insertInstr(twin, target, place);
    return true;
  };

  const isSpeculatable = speculationIn(fn);
  let position = 0;
  for (const block of blocks) {
    const isInBranch = block.list !== fn.body;
    for (let instr = tree.isReachable(block) ? block.first : null, next; instr; instr = next, position++) {
      next = instr.next;
      if ((!isInBranch && block === blocks[0]) || !isWorthSharing(instr) || !isSpeculatable(instr)) continue;
      const twin = table.find(instr, 0);
      const kept = twin && share(twin, instr, position - lastSeen[twin.id]) ? twin : instr;
      if (kept !== instr) instr.replaceWith(kept);
      else if (isInBranch) table.enter(instr);
      lastSeen[kept.id] = position;
    }
  }
  return fn.version !== version;
}
