import type { SourceLocation, StructType } from '@tepui/core';
import type { Type } from '@tepui/core';
import type { VerbatimInfo } from '@tepui/nir';
import { BuiltinLimits } from '../builtins/constants.js';
import type { BuiltinSignature } from '../builtins/functions/index.js';
import type { InterfaceBlock, ShaderFunction, Variable } from '../ir/index.js';
import { explainRefusal } from '../language/explain.js';
import type { Feature } from '../language/features.js';
import type { Gate } from '../language/gate.js';
import type { Language } from '../language/language.js';
import { defaultSourceLimits, type ReadSettings } from '../options.js';
import type { Remark, Reporter } from '../source/reporter.js';
import type { UnitContents } from '../unit.js';
import { Scopes, type Meaning } from './scopes.js';

/** Ends an attempt to read a source as OpenGL's, when the caller left the API open. */
export class NeedsVulkan extends Error {}

/** The storage of a block that has a layout in bytes. */
export type MemoryStorage = 'uniform' | 'buffer' | 'shared';

export const isMemoryStorage = (word: string | undefined): word is MemoryStorage =>
  word === 'uniform' || word === 'buffer' || word === 'shared';

/** What `layout(...) uniform;` and its kin have set for the declarations that follow. */
export interface LayoutDefaults {
  readonly packing: Record<MemoryStorage, NonNullable<InterfaceBlock['packing']>>;
  readonly rowMajor: Record<MemoryStorage, boolean>;
  /** The next offset at each atomic counter binding. */
  readonly counterOffsets: Map<number, number>;
  stream: number;
  xfbBuffer: number;
}

/** Where the parser is, within a function. */
export class FunctionState {
  loops = 0;
  switches = 0;
  branches = 0;
  hasReturned = false;

  constructor(readonly definition: ShaderFunction) {}
}

/** All that checking one source knows. The parser calls the checker's functions with it, and they build the tree. */
export class Context {
  readonly unit: UnitContents;
  readonly limits: BuiltinLimits;
  readonly scopes = new Scopes();
  readonly defaults: LayoutDefaults;
  readonly nestingLimit: number;
  /** The built-in variables and block instances that have been named so far. */
  readonly builtins = new Map<string, Meaning>();
  /** By name, the built-in overloads that are visible under the extensions that are enabled now. */
  readonly builtinOverloads = new Map<string, readonly BuiltinSignature[]>();
  /** Extensions whose behaviour is `warn`. */
  readonly warnedExtensions = new Set<string>();
  /** Names that a faulty declaration may have declared, and `layout` or `precision` if one of those was faulty. */
  readonly doubtfulNames = new Set<string>();
  /** The variables whose declarations had errors. Their uses are not checked, to avoid follow-on errors. */
  readonly faultyMeanings = new Set<Meaning>();
  /** How deep each structure nests, and how many fields it has at all depths. */
  readonly structSizes = new Map<StructType, { depth: number; fields: number }>();
  /** The blocks that buffer references point to, by the name of their type. */
  readonly referencedBlocks = new Map<string, StructType>();
  /** How far apart in an array those blocks are, by the same name. One that ends in an array with no size is absent. */
  readonly referenceStrides = new Map<string, number>();
  /** The first block of each name. Blocks of different storage may share one. */
  readonly blocksByName = new Map<string, InterfaceBlock>();
  /** The functions that `spirv_instruction` declares, by name. */
  readonly instructions = new Map<string, readonly BuiltinSignature[]>();
  /** What SPIR-V must declare for each `spirv_type`, once it is used. */
  readonly typeNeeds = new Map<Type, VerbatimInfo>();
  readonly definitionDepths = new Map<Variable, number>();
  readonly specConstantIds = new Map<number | undefined, SourceLocation>();
  readonly subroutineTypes = new Map<string | undefined, ShaderFunction>();
  function: FunctionState | undefined = undefined;
  /** The size of the first per-vertex array that was declared with one before a layout gave the vertex count. */
  declaredVertexCount: number | undefined = undefined;
  invariantAll = false;
  /** How many of the two calls that bound a fragment shader's critical section have been seen. */
  interlockCalls = 0;
  hasDefaultPrecisions = false;
  hasWriteOnlyBuffers = false;
  callsEarlyIntegerOverloads = false;

  constructor(
    readonly language: Language,
    readonly options: ReadSettings,
    readonly reporter: Reporter,
    readonly takesEarlyIntegerOverloads: boolean,
  ) {
    const vulkan = language.api === 'vulkan';
    // The one extension that is enabled from the start.
    if (!language.es) language.extensions.add('ARB_texture_rectangle');
    if (options.compatibility && language.version === 140 && !vulkan) language.extensions.add('ARB_compatibility');
    this.nestingLimit = options.limits?.nesting ?? defaultSourceLimits.nesting;
    this.limits = new BuiltinLimits(options.constants);
    this.unit = {
      limits: this.limits,
      layout: {},
      variables: [],
      blocks: new Map(),
      functions: new Map(),
      callees: new Map(),
      initializers: [],
      initialized: [],
      redeclared: new Set(),
      streamUses: new Map(),
      usesPrecise: false,
      awaitsLinking: false,
    };
    this.defaults = {
      packing: vulkan
        ? { uniform: 'std140', buffer: 'std430', shared: 'std430' }
        : { uniform: 'shared', buffer: options.bufferPacking ?? 'shared', shared: 'std430' },
      rowMajor: { uniform: false, buffer: false, shared: false },
      counterOffsets: new Map(),
      stream: 0,
      xfbBuffer: 0,
    };
  }

  get atGlobalScope(): boolean {
    return this.scopes.depth === 0;
  }

  error(at: SourceLocation, message: string, ...remarks: Remark[]): void {
    this.reporter.error(at, message, ...remarks);
  }

  /** Reports an error, and gives up the statement or declaration. */
  fail(at: SourceLocation, message: string, ...remarks: Remark[]): never {
    return this.reporter.fail(at, message, ...remarks);
  }

  /** Reports that something has not been said, unless a faulty `layout` or `precision` may have tried to say it. */
  reportMissing(source: 'layout' | 'precision', at: SourceLocation, message: string, ...remarks: Remark[]): void {
    if (!this.doubtfulNames.has(source)) this.error(at, message, ...remarks);
  }

  has(gate: Gate): boolean {
    return this.language.allows(gate);
  }

  /** Reports an error if the language lacks `feature`, and carries on as if it had it. */
  require(feature: Feature, at: SourceLocation, description = feature.description): void {
    if (!this.has(feature)) this.error(at, this.refusal(description, feature));
    else if (this.warnedExtensions.size > 0) this.noteUse(feature, at);
  }

  /** The same, for a feature that real applications use where it is not available. */
  tolerate(feature: Feature, at: SourceLocation): void {
    if (!this.has(feature)) this.reporter.tolerate(at, this.refusal(feature.description, feature));
  }

  /** Whether to pass in silence a breach that glslc does. Some Vulkan builds fail on any output. */
  get followsGlslc(): boolean {
    return this.language.api === 'vulkan' && !this.options.strict;
  }

  /** Warns if only extensions whose behaviour is `warn` open `gate`. */
  noteUse(gate: Gate, at: SourceLocation): void {
    const { language, warnedExtensions } = this;
    const openers = gate.extensions.filter((name) => language.extensions.has(name));
    if (language.atLeast(gate.desktop, gate.es) || !openers.every((name) => warnedExtensions.has(name))) return;
    if (openers.length > 0) this.reporter.warn(at, `this uses the extension GL_${openers[0]}`);
  }

  /** A sentence that says why `subject` is not available. */
  refusal(subject: string, gate: Gate): string {
    this.noticeApi(gate);
    return `${subject} ${explainRefusal(gate, this.language)}`;
  }

  /** Starts the compilation anew if the source has just shown that it is Vulkan's. */
  noticeApi(gate: Gate): void {
    const { language, options } = this;
    if (gate.api !== 'vulkan' || options.api || language.api === 'vulkan') return;
    if (language.atLeast(140, 310) && !language.compatibility) throw new NeedsVulkan();
  }

  refuseNesting(at: SourceLocation): never {
    return this.reporter.stop('limit', at, `this nests deeper than the limit of ${this.nestingLimit}`);
  }
}
