import { compile, type CompiledNir, type CompileOptions } from '@tepui/compiler';
import { CompileError, type Pass } from '@tepui/core';
import { cloneShader, validateShader, type Shader } from '@tepui/nir';
import { Baseline, type BaselineOptions } from '@tepui/nir/unstable/testing';
import { describeChange, nirShaders, stableText } from './change.js';

/** A pass that goes wrong, and how. */
export interface Fault {
  readonly pass: Pass;
  readonly kind: 'crash' | 'invalid-ir' | 'miscompile';
  /** What the pass does wrong, to follow its name in a sentence. */
  readonly problem: string;
  /** The pass's change, as a unified difference. */
  readonly change: string;
  /** @internal The program as the pass got it. */
  readonly input: readonly Shader[];
  /** @internal The seed that shows a miscompilation. */
  readonly seed?: number;
}

/** What `verify` found. With no `fault`, `checked` and `stopped` say how far it got. */
export interface Verification {
  readonly fault?: Fault;
  /** How many changes were run and found harmless. */
  readonly checked: number;
  /** Why the later ones could not be run. They were still validated. */
  readonly stopped?: string;
}

/** How hard `verify` looks. */
export type Effort = Pick<BaselineOptions, 'seed' | 'maxSteps'>;

export const defaultEffort: Effort = { maxSteps: 500_000 };

/**
 * Compiles as `options` say, and names the first NIR pass that crashes, breaks the IR, or changes what the program
 * computes from seeded inputs by more than its rounding permits. Throws a `CompileError` if the input is at fault.
 */
export function verify(options: CompileOptions): Verification {
  return verifyWith(options, defaultEffort);
}

export function verifyWith(options: CompileOptions, effort: Effort): Verification {
  const common = { ...options, stopAt: 'nir', validate: false } as const;
  const { shaders } = compile({ ...common, passes: [] });
  const verifier = new Verifier(
    (shaders as readonly CompiledNir[]).map(({ nir }) => nir),
    effort,
  );
  compile({
    ...common,
    aroundPass(pass, given, run) {
      const nir = nirShaders(given);
      return nir.length > 0 ? verifier.judge(pass, nir, run) : run();
    },
  });
  return { fault: verifier.fault, checked: verifier.checked, stopped: verifier.stopped };
}

const messageOf = (error: unknown) => (error instanceof Error ? error.message.split('\n')[0] : String(error));

class Verifier {
  fault: Fault | undefined;
  stopped: string | undefined;
  checked = 0;
  private readonly baseline: Baseline;
  private readonly texts = new Map<Shader, string>();

  constructor(
    private program: readonly Shader[],
    effort: Effort,
  ) {
    this.baseline = new Baseline(program, effort);
    this.stopped = this.baseline.obstacle && messageOf(this.baseline.obstacle);
  }

  /** Runs a pass, unless one is at fault already. */
  judge(pass: Pass, shaders: readonly Shader[], run: () => boolean): boolean {
    if (this.fault) return false;
    const edits = () => shaders.flatMap(({ functions }) => functions.map(({ version }) => version)).join();
    const editsBefore = edits();
    const text = shaders.map((shader) => this.textOf(shader)).join('');
    const blame = (kind: Fault['kind'], problem: string, seed?: number) => {
      const change = kind === 'crash' ? '' : describeChange(text, stableText(shaders));
      this.fault = { pass, kind, problem, change, input: this.program, seed };
      return false;
    };
    let changed;
    try {
      changed = run();
    } catch (error) {
      if (error instanceof CompileError) throw error;
      return blame('crash', `throws: ${messageOf(error)}`);
    }
    if (!changed && edits() === editsBefore) return false;
    for (const shader of shaders) this.texts.delete(shader);
    try {
      shaders.forEach(validateShader);
    } catch (error) {
      return blame('invalid-ir', `leaves invalid NIR: ${messageOf(error)}`);
    }
    const program = this.program.map((old) => {
      const edited = shaders.find(({ stage }) => stage === old.stage);
      return edited ? cloneShader(edited) : old;
    });
    const change = this.stopped === undefined ? this.baseline.advance(program) : undefined;
    if (change && 'failure' in change) {
      return blame('miscompile', `makes the program fail: ${messageOf(change.failure)}`, change.seed);
    }
    if (change) {
      const { place, before, after } = change.difference;
      return blame('miscompile', `changes ${place} from ${before} to ${after}`, change.seed);
    }
    const { obstacle } = this.baseline;
    if (obstacle) this.stopped ??= `after '${pass.name}', ${messageOf(obstacle)}`;
    else this.checked++;
    this.program = program;
    return changed;
  }

  private textOf(shader: Shader): string {
    const text = this.texts.get(shader) ?? stableText([shader]);
    this.texts.set(shader, text);
    return text;
  }
}
