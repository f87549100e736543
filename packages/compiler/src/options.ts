import type {
  Api,
  CompiledShader,
  Diagnostic,
  Pass,
  PassDefinition,
  Reflection,
  RunOptions,
  Stage,
  Step,
  Target,
} from '@tepui/core';
import type { GlslLinkOptions, GlslOptions } from '@tepui/glsl-ir';
import type { LinkOptions } from '@tepui/lowering-passes/linker';
import type { AluOp, IntrinsicOp, Shader } from '@tepui/nir';

/** By constant id. */
export type Specialization = Readonly<Partial<Record<number, number | bigint | boolean>>>;

/** The values of specialization constants as Vulkan gives them: ranges of raw bytes. A boolean has four. */
export interface SpecializationInfo {
  readonly mapEntries: readonly { readonly constantID: number; readonly offset: number; readonly size: number }[];
  readonly data: Uint8Array;
}

/** GLSL, SPIR-V (binary or assembly) or NIR text, told apart by content and name. Give `text`, `bytes` or `nir`. */
export interface Source {
  /** What diagnostics call it. Its extension gives a GLSL source's stage, unless `stage` does. */
  readonly name: string;
  readonly text?: string;
  /** A SPIR-V module, or text in UTF-8. Unless they are a module, `text` counts in their place if it is given. */
  readonly bytes?: Uint8Array;
  /** A shader that is in NIR already. It is copied, so one can be the source of many variants. */
  readonly nir?: Shader;
  readonly stage?: Stage;
  /** For a SPIR-V module, in place of the program's. */
  readonly entryPoint?: string;
  /** For this source's stage, in place of the program's. */
  readonly specialization?: Specialization | SpecializationInfo;
  /** The size that the pipeline requires of this stage's subgroups. */
  readonly subgroupSize?: number;
  /** Whether the pipeline requires every invocation of each subgroup to be active at the start. */
  readonly fullSubgroups?: boolean;
}

/** What a team adds to the compiler. A module that `--plugin` loads has one as its default export. */
export interface Plugin {
  /** With `version`, it goes into cache keys. */
  readonly name: string;
  readonly version?: string;
  /** For pipeline text to name. */
  readonly passes?: readonly PassDefinition[];
  readonly presets?: Readonly<Record<string, () => readonly Step[]>>;
  readonly targets?: readonly Target<Shader>[];
  /** For NIR text to name. */
  readonly opcodes?: readonly (AluOp | IntrinsicOp)[];
}

/** What the front ends need to know. */
export interface ReadOptions extends Omit<GlslOptions, 'stage' | 'api'> {
  /** By default OpenGL for GLSL and Vulkan for SPIR-V, unless only the other allows a source. */
  readonly api?: Api;
  /** Chooses among a SPIR-V module's entry points. */
  readonly entryPoint?: string;
  readonly plugins?: readonly Plugin[];
  /** The stages are separable programs: their interfaces need not match, and a vertex shader need not come first. */
  readonly separable?: GlslLinkOptions['separable'];
}

/** Everything that `compile()` takes. Only `sources` is required. */
export interface CompileOptions extends ReadOptions, Omit<LinkOptions, 'separable'> {
  /** They are linked as one program. */
  readonly sources: readonly Source[];
  /** `rdna3` by default. */
  readonly target?: string | Target<Shader>;
  /** Each target documents its own. */
  readonly targetOptions?: object;
  /** In place of the target's own pipeline, which pipeline text calls `default`. */
  readonly passes?: string | readonly Step[];
  /** NIR passes to run before linking, so that any variables that they add get their places too. */
  readonly beforeLink?: readonly Pass[];
  /** On by default. */
  readonly optimize?: boolean;
  /**
   * Lets passes regroup float arithmetic, and assume that it meets no NaN or infinity, wherever it is not `precise` or
   * `invariant`. If it is not given, it is off, but a NIR source keeps its own setting.
   */
  readonly fastMath?: boolean;
  /** Given values, all specialization constants are fixed. Otherwise they are left to the pipeline. */
  readonly specialization?: Specialization | SpecializationInfo;
  /** Stops before the target. Each shader's code and assembly are then that IR's text. */
  readonly stopAt?: 'glsl-ir' | 'nir';
  /** Checks the IR and each pass's claims after every pass, and runs the back end's checkers. */
  readonly validate?: boolean;
  /** Gives each shader its `locations`, which lead from instructions to the source. The code is the same. */
  readonly locations?: boolean;
  /** Wraps each phase and each run of a pass, to time it. It must call `run`, and return its result. */
  readonly aroundPhase?: <T>(name: string, run: () => T) => T;
  /** Wraps each run of a pass, to look at the shaders before and after it. It returns what `run` does. */
  readonly aroundPass?: RunOptions['around'];
  /** Runs a pass even where it is known to have nothing to do, so that `aroundPass` sees every step. */
  readonly runEveryPass?: boolean;
  /** Is called after each phase of the back end that can print what it leaves. */
  readonly afterPhase?: (phase: FinishedPhase) => void;
}

/** A phase of a back end that has just run on one stage. */
export interface FinishedPhase {
  /** Such as `rdna3-select`. */
  readonly name: string;
  readonly stage: Stage;
  /** The machine IR. Later phases change it in place, so this works only until `afterPhase` returns. */
  readonly print: () => string;
}

/** What `compile()` returns. */
export interface CompiledProgram<Launch = unknown> {
  readonly reflection: Reflection;
  /** In pipeline order. */
  readonly shaders: readonly CompiledShader<Launch>[];
  readonly warnings: readonly Diagnostic[];
  /** The name of each file that `include` gave, once, in the order of reading. */
  readonly includedFiles: readonly string[];
}
