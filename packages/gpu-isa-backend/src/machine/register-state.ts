import { Kind, registerCount, type MachineFunction, type MachineInstr, type Operand } from './ir.js';
import { tight } from './lists.js';

export const FREE = -1;
const BLOCKED = -2;
/** A position after every instruction. */
const LATEST = 0x7fffffff;
const crowded = 0.75;

/** A file may have enough free registers, but not side by side. `compact` mends that. */
export class NoRoom extends Error {
  constructor(
    readonly file: number,
    width: number,
  ) {
    super(`no room for ${width} consecutive registers`);
  }
}

/** Collects simultaneous moves. */
export class Moves {
  private readonly operands: Operand[] = [];
  private readonly from: number[] = [];
  private readonly to: number[] = [];

  /** Adds the move of each register of an operand. `from` is -1 for a constant. */
  add(operand: Operand, from: number, to: number, width: number): void {
    for (let i = 0; i < width; i++) {
      this.operands.push(operand);
      this.from.push(from < 0 ? from : from + i);
      this.to.push(to + i);
    }
  }

  /** The `Kind.moves` that makes them, if there are any. */
  toInstr<D>(fn: MachineFunction<D>): MachineInstr<D> | undefined {
    if (this.operands.length === 0) return undefined;
    const moves = fn.generic(Kind.moves, [], tight(this.operands));
    moves.useRegisters = tight(this.from);
    moves.defRegisters = tight(this.to);
    return moves;
  }
}

/**
 * Which value is in which register at one point of the program, and the moves that the next instruction needs. Where a
 * method asks about an operand, `first` is its first value and `count` says how many it has.
 */
export class RegisterState<D> {
  readonly owner: Int32Array;
  /** What `owner` is when no value is live. */
  private readonly unowned: Int32Array;
  /** Where each value starts, or last did; -1 before its definition. */
  readonly registerOf: Int32Array;
  /** For each file, the end of the registers that can be used at no cost. */
  readonly softEnd: number[];
  readonly hardEnd: number[];
  /** For each file whose registers cost in steps, whether most of those will be in use at once. */
  readonly isCrowded: boolean[];
  /** For each file, the end of the registers used so far. */
  readonly usedEnd: number[];
  /** The position of the current instruction. The arrays below hold positions too, or 0 for none. */
  now = 1;
  /** A tuple operand or a result of this instruction is here, and must stay. */
  readonly lockedAt: Int32Array;
  /** An operand of this instruction dies here, so the register is free only once it has run. */
  readonly freedAt: Int32Array;
  /** A tuple or a phi hopes to find the register free until then. */
  readonly wantedUntil: Int32Array;
  private movedValues: number[] = [];
  private movedFrom: number[] = [];

  constructor(
    private readonly fn: MachineFunction<D>,
    peakDemand: readonly number[],
  ) {
    const count = registerCount(fn.files);
    this.unowned = fn.arena.table(count, FREE);
    for (const file of fn.files) for (const register of file.reserved) this.unowned[register] = BLOCKED;
    this.owner = fn.arena.table(count);
    this.clear();
    this.registerOf = fn.arena.table(fn.valueCount, -1);
    this.hardEnd = fn.files.map((file) => file.first + file.count);
    this.softEnd = fn.files.map(({ first, count, slack, affordable }, i) => {
      const peak = peakDemand[i];
      return first + Math.min(count, affordable ? affordable(peak) : peak + slack);
    });
    this.isCrowded = fn.files.map(
      ({ first, affordable }, i) => affordable !== undefined && peakDemand[i] >= crowded * (this.softEnd[i] - first),
    );
    this.usedEnd = fn.files.map((file) => file.first);
    this.lockedAt = fn.arena.table(count);
    this.freedAt = fn.arena.table(count);
    this.wantedUntil = fn.arena.table(count);
  }

  clear(): void {
    this.owner.set(this.unowned);
  }

  place(value: number, register: number): void {
    const { owner, usedEnd, fn } = this;
    const end = register + fn.widthOf[value];
    for (let at = register; at < end; at++) owner[at] = value;
    this.registerOf[value] = register;
    const file = fn.fileOf[value];
    if (end <= usedEnd[file]) return;
    usedEnd[file] = end;
    this.softEnd[file] = Math.max(this.softEnd[file], end);
  }

  release(value: number): void {
    const { owner } = this;
    const register = this.registerOf[value];
    if (register < 0 || owner[register] !== value) return;
    for (let at = register + this.fn.widthOf[value] - 1; at >= register; at--) owner[at] = FREE;
  }

  /** Sets `table` to now, for each register of a value. */
  stamp(table: Int32Array, value: number): void {
    const register = this.registerOf[value];
    for (let at = register + this.fn.widthOf[value] - 1; at >= register; at--) table[at] = this.now;
  }

  /** Whether an operand may start at `base` and end by `end`. */
  fits(first: number, count: number, base: number, end: number): boolean {
    const { fn } = this;
    const index = base - fn.files[fn.fileOf[first]].first;
    return index >= 0 && base + fn.operandWidth(first, count) <= end && index % fn.operandAlignment(first, count) === 0;
  }

  isFree(base: number, width: number): boolean {
    for (let i = 0; i < width; i++) if (this.owner[base + i] !== FREE) return false;
    return true;
  }

  /** The lowest free place for an operand before `end`, or -1. If `polite`, no tuple wants any of its registers. */
  findFree(first: number, count: number, end: number, polite: boolean): number {
    const { fn, owner, wantedUntil } = this;
    const width = fn.operandWidth(first, count);
    const step = width === 1 ? 1 : fn.operandAlignment(first, count);
    const from = polite ? this.now : LATEST;
    for (let base = fn.files[fn.fileOf[first]].first; base + width <= end; base += step) {
      let i = 0;
      while (i < width && owner[base + i] === FREE && wantedUntil[base + i] <= from) i++;
      if (i === width) return base;
    }
    return -1;
  }

  /** The highest place for `width` registers, at a multiple of that, which is free at no cost and not wanted; or -1. */
  findHighestFree(file: number, width: number): number {
    const { owner, wantedUntil, now } = this;
    const { first } = this.fn.files[file];
    for (
      let base = first + (Math.floor((this.softEnd[file] - first) / width) - 1) * width;
      base >= first;
      base -= width
    ) {
      let i = 0;
      while (i < width && owner[base + i] === FREE && wantedUntil[base + i] <= now) i++;
      if (i === width) return base;
    }
    return -1;
  }

  /** The lowest register of a bank that is free at no cost, and that no tuple wants; or -1. */
  findFreeInBank(file: number, bank: number, banks: number): number {
    const { owner, wantedUntil, now } = this;
    for (let register = this.fn.files[file].first + bank; register < this.softEnd[file]; register += banks)
      if (owner[register] === FREE && wantedUntil[register] <= now) return register;
    return -1;
  }

  /** Moves the values of a source operand to consecutive registers, at `fixed` unless that is -1. */
  gather(members: readonly number[], fixed: number): void {
    const first = members[0];
    const file = this.fn.fileOf[first];
    const width = this.fn.operandWidth(first, members.length);
    let base = fixed;
    if (base < 0) base = this.cheapestWindow(first, members.length, this.softEnd[file], members);
    if (base < 0) base = this.cheapestWindow(first, members.length, this.hardEnd[file], members);
    if (base < 0) throw new NoRoom(file, width);
    for (const member of members) this.lift(member);
    const displaced = this.vacate(base, width);
    members.forEach((member, i) => this.place(member, base + i));
    this.lockedAt.fill(this.now, base, base + width);
    for (const value of displaced) this.place(value, this.sparePlace(value));
  }

  /** Moves live values out of the way of a result, without going past `end`. Returns where it can go, or -1. */
  makeRoom(first: number, count: number, end: number, fixed = -1): number {
    const { fn } = this;
    const width = fn.operandWidth(first, count);
    const base = fixed >= 0 ? fixed : this.cheapestWindow(first, count, end, []);
    if (base < 0) return -1;
    let shortfall = 0;
    for (let register = base; register < Math.min(end, base + width); register++)
      shortfall += Number(this.owner[register] !== FREE);
    for (let register = fn.files[fn.fileOf[first]].first; register < end && shortfall > 0; register++) {
      if ((register < base || register >= base + width) && this.isSpare(register)) shortfall--;
    }
    if (shortfall > 0) return -1;
    this.lockedAt.fill(this.now, base, base + width);
    for (const value of this.vacate(base, width)) this.place(value, this.sparePlace(value));
    return base;
  }

  /** The moves made since the last call, as one instruction. */
  takeMoves(): MachineInstr<D> | undefined {
    if (this.movedValues.length === 0) return undefined;
    const moves = new Moves();
    this.movedValues.forEach((value, i) =>
      moves.add(value, this.movedFrom[i], this.registerOf[value], this.fn.widthOf[value]),
    );
    this.movedValues = [];
    this.movedFrom = [];
    return moves.toInstr(this.fn);
  }

  /** Takes back the moves since `takeMoves`, and forgets what this instruction has locked and freed. */
  undoMoves(): void {
    for (const value of this.movedValues) this.release(value);
    this.movedValues.splice(0).forEach((value, i) => this.place(value, this.movedFrom[i]));
    this.movedFrom = [];
    this.unlock();
  }

  unlock(): void {
    this.lockedAt.fill(0);
    this.freedAt.fill(0);
  }

  /**
   * Moves a file's values to its start, with the members of each of `tuples` side by side. That includes any that were
   * displaced, and found no room.
   */
  compact(file: number, tuples: readonly (readonly number[])[]): void {
    const { fn } = this;
    const [start, end] = [fn.files[file].first, this.hardEnd[file]];
    const members = new Set(tuples.flat());
    this.vacate(start, end - start);
    const alone = this.movedValues.filter((value) => fn.fileOf[value] === file && !members.has(value));
    // With the strictest alignment first, no gaps are left.
    const alignment = (operand: readonly number[]): number => fn.operandAlignment(operand[0], operand.length);
    for (const operand of [...tuples, ...alone.map((value) => [value])].sort((a, b) => alignment(b) - alignment(a))) {
      const base = this.findFree(operand[0], operand.length, end, false);
      if (base < 0) throw new NoRoom(file, fn.operandWidth(operand[0], operand.length));
      operand.forEach((value, i) => this.place(value, base + i));
    }
    this.wantedUntil.fill(0, start, end);
    this.lockedAt.fill(0, start, end);
  }

  private isSpare(register: number): boolean {
    const { now } = this;
    return this.owner[register] === FREE && this.freedAt[register] !== now && this.lockedAt[register] !== now;
  }

  private sparePlace(value: number): number {
    const { fn } = this;
    const [file, width, step] = [fn.fileOf[value], fn.widthOf[value], fn.alignmentOf(value)];
    let fallback = -1;
    for (let base = fn.files[file].first; base + width <= this.hardEnd[file]; base += step) {
      if (base + width > this.softEnd[file] && fallback >= 0) break;
      let spare = 0;
      while (spare < width && this.isSpare(base + spare)) spare++;
      if (spare < width) continue;
      if (this.wantedUntil[base] <= this.now) return base;
      if (fallback < 0) fallback = base;
    }
    if (fallback < 0) throw new NoRoom(file, width);
    return fallback;
  }

  private lift(value: number): void {
    if (!this.movedValues.includes(value)) {
      this.movedValues.push(value);
      this.movedFrom.push(this.registerOf[value]);
    }
    this.release(value);
  }

  /** Returns the values that were there, the widest first, since those are the hardest to place. */
  private vacate(base: number, width: number): number[] {
    const { widthOf, widestRange } = this.fn;
    const values: number[] = [];
    for (let at = base; at < base + width; at++) {
      if (this.owner[at] < 0) continue;
      values.push(this.owner[at]);
      this.lift(this.owner[at]);
    }
    return widestRange.length > 0 ? values.sort((a, b) => widthOf[b] - widthOf[a]) : values;
  }

  /** The place for `members` (or for a result, if there are none) that takes the fewest moves, or -1. */
  private cheapestWindow(first: number, count: number, end: number, members: readonly number[]): number {
    const { fn } = this;
    const [width, step] = [fn.operandWidth(first, count), fn.operandAlignment(first, count)];
    let best = -1;
    let bestCost = Infinity;
    for (let base = fn.files[fn.fileOf[first]].first; base + width <= end; base += step) {
      let cost = 0;
      for (let i = 0; i < width && cost < bestCost; i++) {
        const occupant = this.owner[base + i];
        const held = occupant !== FREE && this.lockedAt[base + i] === this.now;
        if (occupant === BLOCKED || held) cost = Infinity;
        else if (occupant === FREE) cost += this.wantedUntil[base + i] > this.now ? 1.5 : 1;
        else if (i >= members.length || occupant !== members[i]) cost += members.includes(occupant) ? 1 : 2;
      }
      if (cost >= bestCost) continue;
      best = base;
      bestCost = cost;
    }
    return best;
  }
}
