import { CompileError } from '../diagnostics.js';
import { checkOptions } from '../options/check.js';
import type { OptionShapes } from '../options/shape.js';
import type { Reflection } from '../reflection.js';
import { checkPipeline, type PipelineEnds } from './check.js';
import { ClaimIndex, FeatureState } from './feature-state.js';
import type { AnyShader, FrontEnd, Ir } from './feature.js';
import { flatten, type Pass, type PassContext, type Repeat, type Step } from './pass.js';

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

  /** Throws a `CompileError` if the steps cannot work. */
  constructor(
    readonly steps: readonly Step[],
    ends: PipelineEnds,
  ) {
    this.claims = new ClaimIndex(flatten(steps));
    checkPipeline(steps, this.claims, ends);
    this.frontEnd = ends.frontEnd;
  }

  /** Runs the steps that work on `ir`. Those of lower levels must have been run. */
  run<S extends AnyShader>(ir: Ir<S>, shaders: readonly S[], options: RunOptions = {}, reflection?: Reflection): void {
    checkOptions(options, runOptionShapes);
    const state = new FeatureState(this.frontEnd, this.claims);
    const execution = new Execution(shaders, state, options, reflection);
    if (options.validate) for (const shader of shaders) validate(ir, shader, `the ${this.frontEnd.name} front end`);
    for (const step of this.steps) {
      const first = firstPassOf(step);
      if (first?.ir.level === ir.level) execution.step(step);
      else if (first && first.ir.level < ir.level) for (const pass of flatten([step])) state.apply(pass);
    }
  }
}

function firstPassOf(step: Step): Pass | undefined {
  if (!('repeat' in step)) return step;
  for (const inner of step.repeat) {
    const first = firstPassOf(inner);
    if (first) return first;
  }
  return undefined;
}

const maxRounds = 200;

/** The shaders that one run of a pass takes. */
interface Group {
  readonly shaders: readonly AnyShader[];
  /** For each of them, the passes that have nothing to do until it changes. */
  readonly idle: Pass[][];
}

class Execution {
  private readonly context: PassContext;
  private readonly groups: Record<Pass['scope'], readonly Group[]>;

  constructor(
    private readonly shaders: readonly AnyShader[],
    private readonly state: FeatureState,
    private readonly options: RunOptions,
    reflection: Reflection | undefined,
  ) {
    this.context = { isLegal: (feature) => state.isLegal(feature), reflection };
    const idle = shaders.map((): Pass[] => []);
    this.groups = {
      program: [{ shaders, idle }],
      shader: shaders.map((shader, index) => ({ shaders: [shader], idle: [idle[index]] })),
    };
  }

  step(step: Step): boolean {
    return 'repeat' in step ? this.repeat(step) : this.pass(step);
  }

  private repeat({ repeat: body }: Repeat): boolean {
    for (let round = 0; ; round++) {
      const active = body.filter((step) => this.step(step));
      if (active.length === 0) return round > 0;
      if (round < maxRounds) continue;
      const names = flatten(active).map(({ name }) => `'${name}'`);
      throw CompileError.of(
        'limit',
        `no fixed point after ${maxRounds} rounds: ${names.join(', ')} still make changes`,
      );
    }
  }

  private pass(pass: Pass): boolean {
    const { around, runEveryPass } = this.options;
    const { finds } = pass;
    let progress = false;
    for (const { shaders, idle } of this.groups[pass.scope]) {
      if (!runEveryPass && finds && !(shaders.length === 1 ? finds(shaders[0]) : shaders.some(finds))) {
        if (this.options.validate) this.checkSkip(pass, shaders);
        continue;
      }
      if (!runEveryPass && isIdle(idle, pass)) continue;
      const changed = around ? around(pass, shaders, () => this.run(pass, shaders)) : this.run(pass, shaders);
      for (const passes of idle) {
        if (changed) passes.length = 0;
        if (!changed || pass.settles) passes.push(pass);
      }
      if (changed && this.options.validate) for (const shader of shaders) validate(pass.ir, shader, `'${pass.name}'`);
      progress ||= changed;
    }
    this.state.apply(pass);
    if (this.options.validate && (progress || pass.removes.length > 0)) this.checkClaims(pass);
    return progress;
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

function isIdle(idle: Group['idle'], pass: Pass): boolean {
  for (const passes of idle) if (!passes.includes(pass)) return false;
  return true;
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
