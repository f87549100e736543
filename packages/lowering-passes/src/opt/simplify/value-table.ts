import type { Instr, Variable } from '@tepui/nir';
import { areEquivalent, hashInstr } from '../../shared/equivalence.js';

/** The instructions seen so far, by what they compute. It is a hash table with open addressing. */
export class ValueTable {
  private entries: (Instr | undefined)[];
  private keys: number[];
  private count = 0;
  private variableNumbers: Map<Variable | null, number> | undefined = undefined;
  /** Where the last `find` ended, and with what key. */
  private slot = 0;
  private key = 0;

  constructor(expected: number) {
    const size = 1 << (32 - Math.clz32(expected + (expected >> 3) + 1));
    this.entries = new Array<Instr | undefined>(size);
    this.keys = new Array<number>(size);
  }

  /** An equivalent instruction that was entered in the same epoch. */
  find(instr: Instr, epoch: number): Instr | undefined {
    const { entries, keys } = this;
    // The epoch is not stored, but mixed into the key. Equivalent instructions hash alike, and multiplying by an odd
    // number maps different epochs to different keys. A `var` deref has no epoch, and mixes in its variable.
    const salt = instr.kind === 'deref' && instr.op === 'var' ? this.numberOf(instr.data.variable) : epoch;
    const key = (this.key = (hashInstr(instr) + Math.imul(salt, 40503)) & 0x3fffffff);
    const mask = entries.length - 1;
    let slot = firstSlot(key, mask);
    let entry = entries[slot];
    while (entry !== undefined && (keys[slot] !== key || !areEquivalent(entry, instr)))
      entry = entries[(slot = (slot + 1) & mask)];
    this.slot = slot;
    return entry;
  }

  /** Enters the instruction that `find` was last given, in place of any that it found. */
  enter(instr: Instr): void {
    if (this.entries[this.slot] === undefined) this.count++;
    this.entries[this.slot] = instr;
    this.keys[this.slot] = this.key;
    if (this.count * 4 > this.entries.length * 3) this.grow();
  }

  private grow(): void {
    const { entries, keys } = this;
    const mask = entries.length * 2 - 1;
    this.entries = new Array<Instr | undefined>(mask + 1);
    this.keys = new Array<number>(mask + 1);
    entries.forEach((entry, from) => {
      let slot = firstSlot(keys[from], mask);
      while (this.entries[slot]) slot = (slot + 1) & mask;
      this.entries[slot] = entry;
      this.keys[slot] = keys[from];
    });
  }

  private numberOf(variable: Variable | null): number {
    const numbers = (this.variableNumbers ??= new Map<Variable | null, number>());
    let number = numbers.get(variable);
    if (number === undefined) numbers.set(variable, (number = numbers.size));
    return number;
  }
}

/**
 * Fibonacci hashing: the top bits of the product depend on all bits of the key. Masking the key itself would put float
 * constants, which often differ only in their high bits, in the same slot.
 */
function firstSlot(key: number, mask: number): number {
  return Math.imul(key, 0x9e3779b1) >>> Math.clz32(mask);
}
