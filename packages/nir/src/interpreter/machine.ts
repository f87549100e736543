import type { BitSize } from '@tepui/core';
import { systemValueShapes, type SystemValue } from '../ir/builtins.js';
import { Column } from './column.js';
import type { Host } from './host.js';

export const defaultSubgroupSize = 32;

/** A shader cannot be run. One that runs too long gets a `CompileError` of the cause `limit`. */
export class InterpreterError extends Error {
  override readonly name = 'InterpreterError';
}

/** A shader uses something that neither the interpreter nor its host implements. */
export class UnimplementedError extends InterpreterError {}

/** A set of lanes: the first `count` of `list`, in ascending order. */
export class Lanes {
  readonly list: Int32Array;
  count = 0;

  /** @internal */
  constructor(capacity: number) {
    this.list = new Int32Array(capacity);
  }

  /** Adds lanes that it does not have yet. @internal */
  add(other: Lanes): void {
    const { list } = this;
    let [own, added] = [this.count - 1, other.count - 1];
    this.count += other.count;
    for (let at = this.count - 1; added >= 0; at--) {
      list[at] = own >= 0 && list[own] > other.list[added] ? list[own--] : other.list[added--];
    }
  }

  /** Whether the flag of each lane is set. @internal */
  every(flags: Uint8Array): boolean {
    for (let i = 0; i < this.count; i++) if (!flags[this.list[i]]) return false;
    return true;
  }
}

/** The state of a batch that all steps share. */
export class Machine {
  /** How many lanes this run has. */
  count = 0;
  stepsLeft = 0;
  /** Whether the shader takes derivatives. A terminated lane then goes on as a helper, while its quad needs one. */
  takesDerivatives = false;
  clock = 0;
  /** How many lanes a whole workgroup has. */
  workgroupLanes = 0;
  /** A buffer that has a device address for a while, so that a callback can be given a pointer into it. */
  window: Uint8Array | undefined = undefined;
  readonly terminated: Uint8Array;
  readonly helpers: Uint8Array;
  readonly systemValues = new Map<SystemValue, Column[]>();
  /** The components of each element of a register, by the result of its declaration. */
  readonly registers = new Map<Column, Column[][]>();
  /** What to do before each run. */
  readonly resets: (() => void)[] = [];

  constructor(
    readonly capacity: number,
    readonly host: Host,
    readonly subgroupSize: number,
  ) {
    this.terminated = new Uint8Array(capacity);
    this.helpers = new Uint8Array(capacity);
  }

  columns(components: number, bitSize: BitSize): Column[] {
    return Array.from({ length: components }, () => new Column(bitSize, this.capacity));
  }

  word(value = 0): Column {
    return new Column(32, this.capacity).fill(value);
  }

  systemValue(name: SystemValue): Column[] {
    const [components, bitSize] = systemValueShapes[name];
    const columns = this.systemValues.get(name) ?? this.columns(components, bitSize);
    this.systemValues.set(name, columns);
    return columns;
  }
}
