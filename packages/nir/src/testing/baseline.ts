/** What `checkPass` and `--verify` share: the behaviour of a program, which each pass in turn must keep. */
import { CompileError } from '@tepui/core';
import { InterpreterError, UnimplementedError, type Host } from '../interpreter/index.js';
import { FloatControls, type Instr } from '../ir/instr.js';
import { someInstr } from '../ir/walk.js';
import { firstDifference, margin, type Difference, type Strictness } from './compare.js';
import { variantOf } from './latitude.js';
import type { Run, Variant } from './world/run.js';
import { seeds, type Seed } from './world/seeds.js';
import { lockstepWidth, World, type Conditions, type Program } from './world/world.js';

export interface BaselineOptions {
  /** Inputs on which the program takes more interpreter steps than this are not used. */
  readonly maxSteps: number;
  /** The one seed to use, in place of all. */
  readonly seed?: number;
  /** How far a float may move. By default, as far as the float rules let the program's arithmetic move it. */
  readonly tolerance?: number;
  readonly implement?: Host['implement'];
}

/** How a pass has changed the program's behaviour, and under which seed. */
export type Change = { readonly seed: number } & ({ readonly difference: Difference } | { readonly failure: Error });

/** Several units in the last place, since a pass may spell one operation as several. */
const defaultError = 2 ** -18;
const variantCount = 16;
/** Once the seeds so far have cost so many steps in all, no more than the first three are used. */
const stepBudget = 60_000;
/** Lowering may take many more steps for the same work. */
const stepGrowth = 40;

const isFailure = (error: unknown): error is Error =>
  error instanceof InterpreterError || error instanceof CompileError;

const mayChangeZeros = (instr: Instr) =>
  instr.kind === 'alu' &&
  [instr.op.result, ...instr.op.sources].some(({ type }) => type === 'float') &&
  !(instr.controls & (FloatControls.exact | FloatControls.preserveSignedZero));

export class Baseline {
  /** Why the program cannot be judged any further. */
  obstacle: Error | undefined;
  private readonly world: World;
  /** Under each seed on which the program ends, and is defined. */
  private readonly runs = new Map<Seed, Run>();
  private readonly variants: readonly Variant[];
  private readonly variantPrograms = new Map<Variant, Program>();

  /** Nothing may edit `program` afterwards. */
  constructor(
    private program: Program,
    private readonly options: BaselineOptions,
  ) {
    const { maxSteps, tolerance } = options;
    this.world = new World(program, options.implement);
    const error = tolerance === undefined ? defaultError : tolerance / margin;
    const errors = error > 0 ? [error, 0] : [0];
    this.variants = Array.from({ length: variantCount }).flatMap((_, id) =>
      errors.map((each) => ({ id, error: each })),
    );
    let steps = 0;
    for (const seed of seeds.filter((each) => this.isUseful(each))) {
      if (this.runs.size >= 3 && steps > stepBudget) break;
      try {
        const run = this.world.run(program, { seed, maxSteps });
        this.runs.set(seed, run);
        steps += run.steps;
      } catch (thrown) {
        if (!isFailure(thrown)) throw thrown;
        this.obstacle = thrown;
      }
    }
    if (this.runs.size > 0) this.obstacle = undefined;
  }

  /** Tells how `program` behaves otherwise. If it does not, it becomes the baseline, and nothing may edit it. */
  advance(program: Program): Change | undefined {
    for (const [seed, before] of this.runs) {
      const conditions = { seed, maxSteps: this.options.maxSteps * stepGrowth };
      let change: Change | undefined;
      try {
        const after = this.world.run(program, conditions);
        const difference = this.judge(program, before, after, conditions);
        if (difference === 'race') this.runs.delete(seed);
        else if (difference) change = { seed: seed.id, difference };
        else this.runs.set(seed, after);
      } catch (failure) {
        if (failure instanceof UnimplementedError) {
          this.obstacle = failure;
          return undefined;
        }
        if (!isFailure(failure)) throw failure;
        change = { seed: seed.id, failure };
      }
      if (change && !before.hasStrayed) return change;
      if (change) this.runs.delete(seed);
    }
    if (this.runs.size === 0) this.obstacle ??= new Error('on every seed the program races, or indexes out of bounds');
    this.program = program;
    this.variantPrograms.clear();
    return undefined;
  }

  private isUseful({ id, rounds, hasNan, aliases }: Seed): boolean {
    const { seed, tolerance } = this.options;
    if (seed !== undefined) return id === seed;
    if (aliases) return this.world.buffers.aliasing().length > 0;
    return !(rounds && tolerance === 0) && !(hasNan && this.isFastMath());
  }

  private isFastMath(): boolean {
    return this.program.some(({ info }) => info.fastMath);
  }

  private compare(before: Run, after: Run, conditions: Conditions): Difference | undefined {
    const strictness: Strictness = {
      tolerance: this.options.tolerance ?? 0,
      keepsSignedZeros: !this.program.some((shader) => someInstr(shader, mayChangeZeros)),
      keepsNanOut: !this.isFastMath(),
    };
    return firstDifference(before, after, before.hasStrayed ? [] : this.runVariants(conditions), strictness);
  }

  /**
   * A pass may change who wins a race. With each invocation on its own there is no race, and the pass must keep the
   * results. Where lanes have to run together they may still race, and then a difference shows nothing.
   */
  private judge(program: Program, before: Run, after: Run, together: Conditions): Difference | 'race' | undefined {
    const difference = this.compare(before, after, together);
    if (!difference || before.hasStrayed) return difference;
    const apart = Math.max(lockstepWidth(this.program), lockstepWidth(program));
    const conditions = { ...together, apart };
    const [alone, aloneAfter] = [this.program, program].map((each) => this.world.run(each, conditions));
    const exactly = { tolerance: 0, keepsSignedZeros: false, keepsNanOut: true };
    const races = firstDifference(before, alone, [], exactly);
    if (!races && (apart > 1 || !firstDifference(after, aloneAfter, [], exactly))) return difference;
    return apart > 1 ? 'race' : this.compare(alone, aloneAfter, conditions);
  }

  private *runVariants(conditions: Conditions): Generator<Run> {
    for (const variant of this.variants) {
      const program = this.variantPrograms.get(variant) ?? this.program.map((shader) => variantOf(shader, variant));
      this.variantPrograms.set(variant, program);
      try {
        yield this.world.run(program, { ...conditions, maxSteps: this.options.maxSteps * 2, variant });
      } catch (error) {
        // A variant may make a loop endless.
        if (!isFailure(error)) throw error;
      }
    }
  }
}
