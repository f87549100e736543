import { checkOptions, type Bits, type OptionShapes } from '@tepui/core';
import type { SystemValue } from '../ir/builtins.js';
import { subgroupSizes, type Shader } from '../ir/shader.js';
import type { Variable } from '../ir/variable.js';
import type { Column } from './column.js';
import type { Host } from './host.js';
import { defaultSubgroupSize, Machine } from './machine.js';
import { leavesOf, ownRegion, readBits, writeBits } from './memory.js';
import { Places } from './places.js';
import { Scheduler } from './scheduler.js';
import { setPositions, type Triple, type Workgroup } from './system-values.js';
import { translate } from './translate.js';

/** The size of a batch, and the limit on a run. */
export interface InterpreterOptions {
  /** The most lanes in a batch. By default the size of a workgroup, or else of a subgroup, but at least 32. */
  readonly capacity?: number;
  /** How many operations one batch may take before it is taken to be endless. */
  readonly maxSteps?: number;
  /** A power of two up to 128, for a shader whose `info` requires no size. By default 32. */
  readonly subgroupSize?: number;
  /** From each barrier to the next, lanes of a lower rank go as far as they can before others start. @internal */
  readonly rank?: (lane: number) => number;
}

const optionShapes: OptionShapes<InterpreterOptions> = {
  'capacity?': 'count',
  'maxSteps?': 'number',
  'subgroupSize?': new Set(subgroupSizes),
  'rank?': 'function',
};

/**
 * Starting an operation costs about as much as doing it for 32 lanes, so an endless loop reaches this limit in about
 * the same time whatever the size of the batch.
 */
const defaultMaxSteps = (lanes: number): number => Math.floor(400_000_000 / (lanes + 32));

/** A shader made ready to run any number of times. Later edits of the shader do not reach it. */
export class Interpreter {
  /**
   * 1 for each lane that is a helper: its writes to shared memory and buffers are dropped. Set it before a run, which
   * adds the lanes that terminate or are demoted.
   */
  readonly helpers: Uint8Array;
  private readonly machine: Machine;
  private readonly places: Places;
  private readonly scheduler: Scheduler;
  private readonly maxSteps: number;
  private readonly workgroupSize: Triple;
  private readonly inSquares: boolean;

  constructor(shader: Shader, host: Host = {}, options: InterpreterOptions = {}) {
    checkOptions(options, optionShapes);
    const { workgroupSize, sharedSize = 0, scratchSize = 0 } = shader.info;
    this.inSquares = shader.info.derivativeGroup === 'quads';
    const subgroupSize = shader.info.subgroupSize ?? options.subgroupSize ?? defaultSubgroupSize;
    const [x, y, z] = (this.workgroupSize = workgroupSize ?? [options.capacity ?? Math.max(subgroupSize, 32), 1, 1]);
    const machine = (this.machine = new Machine(
      Math.ceil((options.capacity ?? x * y * z) / 4) * 4,
      host,
      subgroupSize,
    ));
    machine.workgroupLanes = x * y * z;
    const zeros = new Uint8Array();
    const shared = ownRegion(machine, sharedSize, false, zeros);
    const places = (this.places = new Places(machine, shader.variables, shared));
    const scratch = ownRegion(machine, scratchSize, scratchSize > 0, zeros);
    const segments = translate({ machine, places, shared, scratch }, shader.entry);
    this.scheduler = new Scheduler(machine, segments, options.rank);
    this.helpers = machine.helpers;
    this.maxSteps = options.maxSteps ?? defaultMaxSteps(machine.capacity);
  }

  /**
   * Where to put a system value before a run, or nothing if the shader does not read it. Those of workgroups and
   * subgroups, and `helper_invocation`, the interpreter sets itself.
   */
  systemValue(name: SystemValue): readonly Column[] | undefined {
    return this.machine.systemValues.get(name);
  }

  /** Sets an input, a task payload or a loose uniform that the shader reads through derefs: its scalars, column by column. */
  write(variable: Variable, lane: number, scalars: readonly Bits[]): void {
    const { region, type } = this.places.ofVariable(variable);
    leavesOf(type).forEach(({ offset, bitSize }, i) => writeBits(region.view(lane), offset, bitSize, scalars[i]));
  }

  /** What a variable holds, such as an output after a run. */
  read(variable: Variable, lane: number): Bits[] {
    const { region, type } = this.places.ofVariable(variable);
    return leavesOf(type).map(({ offset, bitSize }) => readBits(region.view(lane), offset, bitSize));
  }

  /** Runs one batch, of lanes 0 to `count` - 1. */
  run(count: number): void {
    this.runBatch(count, { size: this.workgroupSize, id: [0, 0, 0], count: [1, 1, 1] });
  }

  /** Runs a shader's workgroups, one after another. `afterEach` may take what each has left. */
  dispatch(count: Triple, afterEach?: () => void): void {
    const size = this.workgroupSize;
    for (let z = 0; z < count[2]; z++) {
      for (let y = 0; y < count[1]; y++) {
        for (let x = 0; x < count[0]; x++) {
          this.runBatch(size[0] * size[1] * size[2], { size, id: [x, y, z], count });
          afterEach?.();
        }
      }
    }
  }

  /** How many operations the last batch took. @internal */
  get steps(): number {
    return this.maxSteps - this.machine.stepsLeft;
  }

  private runBatch(count: number, group: Workgroup): void {
    const { machine } = this;
    if (count > machine.capacity) throw new RangeError(`${count} lanes do not fit a batch of ${machine.capacity}`);
    machine.count = count;
    machine.stepsLeft = this.maxSteps;
    machine.terminated.fill(0);
    for (const reset of machine.resets) reset();
    setPositions(machine, group, this.inSquares);
    this.scheduler.run();
  }
}
