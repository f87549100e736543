/**
 * Booleans are masks in registers, but only a flag register can predicate. A comparison sets both, so this remembers
 * what each flag holds. If that is gone, the comparison is made again, and the first is dead unless its mask is read.
 */
import { Effect } from '@tepui/gpu-isa-backend/machine';
import type { DataType } from '../isa/instruction.js';
import { Predicate, type Condition } from '../isa/opcodes.js';
import { liveFlag, type Instr, type Predication } from '../operation.js';
import type { Emitter } from './emitter.js';
import { constant, isConstant, isPlainValue, keyOf, refsOf, type Ref, type Refs } from './refs.js';

export interface Comparison {
  readonly condition: Condition;
  readonly type: DataType;
  readonly left: Refs;
  readonly right: Refs;
}

interface Flag {
  readonly number: number;
  /** The boolean in each of its channels, and what put them there. */
  holds: Refs;
  setter: Instr | undefined;
  /** How many instructions the block had when it was last set or read. */
  touchedAt: number;
}

const freeFlags = [0, 1, 2, 3].filter((number) => number !== liveFlag);
const mirrored = { none: 'none', e: 'e', ne: 'ne', g: 'l', ge: 'le', l: 'g', le: 'ge' } as const;
const opposite = { none: 'none', e: 'ne', ne: 'e', g: 'le', ge: 'l', l: 'ge', le: 'g' } as const;

export class Flags {
  private flags: Flag[] = [];
  /** By value: how a boolean was made. */
  private readonly comparisons = new Map<number, Comparison>();
  private readonly negations = new Map<number, Refs>();
  /** The logical instructions of this block, which can set a flag as well, and where each is. */
  private readonly logic = new Map<number, number>();

  constructor(private readonly e: Emitter) {
    this.startBlock();
  }

  startBlock(): void {
    this.flags = freeFlags.map((number) => ({ number, holds: [], setter: undefined, touchedAt: 0 }));
    this.logic.clear();
  }

  compare(comparison: Comparison): Refs {
    const flag = this.oldest();
    const result = this.emitComparison(comparison, { flag: flag.number });
    this.comparisons.set(result[0].id, comparison);
    this.record(flag, result);
    return result;
  }

  /** Notes a boolean that the block's last instruction has made by logic, perhaps as the negation of others. */
  noteLogic(result: Refs, negates?: Refs): void {
    this.logic.set(result[0].id, this.e.block.instrs.length - 1);
    if (negates) this.negations.set(result[0].id, negates);
  }

  /** The predicate under which each channel passes if its boolean is true. Use it in the next instruction. */
  test(booleans: Refs): Predication {
    const negated = this.through(this.negations, booleans, (refs, pick) => pick(refs));
    if (negated) {
      const test = this.test(negated);
      return { ...test, invert: !test.invert };
    }
    const held = this.find(booleans) ?? this.attach(booleans);
    if (held) return held;
    const flag = this.oldest();
    this.emitComparison(this.comparisonOf(booleans), { flag: flag.number });
    this.record(flag, booleans);
    return this.use(flag, this.e.isVec4 && booleans.length === 1 ? Predicate.x : Predicate.own);
  }

  /** Clears the bits of a flag register for the channels whose boolean is true, and leaves the other bits. */
  clearWhere(flag: number, booleans: Refs): void {
    const negated = this.through(this.negations, booleans, (refs, pick) => pick(refs));
    const known = this.comparisonOf(negated ?? booleans);
    // No order of floats has an opposite, since both are false for a NaN.
    const hasOpposite = known.type !== 'F' || known.condition === 'e' || known.condition === 'ne';
    const stays = negated
      ? known
      : hasOpposite
        ? { ...known, condition: opposite[known.condition] }
        : withZero('e', booleans);
    this.emitComparison(stays, { flag, predicate: Predicate.own });
    this.last().effects |= Effect.barrier;
  }

  private comparisonOf(booleans: Refs): Comparison {
    const again = this.through(this.comparisons, booleans, (made, pick) => ({
      ...made,
      left: pick(made.left),
      right: pick(made.right),
    }));
    return again ?? withZero('ne', booleans);
  }

  /** What a table knows of the one value that has all these booleans. `pick` takes their channels from a list. */
  private through<Known, Result>(
    table: ReadonlyMap<number, Known>,
    booleans: Refs,
    map: (known: Known, pick: (refs: Refs) => Refs) => Result,
  ): Result | undefined {
    const known = booleans.every((one) => isPlainValue(one) && one.id === booleans[0].id)
      ? table.get(booleans[0].id)
      : undefined;
    return known === undefined ? undefined : map(known, (refs) => booleans.map(({ channel }) => refs[channel]));
  }

  private find(booleans: Refs): Predication | undefined {
    const isSame = (a: Ref, b: Ref | undefined) => b !== undefined && keyOf([a]) === keyOf([b]);
    for (const flag of this.flags) {
      const channel = flag.holds.findIndex((held) => booleans.every((one) => isSame(one, held)));
      if (channel >= 0) return this.use(flag, this.e.isVec4 ? Predicate.x + channel : Predicate.own);
      if (booleans.every((one, c) => isSame(one, flag.holds.at(c)))) return this.use(flag, Predicate.own);
    }
    return undefined;
  }

  /** Lets the logical instruction that made them set a flag, if one has been idle since. */
  private attach(booleans: Refs): Predication | undefined {
    const position = this.through(this.logic, booleans, (index) => index);
    const flag = this.oldest();
    if (position === undefined || position < flag.touchedAt) return undefined;
    const setter = this.e.block.instrs[position];
    setter.data = { ...setter.data, fields: { condition: 'ne', flag: flag.number } };
    this.logic.delete(setter.defs[0]);
    this.record(flag, refsOf(setter.defs[0], 32 - Math.clz32(setter.writeMask || 1)), setter);
    return this.find(booleans);
  }

  private emitComparison({ condition, type, left, right }: Comparison, fields: Partial<Predication>): Refs {
    const swaps = left.every(isConstant);
    const shape = {
      type: type === 'W' ? 'D' : type,
      sourceType: type,
      fields: { ...fields, condition: swaps ? mirrored[condition] : condition },
    } as const;
    return swaps ? this.e.op('cmp', shape, right, left) : this.e.op('cmp', shape, left, right);
  }

  private record(flag: Flag, holds: Refs, setter = this.last()): void {
    Object.assign(flag, { holds, setter, touchedAt: this.e.block.instrs.length });
  }

  private use(flag: Flag, predicate: number): Predication {
    if (flag.setter) flag.setter.effects |= Effect.writes;
    // The reader is yet to come, perhaps after some moves, none of which can be given a flag to set.
    flag.touchedAt = this.e.block.instrs.length;
    return { predicate, invert: false, flag: flag.number };
  }

  private oldest(): Flag {
    return this.flags.reduce((oldest, flag) => (flag.touchedAt < oldest.touchedAt ? flag : oldest));
  }

  private last(): Instr {
    const { instrs } = this.e.block;
    return instrs[instrs.length - 1];
  }
}

const withZero = (condition: Condition, left: Refs): Comparison => ({
  condition,
  type: 'D',
  left,
  right: left.map(() => constant(0)),
});
