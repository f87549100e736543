import type { Type } from '@tepui/core';
import type { VerbatimInfo } from '@tepui/nir';
import { gate, type Gate } from '../../language/gate.js';

/** What the checker must see in an argument, beyond its type. */
export type Demand =
  /** A constant expression. */
  | 'constant'
  /** An l-value in a buffer or in shared memory, passed by reference and never converted. */
  | 'memory'
  /** A shader input, or a part of one, passed by reference and never converted. */
  | 'interpolant'
  /** A constant within `gl_MinProgramTexelOffset` and `gl_MaxProgramTexelOffset`. */
  | 'texel-offset'
  /** A constant, unless the language has `ARB_gpu_shader5`'s non-constant gather offsets. */
  | 'gather-offset'
  /** A plain constant that gives a scope, storage classes or semantics. These come last. */
  | 'ordering'
  /** A plain constant, which no specialization changes. */
  | 'literal'
  /** A plain constant that is the location of a ray payload, or of callable data. */
  | 'payload'
  /** A variable or a part of one, passed by reference and never converted. */
  | 'reference'
  /** A plain scalar constant, which becomes a word of a SPIR-V instruction. */
  | 'word'
  /** A constant from 0 to 3. */
  | 'component';

/** What an argument of a texture or image function is for. */
export type Role =
  | 'resource'
  | 'coordinate'
  | 'comparator'
  | 'lod'
  | 'bias'
  | 'minLod'
  | 'ddx'
  | 'ddy'
  | 'offset'
  | 'offsets'
  | 'component'
  | 'sample'
  | 'data'
  | 'texel';

/** A parameter of a built-in function. */
export interface BuiltinParameter {
  readonly type: Type;
  readonly direction: 'in' | 'out';
  readonly demand?: Demand;
  /** @internal */
  readonly role?: Role;
  /** The `Access` bits that an image argument must not have. @internal */
  readonly access?: number;
}

/** `numeric` functions depend on their arguments alone; the others need a running shader. */
export type Family = 'numeric' | 'invocation' | 'texture' | 'image' | 'cooperative' | 'spirv';

/** A literal word, an unsigned constant, or an argument of the call. `vendor-rows.ts` explains `as` and `marks`. */
export type SpirvOperand =
  | { readonly literal: number }
  | { readonly constant: readonly number[] }
  | { readonly argument: number; readonly as?: 'image' | 'texel'; readonly marks?: readonly string[] };

/** The instruction that a function of the family `spirv` stands for. */
export interface SpirvInstruction {
  readonly instructionSet?: string;
  /** A name, or a number in decimal. */
  readonly opcode: string;
  readonly operands: readonly SpirvOperand[];
  readonly needs: VerbatimInfo | undefined;
}

/** One overload of a built-in function. */
export interface BuiltinSignature {
  readonly name: string;
  /** @internal */
  readonly family: Family;
  readonly returnType: Type;
  readonly parameters: readonly BuiltinParameter[];
  /** The overload exists where all of these are open. @internal */
  readonly gates: readonly Gate[];
  /** Whether a call with constant arguments is a constant expression. */
  readonly pure: boolean;
  /** @internal */
  readonly spirv?: SpirvInstruction;
  /** Of one call of `debugPrintfEXT`. @internal */
  readonly format?: string;
}

/** The signature of a function that stands for one SPIR-V instruction. */
export function spirvSignature(
  name: string,
  returnType: Type,
  parameters: readonly BuiltinParameter[],
  spirv: SpirvInstruction,
): BuiltinSignature {
  return { name, family: 'spirv', returnType, parameters, gates: [], pure: false, spirv };
}

/** Makes some of the overloads of `name`. */
export type Expansion = (name: string) => BuiltinSignature[];

/** A list of function names, separated by spaces, and how to make their overloads. */
export type Entry = readonly [names: string, expand: Expansion];

const listsByText = new Map<string, readonly Gate[]>();

/** Reads gates that are joined by `&`. Many overloads share one list. */
export function gatesOf(...texts: string[]): readonly Gate[] {
  const text = texts.join(' & ');
  let gates = listsByText.get(text);
  if (!gates) listsByText.set(text, (gates = [...new Set(text.split(' & '))].filter(Boolean).map(gate)));
  return gates;
}

export function input(role: Role, type: Type, demand?: Demand): BuiltinParameter {
  return { type, direction: 'in', demand, role };
}
