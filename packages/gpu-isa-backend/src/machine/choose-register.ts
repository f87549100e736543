import type { Affinities, Tuple } from './affinities.js';
import type { MachineFunction } from './ir.js';
import { FREE, NoRoom, type RegisterState } from './register-state.js';

/** The commonest width of a load's result. */
const slotWidth = 4;

/** Picks the registers for results. Any free one would be correct: this is where moves are avoided. */
export class RegisterChooser<D> {
  /** For each file, the register of the last plain result. */
  private readonly lastChosen: Int32Array;

  constructor(
    private readonly fn: MachineFunction<D>,
    private readonly state: RegisterState<D>,
    private readonly affinities: Affinities<D>,
  ) {
    this.lastChosen = fn.arena.table(fn.files.length, -1);
  }

  /** Where the result `values[start]` to `values[start + count - 1]` should go. Live values may be moved for it. */
  choose(values: readonly number[], start: number, count: number): number {
    const { state } = this;
    const first = values[start];
    const file = this.fn.fileOf[first];
    let base = count === 1 ? this.chooseFree(first) : this.hintForTuple(values, start, count, file);
    if (base >= 0) return base;
    const width = this.fn.operandWidth(first, count);
    const soft = state.softEnd[file];
    const hard = state.hardEnd[file];
    if (state.isCrowded[file] && width > 2 && width <= slotWidth) base = this.chooseSlot(first, count, file);
    if (base < 0) base = state.findFree(first, count, soft, true);
    if (base < 0) base = state.findFree(first, count, soft, false);
    // Where registers cost in steps, the next one costs more than moves do.
    if (base < 0 && width > 1 && !this.fn.files[file].affordable)
      base = state.findFree(first, count, Math.min(hard, soft + width - 1), false);
    if (base < 0 && width > 1) base = state.makeRoom(first, count, soft);
    if (base < 0) base = state.findFree(first, count, hard, false);
    if (base < 0) base = state.makeRoom(first, count, hard);
    if (base < 0) throw new NoRoom(file, width);
    return base;
  }

  /** The same for a result of one value, but -1 unless there is a free place that nothing else wants. */
  chooseFree(value: number): number {
    const file = this.fn.fileOf[value];
    const hinted = this.hintForValue(value, file);
    const { banks = 1 } = this.fn.files[file];
    let register = hinted;
    if (register < 0 && this.state.isCrowded[file] && this.affinities.isReused[value] === 0)
      register = this.state.findFree(value, 1, this.state.softEnd[file], true);
    // The next bank is best, and else one of the same parity as that.
    for (let step = 1; register < 0 && step < banks && this.fn.widthOf[value] === 1; step += 2)
      register = this.state.findFreeInBank(file, (this.lastChosen[file] + step) % banks, banks);
    if (register < 0) register = this.state.findFree(value, 1, this.state.softEnd[file], true);
    if (register >= 0) this.lastChosen[file] = register;
    return register;
  }

  /** In a crowded file, single values leave gaps that no tuple fits. So those fill it from below, and tuples from above. */
  private chooseSlot(first: number, count: number, file: number): number {
    const { state } = this;
    const base = state.findHighestFree(file, slotWidth);
    return base >= 0 && state.fits(first, count, base, state.softEnd[file]) ? base : -1;
  }

  /** Clears the place that a tuple wants a constant in: one move now, where gathering it later would take one or more. */
  makeRoomForCopy(value: number): void {
    const { state } = this;
    const file = this.fn.fileOf[value];
    const register = this.placeInTuple(value, file);
    const occupant = register < 0 ? FREE : state.owner[register];
    if (occupant < 0 || this.fn.widthOf[occupant] > 1) return;
    const own = this.affinities.ownTuple[occupant];
    const isInPlace = own !== undefined && own.base + own.members.indexOf(occupant) === register;
    if (!isInPlace) state.makeRoom(value, 1, state.softEnd[file], register);
  }

  /** Records a definition's register, for the hints of those that follow. */
  assign(value: number, register: number): void {
    const { state, affinities } = this;
    const web = affinities.webOf(value);
    state.place(value, register);
    affinities.webRegister[web] = register;
    if (affinities.webEnd[web] > state.wantedUntil[register]) state.wantedUntil[register] = affinities.webEnd[web];
  }

  private hintForValue(value: number, file: number): number {
    const { affinities } = this;
    const web = affinities.webOf(value);
    const member = affinities.tupleMember[web];
    const inTuple = member < 0 ? -1 : this.placeInTuple(value, file);
    if (this.isFreeFor(value, inTuple)) return inTuple;
    // Nested loops that start from one value are one web, whose last register is the inner loop's.
    const phi = affinities.becomes[value];
    if (phi >= 0 && this.isFreeFor(value, this.state.registerOf[phi])) return this.state.registerOf[phi];
    if (this.isFreeFor(value, affinities.webRegister[web])) return affinities.webRegister[web];
    const inWebsTuple = member < 0 || member === value ? -1 : this.placeInTuple(member, file);
    if (this.isFreeFor(value, inWebsTuple)) return inWebsTuple;
    const preferred = this.fn.preferred[value];
    return this.isFreeFor(value, preferred) && preferred < this.state.hardEnd[file] ? preferred : -1;
  }

  private hintForTuple(values: readonly number[], start: number, width: number, file: number): number {
    const { state, affinities } = this;
    for (let i = 0; i < width; i++) {
      const value = values[start + i];
      const tuple = affinities.ownTuple[value];
      let register = affinities.webRegister[affinities.webOf(value)];
      if (tuple && (tuple.base >= 0 || tuple.members.length > width)) register = this.placeInTuple(value, file);
      const base = register - i;
      if (register >= 0 && state.fits(value, width, base, state.softEnd[file]) && state.isFree(base, width))
        return base;
    }
    return -1;
  }

  private isFreeFor(value: number, register: number): boolean {
    const { fn, state } = this;
    if (register < 0 || state.owner[register] !== FREE) return false;
    const width = fn.widthOf[value];
    return (
      width === 1 || (state.fits(value, 1, register, state.hardEnd[fn.fileOf[value]]) && state.isFree(register, width))
    );
  }

  /** The register at which the first tuple of `member` will want it, or -1. */
  private placeInTuple(member: number, file: number): number {
    const tuple = this.affinities.ownTuple[member];
    if (!tuple || tuple.position <= this.state.now) return -1;
    if (tuple.base < 0) this.settle(tuple, file);
    return tuple.base < 0 ? -1 : tuple.base + tuple.members.indexOf(member);
  }

  /** Chooses a tuple's registers: around a member that has one already, or else where all are free. */
  private settle(tuple: Tuple, file: number): void {
    const { state, affinities } = this;
    const { members } = tuple;
    const end = state.softEnd[file];
    let bestCost = Infinity;
    for (let i = 0; i < members.length; i++) {
      const register = affinities.webRegister[affinities.webOf(members[i])];
      if (register < 0 || !state.fits(members[0], members.length, register - i, end)) continue;
      const cost = this.movesToGather(tuple, register - i);
      if (cost >= bestCost) continue;
      tuple.base = register - i;
      bestCost = cost;
    }
    const free = state.findFree(members[0], members.length, end, true);
    if (free >= 0 && this.movesToGather(tuple, free) < bestCost) tuple.base = free;
    if (tuple.base < 0) tuple.base = this.leastTakenWindow(tuple, file);
    if (tuple.base >= 0) state.wantedUntil.fill(tuple.position, tuple.base, tuple.base + members.length);
  }

  private leastTakenWindow(tuple: Tuple, file: number): number {
    const { state } = this;
    let best = -1;
    let bestCost = Infinity;
    for (let base = this.fn.files[file].first; base < state.softEnd[file]; base++) {
      if (!state.fits(tuple.members[0], tuple.members.length, base, state.softEnd[file])) continue;
      const cost = this.movesToGather(tuple, base);
      if (cost >= bestCost) continue;
      best = base;
      bestCost = cost;
    }
    return best;
  }

  /** An estimate: what is in the way now may well be gone by the time that it matters. */
  private movesToGather({ members }: Tuple, base: number): number {
    const { state, affinities } = this;
    let cost = 0;
    for (let i = 0; i < members.length; i++) {
      const occupant = state.owner[base + i];
      if (occupant >= 0 && affinities.webOf(occupant) === affinities.webOf(members[i])) continue;
      if (state.registerOf[members[i]] >= 0) cost += 1;
      if (state.wantedUntil[base + i] > state.now) cost += 1.5;
      else if (occupant !== FREE) cost += 0.75;
    }
    return cost;
  }
}
