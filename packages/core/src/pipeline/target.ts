import type { SourceLocation } from '../diagnostics.js';
import type { Reflection } from '../reflection.js';
import type { Stage } from '../stages.js';
import type { AnyShader, Feature, Ir } from './feature.js';
import type { PassDefinition, Step } from './pass.js';

/** A back end: the pipeline that it wants by default, what it cannot take, and its code generator. */
export interface Target<S extends AnyShader = AnyShader, Options extends object = object, Launch = unknown> {
  readonly name: string;
  /** The stages that it has. `compile()` refuses the others by name. By default `basicStages`. */
  readonly stages?: readonly Stage[];
  /**
   * The optional facilities that it has, such as `clocks`. An intrinsic or a type whose row `needs` any other is refused
   * by name, before the passes run.
   */
  readonly facilities?: readonly string[] | 'all';
  /** What must be absent when the pipeline ends. */
  readonly rejects: readonly Feature[];
  /** Its own passes, so that pipeline text can name them. */
  readonly passes?: readonly PassDefinition[];
  /** The opcodes of its IR that those passes add, so that the IR's text can name them. */
  readonly opcodes?: readonly { readonly name: string }[];
  /** Throws a `CompileError` for options that it cannot take. They may come from JSON. See `optionChecker`. */
  checkOptions?(options: object): void;
  /**
   * What a linked shader asks for that the code will not do, and that reflection cannot make up for. Each becomes a
   * warning that the target "does not support" it. What leaves no draw right is better refused by `compile`.
   */
  ignores?(shader: S, program: readonly S[]): readonly string[];
  /** With `optimize` off, only what the target needs. Passes on GLSL IR may come first if that is the sources' `ir`. */
  pipeline(options: Partial<Options>, level: { readonly optimize: boolean; readonly ir?: Ir }): readonly Step[];
  /** Takes the stages in pipeline order. Throws a `CompileError` for what the hardware cannot run. */
  compile(shaders: readonly S[], options: Partial<Options>, context: TargetContext): CompiledShader<Launch>[];
}

/** What the compiler tells a target's code generator. */
export interface TargetContext {
  readonly reflection: Reflection;
  /** Off under `-O0`. */
  readonly optimize: boolean;
  /** Whether to run the back end's own checkers. */
  readonly validate: boolean;
  /** Whether the caller wants each shader's `locations`. A target need not give them. */
  readonly locations?: boolean;
  /** Whether nobody else can see the shaders, so that the target may discard their code once it has read it. */
  readonly ownsShaders?: boolean;
  /**
   * Runs one phase of the back end, and returns what `run` does. Timings show it by its name, such as `rdna3-select`.
   * Given an `output`, `--print-after` and the explorer also show what the phase leaves.
   */
  readonly phase: <T>(name: string, run: () => T, output?: PhaseOutput<T>) => T;
}

/** How to show a stage's code as it stands after a phase of a back end. */
export interface PhaseOutput<T> {
  readonly stage: Stage;
  /** Is given the phase's result. It is called only if somebody asks, and then before the next phase starts. */
  readonly print: (result: T) => string;
}

/** A target's output for one stage, or for several that the hardware runs as one. */
export interface CompiledShader<Launch = unknown> {
  readonly stage: Stage;
  /** The earlier stages whose code is in this shader too. They have no shader of their own. */
  readonly mergedStages?: readonly Stage[];
  readonly code: Uint8Array;
  /** Such as `instructions`, `codeSize` and `spills`. Less is better. */
  readonly statistics: Readonly<Record<string, number>>;
  /** How a driver binds and starts the code, as plain JSON data. Each target documents its own. */
  readonly launch: Launch;
  /** The code as text, made on each call. */
  assembly(): string;
  /** The code in an ELF container, where the target has one. */
  elf?(): Uint8Array;
  /** For each register file, how many of its registers are live after each instruction of `assembly()`. */
  liveRegisters?(): Readonly<Record<string, readonly number[]>>;
  /**
   * For each instruction of `assembly()`, the statements that it comes from: none for what the back end adds, and two
   * for a pair. It is there only if `compile()` was asked for `locations`.
   */
  readonly locations?: readonly (readonly SourceLocation[])[];
}
