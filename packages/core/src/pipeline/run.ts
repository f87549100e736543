import { CompileError } from '../diagnostics.js';
import { checkOptions } from '../options/check.js';
import type { OptionShapes } from '../options/shape.js';
import type { Reflection } from '../reflection.js';
import { checkPipeline, type PipelineEnds, type UnmetNeed } from './check.js';
import { ClaimIndex, FeatureState } from './feature-state.js';
import type { AnyShader, FrontEnd, Ir } from './feature.js';
import { flatten, type Pass, type PassContext, type Step } from './pass.js';
import { passesOf, Plan, type Planned, type PlannedPass } from './plan.js';

/** For `Pipeline.run`. */
export interface RunOptions {
  /** Checks the IR, and what each pass claims, after every pass. */
  readonly validate?: boolean;
  /** Wraps each run of a pass, to time it or to look at its result. It must call `run`, and return its result. */
  readonly around?: (pass: Pass, shaders: readonly AnyShader[], run: () => boolean) => boolean;
  /** Runs a pass even where it is known to have nothing to do, so that `around` sees every step. */
  readonly runEveryPass?: boolean;
}

const runOptionShapes: OptionShapes<RunOptions> = {
  'validate?': 'boolean',
  'around?': 'function',
  'runEveryPass?': 'boolean',
};

/** A pass crashed, or broke the IR or one of its own claims. That is a bug in the pass, not in the shader. */
export class PassError extends Error {
  override readonly name = 'PassError';
}

/** Steps that are known to work, in this order, between a front end and a target. */
export class Pipeline {
  private readonly frontEnd: FrontEnd;
  private readonly claims: ClaimIndex;
  private readonly unmet: readonly UnmetNeed[];
  /** By the level of an IR. */
  private readonly plans: (Plan | undefined)[] = [];

  /** Throws a `CompileError` if the steps cannot work. */
  constructor(
    readonly steps: readonly Step[],
    ends: PipelineEnds,
  ) {
    this.claims = new ClaimIndex(flatten(steps));
    this.unmet = checkPipeline(steps, this.claims, ends);
    this.frontEnd = ends.frontEnd;
  }

  /** Runs the steps that work on `ir`. Those of lower levels must have been run. Throws a `CompileError` for a need that none meets. */
  run<S extends AnyShader>(ir: Ir<S>, shaders: readonly S[], options: RunOptions = {}, reflection?: Reflection): void {
    checkOptions(options, runOptionShapes);
    for (const { feature, error } of this.unmet) {
      if (feature.ir === ir && shaders.some((shader) => feature.presentIn(shader))) throw error();
    }
    if (options.validate) for (const shader of shaders) validate(ir, shader, `the ${this.frontEnd.name} front end`);
    const plan = (this.plans[ir.level] ??= new Plan(this.steps, ir.level, this.claims));
    if (plan.steps.length === 0) return;
    const state = new FeatureState(this.frontEnd, this.claims);
    for (const pass of plan.earlier) state.apply(pass);
    const execution = new Execution(shaders, plan, state, options, reflection);
    for (const step of plan.steps) execution.step(step);
  }
}

const maxRounds = 200;

/** What one run of a pass takes: a shader, or the whole program. */
class Subject {
  /** Counts the changes that passes make to it. */
  version = 0;
  /** By a pass's number, the version in which it is known to have nothing to do. */
  readonly idleAt: (number | undefined)[];

  constructor(
    readonly shaders: readonly AnyShader[],
    { passCount }: Plan,
  ) {
    this.idleAt = new Array<number | undefined>(passCount);
  }
}

class Execution {
  private readonly context: PassContext;
  private readonly program: Subject;
  private readonly stages: Subject[] = [];
  private readonly around: RunOptions['around'];
  private readonly validates: boolean;
  private readonly skips: boolean;

  constructor(
    private readonly shaders: readonly AnyShader[],
    plan: Plan,
    private readonly state: FeatureState,
    options: RunOptions,
    reflection: Reflection | undefined,
  ) {
    this.context = { isLegal: (feature) => state.isLegal(feature), reflection };
    this.program = new Subject(shaders, plan);
    for (const shader of shaders) this.stages.push(new Subject([shader], plan));
    this.around = options.around;
    this.validates = options.validate ?? false;
    this.skips = !options.runEveryPass;
  }

  step(step: Planned): boolean {
    return step.body === undefined ? this.pass(step) : this.repeat(step.body);
  }

  private repeat(body: readonly Planned[]): boolean {
    for (let round = 0; round < maxRounds; round++) {
      let progress = false;
      for (const step of body) if (this.step(step)) progress = true;
      if (!progress) return round > 0;
    }
    const active = body.filter((step) => this.step(step));
    if (active.length === 0) return true;
    const names = active.flatMap(passesOf).map(({ name }) => `'${name}'`);
    throw CompileError.of('limit', `no fixed point after ${maxRounds} rounds: ${names.join(', ')} still make changes`);
  }

  private pass({ pass, number, place }: PlannedPass): boolean {
    const { program, stages } = this;
    const { version } = program;
    if (pass.scope === 'program') this.offer(pass, number, program);
    else for (let i = 0; i < stages.length; i++) this.offer(pass, number, stages[i]);
    const progress = program.version !== version;
    this.state.apply(pass, place);
    if (this.validates && (progress || pass.removes.some(({ isNeed }) => !isNeed))) this.checkClaims(pass);
    return progress;
  }

  /** Runs the pass, unless it is known to have nothing to do. */
  private offer(pass: Pass, number: number, subject: Subject): void {
    const { shaders, idleAt } = subject;
    if (this.skips && idleAt[number] === subject.version) return;
    const { finds } = pass;
    if (this.skips && finds !== undefined && !(shaders.length === 1 ? finds(shaders[0]) : shaders.some(finds))) {
      if (this.validates) this.checkSkip(pass, shaders);
    } else if (this.around ? this.runWithin(this.around, pass, shaders) : this.run(pass, shaders)) {
      this.noteChange(pass, subject);
      if (!pass.settles) return;
    }
    idleAt[number] = subject.version;
  }

  private noteChange(pass: Pass, subject: Subject): void {
    this.program.version++;
    for (const stage of this.stages) if (subject === stage || subject === this.program) stage.version++;
    if (this.validates) for (const shader of subject.shaders) validate(pass.ir, shader, `'${pass.name}'`);
  }

  private runWithin(around: NonNullable<RunOptions['around']>, pass: Pass, shaders: readonly AnyShader[]): boolean {
    return around(pass, shaders, () => this.run(pass, shaders));
  }

  private run(pass: Pass, shaders: readonly AnyShader[]): boolean {
    try {
      return pass.run(shaders, this.context);
    } catch (cause) {
      if (cause instanceof CompileError) throw cause;
      const subject = shaders.length === 1 ? `${shaders[0].stage} shader` : 'program';
      throw new PassError(`'${pass.name}' crashed on the ${subject}: ${messageOf(cause)}`, { cause });
    }
  }

  private checkSkip(pass: Pass, shaders: readonly AnyShader[]): void {
    if (!this.run(pass, shaders)) return;
    throw new PassError(`'${pass.name}' changed a ${shaders[0].stage} shader that has nothing of what it looks for`);
  }

  private checkClaims(pass: Pass): void {
    for (const feature of this.state.removed()) {
      if (feature.ir !== pass.ir || !this.shaders.some((shader) => feature.presentIn(shader))) continue;
      const claimed = pass.removes.some(({ name }) => name === feature.name);
      const fault = claimed ? 'claims to remove, but left,' : 'brought back the removed feature';
      throw new PassError(`'${pass.name}' ${fault} '${feature.name}'`);
    }
  }
}

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

function validate(ir: Ir, shader: AnyShader, author: string): void {
  try {
    ir.validate(shader);
  } catch (cause) {
    throw new PassError(`invalid ${ir.name} in the ${shader.stage} shader after ${author}: ${messageOf(cause)}`, {
      cause,
    });
  }
}
