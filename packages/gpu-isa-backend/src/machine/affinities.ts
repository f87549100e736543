import { isValue, Kind, type MachineFunction, type MachineInstr } from './ir.js';
import type { LastUses } from './liveness.js';

/** A source operand of several registers, whose members had best be defined where it will need them. */
export interface Tuple {
  readonly members: readonly number[];
  /** Of its instruction in the function, from 1. */
  readonly position: number;
  /** The register chosen for its first member, or -1. */
  base: number;
}

/**
 * Which values would save a move by sharing a register. Those that phis, copies and reused operands connect form a
 * web. These are only hints: the members of a web may interfere.
 */
export class Affinities<D> {
  private readonly parent: Int32Array;
  /** For each web, the register last given to a member, or -1. */
  readonly webRegister: Int32Array;
  /** For each web, the position at which its last phi gets its last source, or 0. */
  readonly webEnd: Int32Array;
  /** For each value, whether a result is to take over its register. */
  readonly isReused: Int32Array;
  /** For each value that goes round a loop, the phi that it becomes; else -1. */
  readonly becomes: Int32Array;
  /** For each value, the first tuple that it is in. */
  readonly ownTuple: (Tuple | undefined)[];
  /** For each web, its first member that is in a tuple, or -1. */
  readonly tupleMember: Int32Array;

  constructor(fn: MachineFunction<D>, lastUses: LastUses) {
    const count = fn.valueCount;
    this.parent = fn.arena.table(count);
    for (let value = 0; value < count; value++) this.parent[value] = value;
    this.webRegister = fn.arena.table(count, -1);
    this.ownTuple = new Array<Tuple | undefined>(count);
    this.tupleMember = fn.arena.table(count, -1);
    this.isReused = fn.arena.table(count);

    const tuples: Tuple[] = [];
    const blockEnds = fn.arena.table(fn.blocks.length);
    let position = 1;
    for (const block of fn.blocks) {
      for (const { defs, uses } of block.phis) for (const use of uses) if (isValue(use)) this.join(defs[0], use);
      for (let i = 0; i < block.instrs.length; i++, position++) {
        const instr = block.instrs[i];
        if (instr.useWidths) collectTuples(instr, instr.useWidths, position, tuples);
        const reused = instr.kind === Kind.copy ? 0 : instr.reuse;
        if (reused < 0) continue;
        const use = instr.uses[reused];
        const def = instr.defs[0];
        if (!isValue(use) || fn.fileOf[use] !== fn.fileOf[def]) continue;
        if (lastUses.mark(block)[use] !== i) continue;
        this.join(def, use);
        this.isReused[use] = 1;
      }
      blockEnds[block.index] = position;
    }
    this.webEnd = fn.arena.table(count);
    this.becomes = fn.arena.table(count, -1);
    for (const { index, phis, predecessors } of fn.blocks) {
      for (const { defs, uses } of phis) {
        const web = this.webOf(defs[0]);
        const edges = predecessors[fn.cfgOf(defs[0])];
        const last = edges.length - 1;
        this.webEnd[web] = Math.max(this.webEnd[web], blockEnds[edges[last].index]);
        if (edges[last].index >= index && isValue(uses[last])) this.becomes[uses[last]] = defs[0];
      }
    }
    for (const tuple of tuples) {
      for (const member of tuple.members) {
        this.ownTuple[member] ??= tuple;
        const web = this.webOf(member);
        if (this.tupleMember[web] < 0) this.tupleMember[web] = member;
      }
    }
  }

  webOf(value: number): number {
    const { parent } = this;
    let web = value;
    while (parent[web] !== web) web = parent[web] = parent[parent[web]];
    return web;
  }

  private join(a: number, b: number): void {
    this.parent[this.webOf(a)] = this.webOf(b);
  }
}

function collectTuples<D>(instr: MachineInstr<D>, widths: readonly number[], position: number, out: Tuple[]): void {
  let start = 0;
  for (let operand = 0; operand < widths.length; start += widths[operand++]) {
    if (widths[operand] === 1) continue;
    out.push({
      members: instr.uses.slice(start, start + widths[operand]),
      position,
      base: instr.fixedUses?.[operand] ?? -1,
    });
  }
}
