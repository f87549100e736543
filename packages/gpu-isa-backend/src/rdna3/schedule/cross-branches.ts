/**
 * Lets an `if` run while loads are in flight. Loads of unchanging memory that follow it rise above it, with their
 * addresses. Arithmetic that would wait for a load before it, and is not needed until after it, sinks below it. The
 * same lanes run both places, so nothing is done that would not have been.
 */
import { Effect, isPinned, isValue, Kind } from '../../machine/index.js';
import { retain } from '../../machine/lists.js';
import { definingBlocks } from '../../machine/liveness.js';
import type { Instr } from '../ssa/instr.js';
import { nothing, Tag, type Block, type Program, type Rejoin } from '../ssa/program.js';
import type { Room } from './room.js';

/** A larger `if` hides little in proportion, and would hold the registers for long. */
const mostBlocks = 48;
/** How many instructions may move for the sake of one load. */
const mostCompanions = 24;
const NO_USE = 0x7fffffff;

const isSlowLoad = ({ op: { unit }, latency }: Instr): boolean => latency > 0 && unit === 'vmem';
const isBarrier = ({ effects }: Instr): boolean => (effects & Effect.barrier) !== 0;

export function crossBranches(program: Program, room: Room): void {
  let mover: Mover | undefined;
  for (const rejoin of program.rejoins) {
    const { before, after } = rejoin;
    if (after.index - before.index > mostBlocks) continue;
    if (program.blocks.slice(before.index, after.index).some(({ loopDepth }) => loopDepth > before.loopDepth)) continue;
    if (before.instrs.some(isSlowLoad) || mover?.awaitsLoads === before)
      (mover ??= new Mover(program, room)).sink(rejoin);
    if (after.instrs.some(({ latency, effects }) => latency > 0 && effects === 0))
      (mover ??= new Mover(program, room)).raise(rejoin);
  }
}

/** The index of the first instruction of an `if`, or of its test if that stands just before. */
function branchStart({ before: { instrs }, start }: Rejoin): number {
  const index = instrs.lastIndexOf(start);
  const test = index > 0 ? instrs[index - 1] : undefined;
  return test?.latency === 0 && test.effects === 0 && start.uses.includes(test.defs[0]) ? index - 1 : index;
}

class Mover {
  /** The block that instructions last sank to, from where they may sink again. */
  awaitsLoads: Block | undefined = undefined;
  private readonly defBlock: Int32Array;
  /** For each value, the first block that uses it, other than its own. */
  private readonly nextUse: Int32Array;
  /** For each value, whether it comes from a slow load that nothing has had to wait for. */
  private readonly isAwaited: Int32Array;

  constructor(
    private readonly program: Program,
    private readonly room: Room,
  ) {
    this.defBlock = definingBlocks(program);
    this.isAwaited = program.arena.table(program.valueCount);
    this.nextUse = program.arena.table(program.valueCount, NO_USE);
    for (const { index, phis, instrs, predecessors } of program.blocks) {
      for (const { defs, uses } of phis)
        uses.forEach((use, edge) => this.noteUse(use, predecessors[program.cfgOf(defs[0])][edge].index));
      for (const { uses } of instrs)
        for (const use of uses) if (isValue(use) && this.defBlock[use] !== index) this.noteUse(use, index);
    }
  }

  private noteUse(operand: number, block: number): void {
    if (isValue(operand)) this.nextUse[operand] = Math.min(this.nextUse[operand], block);
  }

  raise(rejoin: Rejoin): void {
    const { before, after } = rejoin;
    const { defBlock } = this;
    const place = branchStart(rejoin);
    const ofBranch = before.instrs.slice(place).flatMap(({ defs }) => defs);
    const isThere = (use: number): boolean =>
      !isValue(use) || (defBlock[use] <= before.index && !ofBranch.includes(use));
    /** For each value of `after` that can be had earlier, its definition. */
    const movable = new Map<number, Instr>();
    const raised = new Set<Instr>();
    for (const instr of after.instrs) {
      if (isBarrier(instr)) break;
      if (!this.canMove(instr) || !instr.uses.every((use) => isThere(use) || movable.has(use))) continue;
      if (!isSlowLoad(instr)) for (const def of instr.defs) movable.set(def, instr);
      if (instr.latency === 0) continue;
      const group = new Set([instr]);
      for (const { uses } of group) {
        for (const use of uses) if (!isThere(use) && group.size <= mostCompanions) group.add(movable.get(use) ?? instr);
      }
      const results = [...group].flatMap(({ defs }) => defs);
      if (group.size > mostCompanions || !this.room.claim(before, after, results)) continue;
      for (const member of group) {
        this.relocate(member, before, raised);
        for (const use of member.uses) this.noteUse(use, before.index);
      }
    }
    if (raised.size === 0) return;
    before.instrs.splice(place, 0, ...after.instrs.filter((instr) => raised.has(instr)));
    retain(after.instrs, (instr) => !raised.has(instr));
  }

  sink(rejoin: Rejoin): void {
    const { before, after } = rejoin;
    const { isAwaited, nextUse } = this;
    const { instrs } = before;
    const awaits = ({ uses }: Instr): boolean => uses.some((use) => isValue(use) && isAwaited[use] !== 0);
    for (const instr of instrs)
      if (isSlowLoad(instr) || awaits(instr)) for (const def of instr.defs) if (isValue(def)) isAwaited[def] = 1;

    const end = branchStart(rejoin);
    const start = instrs.findLastIndex((instr, i) => i < end && isBarrier(instr)) + 1;
    const sinking: Instr[] = [];
    for (let i = instrs.length - 1; i >= start; i--) {
      const instr = instrs[i];
      if (!awaits(instr)) continue;
      const isNeeded = instr.defs.some((def) => nextUse[def] < after.index);
      // If one that waits must stay, the wave waits here anyway.
      if (i >= end || isNeeded || instr.latency > 0 || !this.canMove(instr)) return;
      sinking.push(instr);
    }
    const results = new Set(sinking.flatMap(({ defs }) => defs));
    const operands = new Set(sinking.flatMap(({ uses }) => uses).filter((use) => !results.has(use)));
    if (sinking.length === 0 || !this.room.claim(before, after, operands)) return;
    const sunk = new Set<Instr>();
    for (const instr of sinking) this.relocate(instr, after, sunk);
    after.instrs = [...sinking.reverse(), ...after.instrs];
    retain(instrs, (instr) => !sunk.has(instr));
    this.awaitsLoads = after;
  }

  /** What inactive lanes hold part of must not live through a branch. */
  private canMove({ kind, effects, op: { unit }, defs, uses }: Instr): boolean {
    const isFixed = (operand: number): boolean =>
      (isPinned(operand) && operand !== nothing) || this.program.hasTag(operand, Tag.allLanes);
    const isPlain = kind === Kind.copy || unit !== 'control';
    return (
      isPlain &&
      (effects & ~Effect.earlyClobber) === 0 &&
      defs.every(isValue) &&
      !defs.some(isFixed) &&
      !uses.some(isFixed)
    );
  }

  private relocate(instr: Instr, to: Block, moved: Set<Instr>): void {
    for (const def of instr.defs) this.defBlock[def] = to.index;
    moved.add(instr);
  }
}
