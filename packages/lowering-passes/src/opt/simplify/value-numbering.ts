import { accessOf, controlFlowGraph, dominance, effectOf, intrinsics } from '@tepui/nir';
import type { Block, Instr, NirFunction } from '@tepui/nir';
import { insertInstr, isCoherent, loopContains } from '@tepui/nir/unstable';
import { mergeControls } from '../../shared/equivalence.js';
import { mayFuseDifferently, needsStableRounding } from '../../shared/stable-rounding.js';
import { ValueTable } from './value-table.js';

/**
 * Global value numbering, for a walk in source order. An instruction that reads changeable state matches only within its
 * block, with no side effect between, and a coherent load never does. A value is not reused after its loop, where it
 * would become divergent.
 */
export class ValueNumbering {
  private readonly table: ValueTable;
  private readonly needsStableRounding: boolean;
  /** Goes up at each block and each side effect. Two reads of changeable state match only within one epoch. */
  private epoch = 0;

  constructor(private readonly fn: NirFunction) {
    this.needsStableRounding = needsStableRounding(fn.shader);
    this.table = new ValueTable(fn.census.total);
  }

  startBlock(): void {
    this.epoch++;
  }

  /** An earlier instruction that can stand for this one. If there is none, this one is remembered. */
  earlierTwin(instr: Instr): Instr | undefined {
    const epoch = instr.kind === 'alu' ? 0 : this.epochOf(instr);
    if (epoch === undefined) return undefined;
    const earlier = this.table.find(instr, epoch);
    if (earlier === undefined || this.mustStayApart(earlier, instr) || !this.makeAvailable(earlier, instr.block)) {
      this.table.enter(instr);
      return undefined;
    }
    earlier.controls = mergeControls(earlier.controls, instr.controls);
    return earlier;
  }

  private mustStayApart(a: Instr, b: Instr): boolean {
    return a.kind === 'alu' && b.kind === 'alu' && this.needsStableRounding && mayFuseDifferently(a, b);
  }

  /** 0 for what no state affects, and undefined for what must not be merged at all. */
  private epochOf(instr: Instr): number | undefined {
    const effect = effectOf(instr);
    if (effect === 'pure') return 0;
    if (effect === 'writes') this.epoch++;
    if (effect === 'writes' || instr.kind !== 'intrinsic') return undefined;
    // Two registers are never the same, however alike their declarations.
    return instr.op === intrinsics.decl_reg || isCoherent(accessOf(instr)) ? undefined : this.epoch;
  }

  private makeAvailable(value: Instr, block: Block): boolean {
    const { fn } = this;
    const { first } = fn.body;
    if (value.block === block || value.block === first) return true;
    const loop = controlFlowGraph(fn).loops[value.block.index];
    if (dominance(fn).dominates(value.block, block) && (!loop || loopContains(loop, block))) return true;
    // These cost nothing, so one copy at the top serves all. What is built on them can then match across branches.
    const isLeaf = value.kind === 'const' || value.kind === 'undef' || value.op === 'var';
    if (isLeaf) insertInstr(value, first, first.first);
    return isLeaf;
  }
}
