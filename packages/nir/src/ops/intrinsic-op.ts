/**
 * What a row of the table of intrinsics says, and the type that follows from it.
 *
 * An opcode's type holds the names of its sources and the types of its indices. So once `is(instr, op)` has narrowed an
 * instruction, a misspelt index, or one that the opcode lacks, does not compile.
 */
import type { BitSize } from '@tepui/core';
import type { SystemValue } from '../ir/builtins.js';
import type { IntrinsicInstr } from '../ir/instr.js';
import type { IndexTypes, IndicesFrom } from './indices.js';
import { effectOfAccess, resultOfAccess, type MemoryUse } from './memory-use.js';
import { nextOpcodeId } from './opcode-id.js';

/** What an instruction does besides computing its result, and so whether it may be moved or removed. */
export type Effect = 'pure' | 'reads' | 'writes';
/** Whether lanes get different results: never, perhaps, or only where a source differs. */
export type ResultDivergence = 'uniform' | 'divergent' | 'sources';
/** Of a value. 0 leaves the choice to each instruction. */
export type ValueShape = readonly [components: number, bitSize: BitSize | 0];

/** Facts that a family of opcodes shares, so that nobody needs to read them from a name. */
export interface IntrinsicTraits {
  /** The memory that it reads or writes. */
  readonly memory?: MemoryUse;
  /** It involves other invocations, so it must not move into or out of control flow. */
  readonly convergent?: boolean;
  /** It is the difference between neighbours in a quad. Unless it is `fine`, a quad may share one result. */
  readonly derivative?: { readonly axis: 'x' | 'y'; readonly grain: 'fine' | 'coarse' | 'either' };
  /** It interpolates, or gives the barycentrics to do so, at this place in the pixel. */
  readonly interpolatesAt?: 'centroid' | 'sample' | 'offset';
  /** It gives this system value. */
  readonly systemValue?: SystemValue;
  /** The facility that a target must list, in words that follow "the target has no". Without it, any target may. */
  readonly needs?: string;
  /** Which of its sources are derefs, beside `deref`, `destination` and `source`. */
  readonly derefs?: readonly string[];
}

/** What `defineIntrinsic` takes. It must give `effect`, `memory` or both. */
export interface IntrinsicSpec<
  Sources extends readonly string[] = readonly string[],
  Defaults = object,
> extends IntrinsicTraits {
  /**
   * The names of its sources. Those that end in `?` come last, and may be left out. The very last may end
   * in `...`, and then stands for any number of values or derefs.
   */
  readonly sources?: Sources;
  /** The shapes of those sources that do not have the usual one for their name. */
  readonly shapes?: Readonly<Partial<Record<SourceNameIn<NoInfer<Sources>>, ValueShape>>>;
  /** Absent if it has no result. A read of memory gives any shape by default, and an atomic a scalar. */
  readonly result?: ValueShape;
  /** Its indices, with their defaults. */
  readonly indices?: Defaults & Partial<IndexTypes>;
  /**
   * `pure`: the same sources always give the same result. `reads`: the result depends on state that can change.
   * `writes`: it has a side effect. A function decides for each instruction. By default it follows from `memory`.
   */
  readonly effect?: Effect | Asking<Sources, Defaults, Effect>;
  /** `divergent` by default. */
  readonly divergence?: ResultDivergence | Asking<Sources, Defaults, ResultDivergence>;
  /** The most that a component of its result can be, as an unsigned integer. */
  readonly upperBound?: Asking<Sources, Defaults, number, [channel: number]>;
}

/** A question about an instruction of the opcode that is being defined. */
export type Asking<Sources extends readonly string[], Defaults, Answer, More extends unknown[] = []> = (
  instr: IntrinsicInstr<IntrinsicOp<string, NoInfer<Sources>, IndicesFrom<NoInfer<Defaults>>>>,
  ...more: More
) => Answer;

/** An operation that is not plain arithmetic. Opcodes are compared by identity. */
export interface IntrinsicOp<
  Name extends string = string,
  Sources extends readonly string[] = readonly string[],
  Indices extends object = object,
> extends IntrinsicTraits {
  readonly kind: 'intrinsic';
  readonly name: Name;
  /** As for an ALU opcode: an index for side tables. */
  readonly id: number;
  /** The sources as the row spells them, with their `?`. */
  readonly signature: Sources;
  /** Their names. */
  readonly sources: readonly string[];
  readonly requiredSources: number;
  /** `Infinity` if the last source repeats. */
  readonly mostSources: number;
  readonly shapes: Readonly<Partial<Record<string, ValueShape>>>;
  readonly result: ValueShape | undefined;
  /** The defaults. */
  readonly indices: Indices;
  readonly effect: (instr: IntrinsicInstr) => Effect;
  readonly divergence: (instr: IntrinsicInstr) => ResultDivergence;
  readonly convergent: boolean;
  readonly upperBound: (instr: IntrinsicInstr, channel: number) => number;
}

/** The names in a list of sources, without their `?`. */
export type SourceNameIn<Sources extends readonly string[]> = Sources[number] extends infer Source
  ? Source extends `${infer Name}?` | `${infer Name}...`
    ? Name
    : Source & string
  : never;

const optionalMark = /[?.]+$/;
const unbounded = () => Infinity;
const always = <Answer>(answer: Answer | ((instr: IntrinsicInstr) => Answer)) =>
  typeof answer === 'function' ? (answer as (instr: IntrinsicInstr) => Answer) : () => answer;

/** A new intrinsic, which needs no registering. For NIR text to name it, list it in a plug-in's `opcodes`. */
export function defineIntrinsic<
  Name extends string,
  const Sources extends readonly string[] = [],
  Defaults extends object = object,
>(name: Name, typedSpec: IntrinsicSpec<Sources, Defaults>): IntrinsicOp<Name, Sources, IndicesFrom<Defaults>> {
  const spec = typedSpec as IntrinsicSpec;
  const { sources = [], memory, effect = memory && effectOfAccess(memory) } = spec;
  if (!effect) throw new TypeError(`the intrinsic '${name}' must state its 'effect', or the 'memory' that it uses`);
  const op: IntrinsicOp<Name> = {
    kind: 'intrinsic',
    name,
    id: nextOpcodeId(),
    signature: sources,
    sources: sources.map((source) => source.replace(optionalMark, '')),
    requiredSources: sources.filter((source) => !optionalMark.test(source)).length,
    mostSources: sources.at(-1)?.endsWith('...') ? Infinity : sources.length,
    shapes: spec.shapes ?? {},
    result: spec.result ?? (memory && resultOfAccess[memory.action]),
    indices: spec.indices ?? {},
    memory,
    effect: always(effect),
    divergence: always(spec.divergence ?? 'divergent'),
    convergent: spec.convergent ?? false,
    derivative: spec.derivative,
    interpolatesAt: spec.interpolatesAt,
    systemValue: spec.systemValue,
    needs: spec.needs,
    derefs: spec.derefs,
    upperBound: spec.upperBound ?? unbounded,
  };
  return Object.freeze(op) as IntrinsicOp<Name, Sources, IndicesFrom<Defaults>>;
}
