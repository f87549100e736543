import type { Reflection } from '../reflection.js';
import type { AnyShader, Feature, Ir } from './feature.js';
import { passOptionChecker } from './pass-options.js';

/** What a pipeline tells each pass that it runs. */
export interface PassContext {
  /** False once an earlier pass has removed the feature. An optimisation must not bring it back. */
  isLegal(feature: Feature): boolean;
  /** The linked program's reflection. Absent before linking. */
  readonly reflection?: Reflection;
}

/** The names of the features in a pass's claims, for the type checker. `string` means that they are not known. */
export interface ClaimNames<Rejects = string, Removes = string, Introduces = string> {
  readonly rejects: Rejects;
  readonly removes: Removes;
  readonly introduces: Introduces;
}

/** A pass with its options chosen: one step of a pipeline. It works on one shader, or on a whole program. */
export interface Pass<S extends AnyShader = AnyShader, Names extends ClaimNames = ClaimNames> {
  readonly name: string;
  readonly options: object;
  readonly ir: Ir<S>;
  readonly scope: 'shader' | 'program';
  /** What must be absent from its input. */
  readonly rejects: readonly Feature<AnyShader, Names['rejects']>[];
  /** What is absent from its output. */
  readonly removes: readonly Feature<AnyShader, Names['removes']>[];
  /** What may be in its output without having been in its input. */
  readonly introduces: readonly Feature<AnyShader, Names['introduces']>[];
  /** A quick test of whether a shader has anything that the pass looks for. If none has, the pass is skipped. */
  readonly finds?: (shader: AnyShader) => boolean;
  /** Whether one run does all that the pass can, so that it need not run again until another changes the shader. */
  readonly settles?: boolean;
  /** Takes the stages in pipeline order, and returns whether it changed any. */
  run(shaders: readonly S[], context: PassContext): boolean;
}

/** Passes that run again and again until none makes progress. */
export interface Repeat {
  readonly repeat: readonly Step[];
}

/** One element of a pipeline. */
export type Step = Pass | Repeat;

/** Runs `steps` again and again until none makes progress. */
export function repeat(...steps: Step[]): Repeat {
  return { repeat: steps };
}

/** Call it, with any options that differ from the defaults, to get the pass. */
export interface PassDefinition<
  S extends AnyShader = AnyShader,
  Options extends object = object,
  Names extends ClaimNames = ClaimNames,
> {
  (options?: Partial<Options>): Pass<S, Names>;
  readonly passName: string;
  readonly summary: string;
  readonly defaults: Options;
}

/** Features, with their names kept for the type checker. */
export type Features<Name extends string = string> = readonly Feature<AnyShader, Name>[];
/** Features, or a function that finds them from the pass's options. */
export type Claim<Options, Name extends string = string> = Features<Name> | ((options: Options) => Features<Name>);

/** What a pass says of itself. */
export interface PassHeader<
  Options,
  Rejects extends string,
  Removes extends string,
  Introduces extends string,
  Sought,
> {
  readonly name: string;
  /** One sentence, for `tepui passes`. */
  readonly summary: string;
  /** Every option with its default. Pipeline text can set numbers, booleans, strings and lists of strings. */
  readonly defaults?: Options;
  /** The values that an option may have, or that the items of a list may. */
  readonly choices?: { readonly [Name in keyof NoInfer<Options>]?: readonly string[] };
  readonly rejects?: Features<Rejects> | ((options: Options) => Features);
  readonly removes?: Claim<Options, Removes>;
  readonly introduces?: Claim<Options, Introduces>;
  /** The pass changes nothing in a shader that has none of these, and is skipped there. */
  readonly looksFor?: readonly Sought[] | ((options: Options) => readonly Sought[]);
  /** A second run straight after the first would find nothing, and is skipped. */
  readonly settles?: boolean;
}

/** A pass gives either `run`, for one shader at a time, or `runOnProgram`. Both return whether anything changed. */
export type PassSpec<
  S,
  Options,
  Rejects extends string = string,
  Removes extends string = string,
  Introduces extends string = string,
  Sought = never,
> = PassHeader<Options, Rejects, Removes, Introduces, Sought> &
  (
    | { readonly run: (shader: S, options: Options, context: PassContext) => boolean }
    | { readonly runOnProgram: (shaders: readonly S[], options: Options, context: PassContext) => boolean }
  );

/** Makes the test of whether a shader has any of the things that a pass looks for. */
type Search<S, Sought> = (wanted: readonly Sought[]) => (shader: S) => boolean;

/** Each IR wraps this as its own `definePass`. */
export function definePassOn<S extends AnyShader, Options extends object, Sought = never>(
  ir: Ir<S>,
  spec: PassSpec<S, Options, string, string, string, Sought>,
  search?: Search<S, Sought>,
): PassDefinition<S, Options> {
  const defaults = spec.defaults ?? ({} as Options);
  // One object for the default options, so that a pipeline can tell when it would run the same pass to no effect.
  let standard: Pass<S> | undefined;
  let check: ((options: object) => void) | undefined;
  const create = (options?: Partial<Options>): Pass<S> => {
    if (!options) return (standard ??= instantiate(ir, spec, defaults, search));
    (check ??= passOptionChecker(spec.name, defaults, spec.choices))(options);
    if (Object.values(options).every((value) => value === undefined)) return create();
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    return instantiate(ir, spec, { ...defaults, ...Object.fromEntries(given) }, search);
  };
  return Object.assign(create, { passName: spec.name, summary: spec.summary, defaults });
}

function instantiate<S extends AnyShader, Options extends object, Sought>(
  ir: Ir<S>,
  spec: PassSpec<S, Options, string, string, string, Sought>,
  options: Options,
  search: Search<S, Sought> | undefined,
): Pass<S> {
  const wanted = typeof spec.looksFor === 'function' ? spec.looksFor(options) : spec.looksFor;
  const resolve = (claim: Claim<Options> = []) => (typeof claim === 'function' ? claim(options) : claim);
  const run: Pass<S>['run'] =
    'run' in spec ? onEach(spec.run, options) : (shaders, context) => spec.runOnProgram(shaders, options, context);
  return {
    name: spec.name,
    options,
    ir,
    scope: 'run' in spec ? 'shader' : 'program',
    rejects: resolve(spec.rejects),
    removes: resolve(spec.removes),
    introduces: resolve(spec.introduces),
    finds: wanted && (search?.(wanted) as Pass['finds']),
    settles: spec.settles ?? false,
    run,
  };
}

function onEach<S, Options>(run: (shader: S, options: Options, context: PassContext) => boolean, options: Options) {
  return (shaders: readonly S[], context: PassContext): boolean => {
    let changed = false;
    for (let i = 0; i < shaders.length; i++) if (run(shaders[i], options, context)) changed = true;
    return changed;
  };
}

/** The passes of `steps` in order, with the body of each `repeat` listed `rounds` times. */
export function flatten(steps: readonly Step[], rounds = 1): Pass[] {
  const passes: Pass[] = [];
  for (const step of steps) {
    if (!('repeat' in step)) passes.push(step);
    else for (let round = 0; round < rounds; round++) passes.push(...flatten(step.repeat, rounds));
  }
  return passes;
}
