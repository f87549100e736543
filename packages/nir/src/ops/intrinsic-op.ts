import type { BitSize, ImageDim, NumberClass, ResourceKind } from '@tepui/core';
import type { Builtin } from '../ir/builtins.js';
import type { IntrinsicInstr } from '../ir/instr.js';
import type { Interpolation, Sampling } from '../ir/variable.js';
import { nextOpcodeId } from './opcode-id.js';

/** Each yields the old value. `cmpxchg` stores its `data` source if the old value equals its `compare` source. */
// prettier-ignore
export type AtomicOp =
  | 'iadd' | 'imin' | 'umin' | 'imax' | 'umax' | 'iand' | 'ior' | 'ixor' | 'xchg' | 'cmpxchg' | 'fadd' | 'fmin' | 'fmax';

/** Only on counters, and with no `data` source. All but `pre-dec` yield the old value. */
export type CounterOp = 'read' | 'inc' | 'pre-dec' | 'post-dec';

/** Which invocations a barrier concerns. */
export type Scope = 'none' | 'subgroup' | 'workgroup' | 'device';

/** The kinds of memory that a barrier orders, as a bit set. */
export const Memory = { buffer: 1, shared: 2, image: 4, output: 8 } as const;

/** The constant operands of intrinsics. A plug-in's intrinsic may add others. */
export interface Indices {
  /** Added to the offset source, in the same unit. */
  readonly base: number;
  /** How far from `base` an access can reach, or 0 if unknown. */
  readonly range: number;
  /** The first 32-bit component of its location that an input or output uses. */
  readonly component: number;
  readonly writeMask: number;
  /** A set of `Access` bits. */
  readonly access: number;
  /** A power of two that divides the address. */
  readonly align: number;
  readonly atomic: AtomicOp | CounterOp;
  readonly set: number;
  readonly binding: number;
  readonly resource: ResourceKind;

  /** An input's or output's first location, or -1 for a built-in. The offset of a built-in array counts elements. */
  readonly location: number;
  readonly builtin: Builtin | 'none';
  /** The dual-source index of a fragment output. */
  readonly index: number;
  readonly patch: boolean;
  /** How the bits of an input, output or texel are meant. */
  readonly type: NumberClass;
  readonly interpolation: Interpolation;
  readonly sampling: Sampling;
  readonly stream: number;

  readonly dim: ImageDim;
  readonly arrayed: boolean;
  readonly multisampled: boolean;
  /** As GLSL spells it, or `none`. */
  readonly format: string;

  readonly execution: Scope;
  readonly scope: Scope;
  /** A set of `Memory` bits. */
  readonly memory: number;
  /** The name of the ALU opcode that a subgroup reduction or scan applies. */
  readonly reduction: string;
  /** 0 for the whole subgroup. */
  readonly clusterSize: number;
  readonly id: number;
  /** The shape of each element of a register, and how many it has. */
  readonly components: number;
  readonly bitSize: number;
  readonly elements: number;

  readonly [other: string]: number | string | boolean;
}

/** What `defineIntrinsic` takes. */
export interface IntrinsicSpec {
  /** The names of its sources. Those that end in `?` come last, and may be left out. */
  readonly sources?: readonly string[];
  /** The shape of its result, where 0 leaves the choice to each instruction. Absent if it has no result. */
  readonly result?: readonly [components: number, bitSize: BitSize | 0];
  /** Its indices, with their defaults. */
  readonly indices?: Partial<Indices>;
  /**
   * `pure`: the same sources always give the same result. `reads`: the result depends on state that can change.
   * `writes`: it has a side effect. A function decides for each instruction.
   */
  readonly effect: Effect | ((instr: IntrinsicInstr) => Effect);
  /** Whether lanes of a subgroup can get different results: never, always, or only if a source differs. */
  readonly divergence?: Divergence | ((instr: IntrinsicInstr) => Divergence);
  /** It involves other invocations, so it must not move into or out of control flow. */
  readonly convergent?: boolean;
  /** The most that a component of its result can be, as an unsigned integer. */
  readonly upperBound?: (instr: IntrinsicInstr, channel: number) => number;
}

/** What an instruction does besides computing its result, and so whether it may be moved or removed. */
export type Effect = 'pure' | 'reads' | 'writes';
/** Whether lanes get different results: never, perhaps, or only where a source differs. */
export type Divergence = 'uniform' | 'divergent' | 'sources';

/** An operation that is not plain arithmetic. Opcodes are compared by identity. */
export interface IntrinsicOp {
  readonly kind: 'intrinsic';
  readonly name: string;
  /** As for an ALU opcode: an index for side tables. */
  readonly id: number;
  readonly sources: readonly string[];
  /** @internal */
  readonly requiredSources: number;
  readonly result: IntrinsicSpec['result'];
  readonly indices: Partial<Indices>;
  readonly effect: (instr: IntrinsicInstr) => Effect;
  readonly divergence: (instr: IntrinsicInstr) => Divergence;
  readonly convergent: boolean;
  readonly upperBound: (instr: IntrinsicInstr, channel: number) => number;
}

const unbounded = () => Infinity;

/** A new intrinsic, which needs no registering. For NIR text to name it, list it in a plug-in's `opcodes`. */
export function defineIntrinsic(name: string, spec: IntrinsicSpec): IntrinsicOp {
  const { sources = [], effect, divergence = 'divergent' } = spec;
  return Object.freeze({
    kind: 'intrinsic',
    name,
    id: nextOpcodeId(),
    sources: sources.map((source) => source.replace('?', '')),
    requiredSources: sources.filter((source) => !source.endsWith('?')).length,
    result: spec.result,
    indices: spec.indices ?? {},
    effect: typeof effect === 'function' ? effect : () => effect,
    divergence: typeof divergence === 'function' ? divergence : () => divergence,
    convergent: spec.convergent ?? false,
    upperBound: spec.upperBound ?? unbounded,
  });
}
