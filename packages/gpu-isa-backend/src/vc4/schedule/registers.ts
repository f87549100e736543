import type { File } from '../isa/tables.js';

export type Bank = File | 'accumulator';

export interface Register {
  readonly bank: Bank;
  readonly index: number;
}

/** How many registers hold a value. */
export interface Occupancy {
  /** Of the two files together. */
  readonly registers: number;
  readonly accumulators: number;
}

/** Where each value lives, and which registers are free. A value keeps its register for all its life. */
export class Registers {
  private readonly homes = new Map<number, Register>();
  private readonly free: Record<Bank, number[]>;
  /** The most registers of the two files that were in use at once. */
  peak = 0;

  constructor(
    private readonly fileSize: number,
    private readonly accumulators: number,
  ) {
    const indices = (length: number) => Array.from({ length }, (_, index) => index);
    this.free = { a: indices(fileSize), b: indices(fileSize), accumulator: indices(accumulators) };
  }

  homeOf(value: number): Register | undefined {
    return this.homes.get(value);
  }

  freeIn(bank: Bank): number {
    return this.free[bank].length;
  }

  occupancy(): Occupancy {
    const { a, b, accumulator } = this.free;
    return { registers: 2 * this.fileSize - a.length - b.length, accumulators: this.accumulators - accumulator.length };
  }

  claim(value: number, bank: Bank, index = Math.min(...this.free[bank])): Register {
    const { free } = this;
    const register = { bank, index };
    free[bank].splice(free[bank].indexOf(index), 1);
    this.homes.set(value, register);
    this.peak = Math.max(this.peak, this.occupancy().registers);
    return register;
  }

  release(value: number): void {
    const register = this.homes.get(value);
    if (register) this.free[register.bank].push(register.index);
    this.homes.delete(value);
  }

  keepOnly(values: ReadonlySet<number>): void {
    for (const value of this.homes.keys()) if (!values.has(value)) this.release(value);
  }
}
