import { compile, type CompiledNir, type CompileOptions } from '@tepui/compiler';
import { CompileError, type Pass, type Reflection } from '@tepui/core';
import { cloneShader, validateShader, type Shader } from '@tepui/nir';
import { InterpreterError } from '@tepui/nir/interpreter';
import { describeChange, nirShaders, stableText } from '../change.js';
import { firstDifference, isWellDefined } from './compare.js';
import { cannotRun, observe, type Conditions, type Observation } from './observe.js';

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
export interface Effort {
  /** The program is run on the inputs of each. */
  readonly seeds: readonly number[];
  /** Inputs on which it takes more interpreter steps than this are not used. */
  readonly maxSteps: number;
}

export const defaultEffort: Effort = { seeds: [1, 2, 3], maxSteps: 500_000 };

/** Lowering may take many more steps for the same work. */
const stepGrowth = 40;

/**
 * Compiles as `options` say, and names the first NIR pass that crashes, breaks the IR, or changes what the program
 * computes from seeded inputs by more than its rounding permits. Throws a `CompileError` if the input is at fault.
 */
export function verify(options: CompileOptions): Verification {
  return verifyWith(options, defaultEffort);
}

export function verifyWith(options: CompileOptions, effort: Effort): Verification {
  const common = { ...options, stopAt: 'nir', validate: false } as const;
  const { reflection, shaders } = compile({ ...common, passes: [] });
  const verifier = new Verifier(
    (shaders as readonly CompiledNir[]).map(({ nir }) => nir),
    reflection,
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
  /** What the program does now, under each set of conditions in which it ends. */
  private behaviour = new Map<Conditions, Observation>();
  private readonly texts = new Map<Shader, string>();

  constructor(
    private program: readonly Shader[],
    reflection: Reflection,
    { seeds, maxSteps }: Effort,
  ) {
    for (const seed of seeds) {
      const conditions = { reflection, seed, undefinedSeed: 0, maxSteps };
      try {
        this.behaviour.set(conditions, observe(program, conditions));
      } catch (error) {
        if (!cannotRun(error) && !(error instanceof InterpreterError || error instanceof CompileError)) throw error;
        this.stopped = messageOf(error);
      }
    }
    if (this.behaviour.size > 0) this.stopped = undefined;
  }

  /** Runs a pass, unless one is at fault already. */
  judge(pass: Pass, shaders: readonly Shader[], run: () => boolean): boolean {
    if (this.fault) return false;
    const edits = () => shaders.flatMap(({ functions }) => functions.map(({ version }) => version)).join();
    const editsBefore = edits();
    const text = shaders.map((shader) => this.textOf(shader)).join('');
    const blame = (kind: Fault['kind'], problem: string) => {
      const change = kind === 'crash' ? '' : describeChange(text, stableText(shaders));
      this.fault = { pass, kind, problem, change, input: this.program };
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
    const problem = this.stopped === undefined ? this.compare(pass, program) : undefined;
    if (problem !== undefined) return blame('miscompile', problem);
    this.program = program;
    return changed;
  }

  private textOf(shader: Shader): string {
    const text = this.texts.get(shader) ?? stableText([shader]);
    this.texts.set(shader, text);
    return text;
  }

  private compare(pass: Pass, program: readonly Shader[]): string | undefined {
    for (const [conditions, before] of this.behaviour) {
      const lenient = { ...conditions, maxSteps: conditions.maxSteps * stepGrowth };
      let after;
      try {
        after = observe(program, lenient);
      } catch (error) {
        if (!cannotRun(error)) return `makes the program fail: ${messageOf(error)}`;
        this.stopped = `after '${pass.name}', ${messageOf(error)}`;
        return undefined;
      }
      const difference = firstDifference(this.program, lenient, before, after);
      if (difference === undefined) this.behaviour.set(conditions, after);
      else if (isWellDefined(this.program, lenient, before)) return difference;
      else this.behaviour.delete(conditions);
    }
    if (this.behaviour.size > 0) this.checked++;
    else this.stopped = 'on every seed the program races, or indexes out of bounds';
    return undefined;
  }
}
