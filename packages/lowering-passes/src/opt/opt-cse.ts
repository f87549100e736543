import {
  controlFlowGraph,
  definePass,
  dominance,
  eachFunction,
  effectOf,
  insertInstr,
  intrinsics,
  loopContains,
} from '@tepui/nir';
import type { Instr, NirFunction, Variable } from '@tepui/nir';
import { areEquivalent, hashInstr, mergeControls } from '../shared/equivalence.js';

/**
 * Global value numbering over the dominator tree. An instruction that reads changeable state matches only within its
 * block, with no side effect between. A value is not reused after its loop, where it would become divergent.
 */
export const optCse = definePass({
  name: 'opt-cse',
  summary: 'Replaces an instruction by an equal one that dominates it.',
  run: (shader) => eachFunction(shader, numberValues),
});

function numberValues(fn: NirFunction): boolean {
  const { version } = fn;
  const { blocks, loops } = controlFlowGraph(fn);
  const tree = dominance(fn);
  const table = new ValueTable();
  let epoch = 0;
  for (const block of blocks) {
    epoch++;
    for (let instr = block.first, next; instr; instr = next) {
      next = instr.next;
      const effect = effectOf(instr);
      if (effect === 'writes') {
        epoch++;
        continue;
      }
      // Two registers are never the same, however alike their declarations.
      if (instr.op === intrinsics.decl_reg) continue;
      const slot = table.find(instr, effect === 'reads' ? epoch : 0);
      const earlier = table.at(slot);
      if (earlier === instr) continue;
      const loop = loops[earlier.block.index];
      if (!tree.dominates(earlier.block, block) || (loop && !loopContains(loop, block))) {
        if (!isMovableLeaf(instr)) {
          table.set(slot, instr);
          continue;
        }
        insertInstr(earlier, blocks[0], blocks[0].first);
      }
      earlier.controls = mergeControls(earlier.controls, instr.controls);
      instr.replaceWith(earlier);
    }
  }
  return fn.version !== version;
}

/** These cost nothing, so one copy at the top serves all. What is built on them can then match across branches. */
function isMovableLeaf({ kind, op }: Instr): boolean {
  return kind === 'const' || kind === 'undef' || op === 'var';
}

/** Open addressing over a dense list of entries. */
class ValueTable {
  private readonly entries: Instr[] = [];
  private readonly hashes: number[] = [];
  private readonly epochs: number[] = [];
  /** An entry's position. */
  private buckets = new Array<number | undefined>(512);
  private readonly variables = new Map<Variable | null, number>();

  at(slot: number): Instr {
    return this.entries[slot];
  }

  set(slot: number, instr: Instr): void {
    this.entries[slot] = instr;
  }

  /** The slot of an equivalent instruction. If there is none, `instr` gets a new one. */
  find(instr: Instr, epoch: number): number {
    if (instr.op === 'var') {
      const slot = this.variables.get(instr.data.variable) ?? this.append(instr, 0, -1);
      this.variables.set(instr.data.variable, slot);
      return slot;
    }
    const hash = (hashInstr(instr) + Math.imul(epoch, 40503)) & 0x3fffffff;
    const mask = this.buckets.length - 1;
    let bucket = hash & mask;
    for (let slot; (slot = this.buckets[bucket]) !== undefined; bucket = (bucket + 1) & mask) {
      if (this.hashes[slot] === hash && this.epochs[slot] === epoch && areEquivalent(this.entries[slot], instr))
        return slot;
    }
    const slot = this.append(instr, hash, epoch);
    this.buckets[bucket] = slot;
    if (this.entries.length * 2 > mask) this.grow();
    return slot;
  }

  private append(instr: Instr, hash: number, epoch: number): number {
    this.hashes.push(hash);
    this.epochs.push(epoch);
    return this.entries.push(instr) - 1;
  }

  private grow(): void {
    const buckets = (this.buckets = new Array<number | undefined>(this.buckets.length * 4));
    const mask = buckets.length - 1;
    this.hashes.forEach((hash, slot) => {
      if (this.epochs[slot] < 0) return;
      let bucket = hash & mask;
      while (buckets[bucket] !== undefined) bucket = (bucket + 1) & mask;
      buckets[bucket] = slot;
    });
  }
}
