import { truncate } from './lists.js';
import { Effect, isValue, type MachineBlock, type MachineFunction, type MachineInstr } from './ir.js';

const essential = Effect.writes | Effect.barrier | Effect.terminator;

/** The instruction or phi that defines each value. */
export function definitions<D, I extends MachineInstr<D>>(fn: MachineFunction<D, I>): (I | undefined)[] {
  const definition = new Array<I | undefined>(fn.valueCount);
  for (const block of fn.blocks) {
    for (const phi of block.phis) definition[phi.defs[0]] = phi;
    for (const instr of block.instrs) {
      const { defs } = instr;
      for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) definition[defs[i]] = instr;
    }
  }
  return definition;
}

function isLive<D>({ effects, defs }: MachineInstr<D>, useCounts: Int32Array): boolean {
  if (effects & essential) return true;
  for (let i = 0; i < defs.length; i++) if (isValue(defs[i]) && useCounts[defs[i]] > 0) return true;
  return false;
}

/**
 * Removes what no side effect depends on, and returns how many uses each value has left.
 *
 * It walks backwards, so it has seen a value's uses by the time that it reaches the definition. The exception is a use
 * on a loop's back edge, which revives what the walk had taken for dead.
 */
export function removeDeadCode<D>(fn: MachineFunction<D>): Int32Array {
  const sweeper = new Sweeper(fn);
  for (let index = fn.blocks.length - 1; index >= 0; index--) sweeper.walk(fn.blocks[index]);
  sweeper.sweep();
  return sweeper.useCounts;
}

class Sweeper<D> {
  readonly useCounts: Int32Array;
  /** Set for the results of the instructions that were found dead. */
  private readonly isDead: Int32Array;
  /** The lists that have such instructions. The places in each lie in `places` from `first` on, the last first. */
  private readonly suspects: { readonly list: MachineInstr<D>[]; readonly first: number }[] = [];
  private readonly places: number[] = [];
  private readonly revived: MachineInstr<D>[] = [];
  private definition: (MachineInstr<D> | undefined)[] | undefined = undefined;

  constructor(private readonly fn: MachineFunction<D>) {
    this.useCounts = fn.arena.table(fn.valueCount);
    this.isDead = fn.arena.table(fn.valueCount);
  }

  walk({ phis, instrs }: MachineBlock<D>): void {
    if (instrs.length > 0) this.walkList(instrs);
    if (phis.length > 0) this.walkList(phis);
    for (let instr = this.revived.pop(); instr !== undefined; instr = this.revived.pop()) this.countUses(instr);
  }

  sweep(): void {
    const { suspects, places, useCounts } = this;
    let next = places.length - 1;
    for (const { list, first } of suspects.reverse()) {
      let kept = places[next];
      for (let i = kept; i < list.length; i++) {
        const isSuspect = next >= first && places[next] === i;
        if (isSuspect) next--;
        if (!isSuspect || isLive(list[i], useCounts)) list[kept++] = list[i];
      }
      truncate(list, kept);
    }
  }

  private walkList(list: MachineInstr<D>[]): void {
    const { places, useCounts } = this;
    const first = places.length;
    for (let i = list.length - 1; i >= 0; i--) {
      const instr = list[i];
      if (isLive(instr, useCounts)) this.countUses(instr);
      else {
        this.markResults(instr, 1);
        places.push(i);
      }
    }
    if (places.length > first) this.suspects.push({ list, first });
  }

  private markResults({ defs }: MachineInstr<D>, dead: number): void {
    for (let i = 0; i < defs.length; i++) if (isValue(defs[i])) this.isDead[defs[i]] = dead;
  }

  private countUses({ uses }: MachineInstr<D>): void {
    const { useCounts } = this;
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      if (isValue(use) && useCounts[use]++ === 0 && this.isDead[use] !== 0) this.revive(use);
    }
  }

  private revive(value: number): void {
    const producer = (this.definition ??= definitions(this.fn))[value] as MachineInstr<D>;
    this.markResults(producer, 0);
    this.revived.push(producer);
  }
}
