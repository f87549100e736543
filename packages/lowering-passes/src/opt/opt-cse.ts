import {
  accessOf,
  controlFlowGraph,
  definePass,
  dominance,
  eachFunction,
  effectOf,
  insertInstr,
  intrinsics,
  isCoherent,
  loopContains,
} from '@tepui/nir';
import type { Block, Instr, NirFunction, Variable } from '@tepui/nir';
import { areEquivalent, hashInstr, mergeControls } from '../shared/equivalence.js';

/**
 * Global value numbering over the dominator tree. An instruction that reads changeable state matches only within its
 * block, with no side effect between, and a coherent load never does. A value is not reused after its loop, where it would become divergent.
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
  const table = new ValueTable(blocks);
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
      if (effect === 'reads' && instr.kind === 'intrinsic' && isCoherent(accessOf(instr))) continue;
      const slot = table.find(instr, effect === 'reads' ? epoch : 0);
      const earlier = table.at(slot);
      if (!earlier) {
        table.set(slot, instr);
        continue;
      }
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

/** Open addressing. It never grows, since it has room for every instruction. */
class ValueTable {
  private readonly entries: (Instr | undefined)[];
  private readonly keys: number[];
  private readonly variableNumbers = new Map<Variable | null, number>();

  constructor(blocks: readonly Block[]) {
    let count = 0;
    for (const block of blocks) for (let instr = block.first; instr; instr = instr.next) count++;
    const size = 1 << (32 - Math.clz32(count + (count >> 1) + 1));
    this.entries = new Array<Instr | undefined>(size);
    this.keys = new Array<number>(size);
  }

  at(slot: number): Instr | undefined {
    return this.entries[slot];
  }

  set(slot: number, instr: Instr): void {
    this.entries[slot] = instr;
  }

  /** The slot of an equivalent instruction of the same epoch, or else an empty one for `instr`. */
  find(instr: Instr, epoch: number): number {
    const { entries, keys } = this;
    // Equivalent instructions hash alike and the factor is odd, so their keys agree only if their epochs do.
    const salt = instr.op === 'var' ? this.numberOf(instr.data.variable) : epoch;
    const key = (hashInstr(instr) + Math.imul(salt, 40503)) & 0x3fffffff;
    const mask = entries.length - 1;
    // From the top of a product, which all bits affect: floats that differ only in their high bits would bunch up.
    let slot = Math.imul(key, 0x9e3779b1) >>> Math.clz32(mask);
    for (let entry; (entry = entries[slot]); slot = (slot + 1) & mask) {
      if (keys[slot] === key && areEquivalent(entry, instr)) return slot;
    }
    keys[slot] = key;
    return slot;
  }

  private numberOf(variable: Variable | null): number {
    let number = this.variableNumbers.get(variable);
    if (number === undefined) this.variableNumbers.set(variable, (number = this.variableNumbers.size));
    return number;
  }
}
