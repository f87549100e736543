import { Builder, definePass, eachFunction, effectOf, features, fullMask, intrinsics } from '@tepui/nir';
import type { Block, CfList, Instr } from '@tepui/nir';
import { mayAlias, memoryAccessOf, shareBase, type MemoryAccess } from '../shared/memory-access.js';

/** Each access is compared with all that are remembered, so this bound keeps the pass linear. */
const maxKnown = 48;

/**
 * Answers a load from an earlier store or load of the same bytes. What is known carries into and past branches, but
 * not loops; a barrier, or any side effect that is not understood, ends it. With `robust`, a store to a buffer answers
 * nothing, since out of bounds it is dropped and the load must give zero.
 */
export const optForwardMemory = definePass({
  name: 'opt-forward-memory',
  summary: 'Replaces loads by the values that memory is known to hold.',
  defaults: { robust: false },
  looksFor: [intrinsics.load_ssbo, intrinsics.load_global, intrinsics.load_shared, intrinsics.load_scratch],
  introduces: [features.vecs],
  run: (shader, { robust }) =>
    eachFunction(shader, (fn) => {
      const { version } = fn;
      forwardInList({ b: new Builder(fn), robust }, fn.body, []);
      return fn.version !== version;
    }),
});

/** Accesses whose data memory still holds. */
type Known = readonly MemoryAccess[];

interface Walk {
  readonly b: Builder;
  readonly robust: boolean;
}

function forwardInList(walk: Walk, list: CfList, atStart: Known): Known {
  let known = atStart;
  for (let block: Block | undefined = list.first; block; block = block.next?.next) {
    for (let instr = block.first, next; instr; instr = next) {
      next = instr.next;
      if (instr.kind === 'intrinsic' || instr.kind === 'call') known = forward(walk, instr, known);
    }
    const node = block.next;
    if (node?.kind === 'if') {
      const [afterThen, afterElse] = [
        forwardInList(walk, node.thenList, known),
        forwardInList(walk, node.elseList, known),
      ];
      const survives = (branch: CfList, after: Known, access: MemoryAccess) =>
        branch.last.jump ?? after.includes(access);
      known = known.filter(
        (access) => survives(node.thenList, afterThen, access) && survives(node.elseList, afterElse, access),
      );
    } else if (node) {
      forwardInList(walk, node.body, (known = []));
    }
  }
  return known;
}

function forward({ b, robust }: Walk, instr: Instr, known: Known): Known {
  const effect = effectOf(instr);
  if (effect === 'pure') return known;
  const access = memoryAccessOf(instr);
  if (!access) return effect === 'writes' ? [] : known;
  if (access.action === 'read') {
    if (access.isCoherent) return known;
    return replaceLoad(b, access, known) ? known : [...known.slice(-maxKnown), access];
  }
  const untouched = known.filter((earlier) => !mayAlias(earlier, access));
  const isWhole = access.action === 'write' && access.mask === fullMask(access.data.components);
  // A helper invocation's stores are dropped, but what it loads afterwards may be anything.
  const isKept = isWhole && !access.isCoherent && !(robust && access.space === 'ssbo');
  return isKept ? [...untouched.slice(-maxKnown), access] : untouched;
}

function replaceLoad(b: Builder, load: MemoryAccess, known: Known): boolean {
  const { bitSize, components } = load.data;
  const size = bitSize / 8;
  const candidates = known.filter(
    (earlier) =>
      shareBase(earlier, load) && earlier.data.bitSize === bitSize && (earlier.start - load.start) % size === 0,
  );
  if (candidates.length === 0 || components > 4) return false;
  const holders: MemoryAccess[] = [];
  for (let at = load.start; at < load.end; at += size) {
    const holder = candidates.find(({ start, end }) => start <= at && at < end);
    if (!holder) return false;
    holders.push(holder);
  }
  b.before(load.instr);
  load.instr.replaceWith(
    b.vec(holders.map(({ data, start }, i) => b.channel(data.current(), (load.start - start) / size + i))),
  );
  return true;
}
