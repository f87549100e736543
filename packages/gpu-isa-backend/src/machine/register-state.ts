import { Kind, registerCount, tupleAlignment, type MachineFunction, type MachineInstr } from './ir.js';

export const FREE = -1;
const BLOCKED = -2;
/** A position after every instruction. */
const LATEST = 0x7fffffff;

/** Which value is in which register at one point of the program, and the moves that the next instruction needs. */
export class RegisterState<D> {
  readonly owner: Int32Array;
  /** Where each value is, or last was; -1 before its definition. */
  readonly registerOf: Int32Array;
  /** For each file, the end of the registers that can be used at no cost. */
  readonly softEnd: number[];
  readonly hardEnd: number[];
  /** For each file, the end of the registers used so far. */
  readonly usedEnd: number[];
  /** The position of the current instruction. The arrays below hold positions too, or 0 for none. */
  now = 1;
  /** A tuple operand or a result of this instruction is here, and must stay. */
  readonly lockedAt: Int32Array;
  /** An operand of this instruction dies here, so the register is free only once it has run. */
  readonly freedAt: Int32Array;
  /** A tuple hopes to find the register free until then. */
  readonly wantedUntil: Int32Array;
  private movedValues: number[] = [];
  private movedFrom: number[] = [];

  constructor(
    private readonly fn: MachineFunction<D>,
    peakDemand: readonly number[],
  ) {
    const count = registerCount(fn.files);
    this.owner = fn.arena.table(count, FREE);
    for (const file of fn.files) for (const register of file.reserved) this.owner[register] = BLOCKED;
    this.registerOf = fn.arena.table(fn.valueCount, -1);
    this.hardEnd = fn.files.map((file) => file.first + file.count);
    this.softEnd = fn.files.map((file, i) => file.first + Math.min(file.count, peakDemand[i] + file.slack));
    this.usedEnd = fn.files.map((file) => file.first);
    this.lockedAt = fn.arena.table(count);
    this.freedAt = fn.arena.table(count);
    this.wantedUntil = fn.arena.table(count);
  }

  clear(): void {
    const { owner, usedEnd } = this;
    for (let file = 0; file < usedEnd.length; file++) {
      for (let at = this.fn.files[file].first; at < usedEnd[file]; at++) if (owner[at] !== BLOCKED) owner[at] = FREE;
    }
  }

  place(value: number, register: number): void {
    this.owner[register] = value;
    this.registerOf[value] = register;
    const file = this.fn.fileOf[value];
    if (register >= this.usedEnd[file]) {
      this.usedEnd[file] = register + 1;
      this.softEnd[file] = Math.max(this.softEnd[file], register + 1);
    }
  }

  release(value: number): void {
    const register = this.registerOf[value];
    if (this.owner[register] === value) this.owner[register] = FREE;
  }

  /** Whether a tuple may start at `base` and end by `end`. */
  fits(file: number, base: number, width: number, end: number): boolean {
    const info = this.fn.files[file];
    return base >= info.first && base + width <= end && (base - info.first) % tupleAlignment(info, width) === 0;
  }

  isFree(base: number, width: number): boolean {
    for (let i = 0; i < width; i++) if (this.owner[base + i] !== FREE) return false;
    return true;
  }

  /** The lowest run of free registers before `end`, or -1. If `polite`, none of them is wanted by a tuple. */
  findFree(file: number, width: number, end: number, polite: boolean): number {
    const { owner, wantedUntil } = this;
    const info = this.fn.files[file];
    const step = tupleAlignment(info, width);
    const from = polite ? this.now : LATEST;
    for (let base = info.first; base + width <= end; base += step) {
      let i = 0;
      while (i < width && owner[base + i] === FREE && wantedUntil[base + i] <= from) i++;
      if (i === width) return base;
    }
    return -1;
  }

  /** Moves the values of a source operand to consecutive registers, at `fixed` unless that is -1. */
  gather(members: readonly number[], fixed: number): void {
    const file = this.fn.fileOf[members[0]];
    let base = fixed;
    if (base < 0) base = this.cheapestWindow(file, members.length, this.softEnd[file], members);
    if (base < 0) base = this.cheapestWindow(file, members.length, this.hardEnd[file], members);
    if (base < 0) throw new Error(`no room for an operand of ${members.length} registers`);
    for (const member of members) this.lift(member);
    const displaced = this.vacate(base, members.length);
    members.forEach((member, i) => this.place(member, base + i));
    this.lockedAt.fill(this.now, base, base + members.length);
    for (const value of displaced) this.place(value, this.spareRegister(file));
  }

  /** Moves live values out of the way of a result, without going past `end`. Returns where it can go, or -1. */
  makeRoom(file: number, width: number, end: number, fixed = -1): number {
    const base = fixed >= 0 ? fixed : this.cheapestWindow(file, width, end, []);
    if (base < 0) return -1;
    let shortfall = 0;
    for (let register = base; register < Math.min(end, base + width); register++)
      shortfall += Number(this.owner[register] !== FREE);
    for (let register = this.fn.files[file].first; register < end && shortfall > 0; register++) {
      if ((register < base || register >= base + width) && this.isSpare(register)) shortfall--;
    }
    if (shortfall > 0) return -1;
    this.lockedAt.fill(this.now, base, base + width);
    for (const value of this.vacate(base, width)) this.place(value, this.spareRegister(file));
    return base;
  }

  /** The moves made since the last call, as one instruction. */
  takeMoves(): MachineInstr<D> | undefined {
    if (this.movedValues.length === 0) return undefined;
    const moves = this.fn.generic(Kind.moves, [], this.movedValues);
    moves.useRegisters = this.movedFrom;
    moves.defRegisters = this.movedValues.map((value) => this.registerOf[value]);
    this.movedValues = [];
    this.movedFrom = [];
    return moves;
  }

  private isSpare(register: number): boolean {
    const { now } = this;
    return this.owner[register] === FREE && this.freedAt[register] !== now && this.lockedAt[register] !== now;
  }

  private spareRegister(file: number): number {
    let fallback = -1;
    for (let register = this.fn.files[file].first; register < this.hardEnd[file]; register++) {
      if (register >= this.softEnd[file] && fallback >= 0) break;
      if (!this.isSpare(register)) continue;
      if (this.wantedUntil[register] <= this.now) return register;
      if (fallback < 0) fallback = register;
    }
    if (fallback < 0) throw new Error('no register to move a value to');
    return fallback;
  }

  private lift(value: number): void {
    if (!this.movedValues.includes(value)) {
      this.movedValues.push(value);
      this.movedFrom.push(this.registerOf[value]);
    }
    this.release(value);
  }

  private vacate(base: number, width: number): number[] {
    const values: number[] = [];
    for (let at = base; at < base + width; at++) if (this.owner[at] !== FREE) values.push(this.owner[at]);
    for (const value of values) this.lift(value);
    return values;
  }

  /** The place for `members` (or for a result, if there are none) that takes the fewest moves, or -1. */
  private cheapestWindow(file: number, width: number, end: number, members: readonly number[]): number {
    const info = this.fn.files[file];
    let best = -1;
    let bestCost = Infinity;
    for (let base = info.first; base + width <= end; base += tupleAlignment(info, width)) {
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
