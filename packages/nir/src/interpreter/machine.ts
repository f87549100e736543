import type { BitSize } from '@tepui/core';
import { systemValueShapes, type SystemValue } from '../ir/builtins.js';
import { Column } from './column.js';
import type { Host } from './host.js';

export const subgroupSize = 32;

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
}

/** Why a lane is not running. */
export const Status = { running: 0, break: 1, continue: 2, return: 3, terminate: 4 } as const;

/** The state of a batch that all steps share. */
export class Machine {
  /** How many lanes this run has. */
  count = 0;
  stepsLeft = 0;
  /** Counts changes of `status`, so that lane sets need no filtering while there are none. */
  jumps = 0;
  readonly status: Uint8Array;
  readonly helpers: Uint8Array;
  readonly systemValues = new Map<SystemValue, Column[]>();
  /** The components of each element of a register, by the result of its declaration. */
  readonly registers = new Map<Column, Column[][]>();
  /** What to do before each run. */
  readonly resets: (() => void)[] = [];

  constructor(
    readonly capacity: number,
    readonly host: Host,
  ) {
    this.status = new Uint8Array(capacity);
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

  /** Makes `target` the lanes of `source` that are running, once those stopped by `resumed` have started again. */
  gather(target: Lanes, source: Lanes, resumed: number = Status.running): void {
    const { status } = this;
    let count = 0;
    for (let i = 0; i < source.count; i++) {
      const lane = source.list[i];
      if (status[lane] === resumed) status[lane] = Status.running;
      if (status[lane] === Status.running) target.list[count++] = lane;
    }
    target.count = count;
  }

  stop(lanes: Lanes, reason: number): void {
    for (let i = 0; i < lanes.count; i++) this.status[lanes.list[i]] = reason;
    lanes.count = 0;
    this.jumps++;
  }
}
