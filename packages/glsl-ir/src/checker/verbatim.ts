/** The rules on what passes to SPIR-V verbatim: instructions, decorations, storage classes and types. */
import { Access, withoutArrays, type SpirvAnnotation, type StructField, type Type } from '@tepui/core';
import { containsType, isVerbatimType } from '@tepui/core/unstable';
import { declareVerbatim } from '@tepui/nir/unstable';
import type { BuiltinParameter } from '../builtins/functions/index.js';
import { spirvSignature, type SpirvInstruction } from '../builtins/functions/signature.js';
import { accessRoot, type Expression, type Variable } from '../ir/index.js';
import { layoutNames } from '../language/layout-names.js';
import type { Token } from '../source/token.js';
import type { Context } from './context.js';
import { takesExactly } from './overloads.js';
import { allowOnly, type Qualifiers } from './qualifiers.js';
import type { Declarator } from './variables.js';

/** The word that a constant stands for in an instruction. */
export function literalOf(c: Context, node: Expression, subject: string): number {
  const { type, location } = node;
  if (node.kind !== 'constant' || type.kind !== 'scalar' || type.bitSize === 64) {
    c.fail(location, `${subject} must be a plain scalar constant of at most 32 bits`);
  }
  return Number(node.value[0]);
}

/** By their numbers, the decorations that linking must see. Each is the same as a layout qualifier. */
// prettier-ignore
const layoutDecorations: Readonly<Partial<Record<string, string>>> = {
  1: 'constant_id', 30: 'location', 31: 'component', 32: 'index', 33: 'binding', 34: 'set', 35: 'offset',
};
const builtInDecoration = 11;

/** Those that the optimiser must see: `Volatile` and `Coherent`. */
const accessDecorations: Readonly<Partial<Record<string, number>>> = { 21: Access.volatile, 23: Access.coherent };
const invariantDecoration = 18;

export function addDecoration(q: Qualifiers, token: Token, decoration: SpirvAnnotation): void {
  const name = layoutDecorations[decoration.name];
  const value = decoration.literals?.at(0);
  q.access |= accessDecorations[decoration.name] ?? 0;
  q.isInvariant ||= decoration.name === invariantDecoration;
  if (name && typeof value === 'number') q.layout.push({ name, token, value, row: layoutNames().get(name) });
  else q.spirv = { ...q.spirv, decorations: [...(q.spirv?.decorations ?? []), decoration] };
}

export function isVerbatimBuiltin({ layout }: Variable): boolean {
  return layout.spirv?.decorations?.some(({ name }) => name === builtInDecoration || name === 'BuiltIn') ?? false;
}

/** Such an input of a geometry shader need not be an array of vertices. */
export function isPassedThrough({ layout }: Variable): boolean {
  return layout.spirv?.decorations?.some(({ name }) => name === 'PassthroughNV') ?? false;
}

/** What the qualifiers of a member add to its field. */
export function verbatimField(c: Context, q: Qualifiers, at: Token): Pick<StructField, 'decorations'> | undefined {
  const decorations = q.spirv?.decorations;
  if (decorations?.some(({ ids }) => ids)) c.error(at, "'spirv_decorate_id' is not allowed on a member");
  return decorations && { decorations };
}

/** Has the shader declare what the verbatim types in `type` need. */
export function useVerbatimTypes(c: Context, type: Type): void {
  containsType(type, (part) => {
    const needs = c.typeNeeds.get(part);
    if (needs) declareVerbatim(c.unit.layout, needs);
    return false;
  });
}

/** Whether its declaration is one that only SPIR-V understands. To the rest of the compiler it is a plain global. */
export function hasVerbatimStorage(q: Qualifiers, type: Type): boolean {
  return (
    q.spirv?.storageClass !== undefined || (q.get('storage')?.text === 'uniform' && isVerbatimType(withoutArrays(type)))
  );
}

const placingDecorations: Readonly<Partial<Record<string, string>>> = {
  location: 'Location',
  set: 'DescriptorSet',
  binding: 'Binding',
};

const memoryDecorations = { NonWritable: Access.readonly, NonReadable: Access.writeonly, Coherent: Access.coherent };

/** Gives such a variable its storage class, and turns its layout qualifiers into decorations. */
export function applyVerbatimStorage(c: Context, q: Qualifiers, variable: Variable): void {
  const { storageClass = 'UniformConstant', decorations = [] } = q.spirv ?? {};
  const places = new Map(storageClass === 'UniformConstant' ? Object.entries({ DescriptorSet: 0, Binding: 0 }) : []);
  for (const { name, token, value = 0 } of q.layout) {
    const decoration = placingDecorations[name];
    if (decoration) places.set(decoration, value);
    else if (!variable.block) c.error(token, `the layout qualifier '${name}' is not allowed on '${variable.name}'`);
  }
  const placing = Array.from(places, ([name, value]) => ({ name, literals: [value] }));
  const accesses = Object.entries(memoryDecorations).flatMap(([name, bit]) => (q.access & bit ? { name } : []));
  variable.storage = 'global';
  variable.layout = {
    spirv: { storageClass, decorations: [...placing, ...(variable.block ? [] : accesses), ...decorations] },
  };
}

/** A prototype with `spirv_instruction`. From here on it is called as a built-in function is. */
export function declareInstruction(
  c: Context,
  { qualifiers: q, name, type: returnType }: Declarator,
  instruction: Omit<SpirvInstruction, 'operands'>,
  declared: readonly Variable[],
): void {
  allowOnly(c, q, ['instruction', 'precision', 'precise'], 'a SPIR-V instruction');
  const parameters = declared.map(({ type, direction, layout: { passing } }): BuiltinParameter => {
    return { type, direction: 'in', demand: passing ?? (direction === 'in' ? undefined : 'reference') };
  });
  const merged = { spirv: instruction.needs };
  for (const { type } of [{ type: returnType }, ...declared])
    declareVerbatim(merged, c.typeNeeds.get(withoutArrays(type)));
  const spirv = { ...instruction, needs: merged.spirv, operands: parameters.map((_, argument) => ({ argument })) };
  const signature = spirvSignature(name.text, returnType, parameters, spirv);
  const others = c.instructions.get(name.text)?.filter((other) => !takesExactly(other, parameters)) ?? [];
  if (c.unit.functions.get(name.text)?.some((other) => takesExactly(other, parameters))) {
    c.error(name, `'${name.text}' is already declared as a function`);
  }
  c.instructions.set(name.text, [...others, signature]);
  c.builtinOverloads.delete(name.text);
}

/** An argument for `spirv_by_reference`. The callee may write to it, if anything may. */
export function checkReference(c: Context, argument: Expression, subject: string): void {
  const root = accessRoot(argument);
  const isMemory =
    root.kind === 'dereference' || (root.kind === 'variable' && root.variable.storage !== 'spec-constant');
  if (!isMemory || (argument.kind === 'swizzle' && argument.components.length > 1)) {
    c.fail(argument.location, `${subject} is passed by reference, so it must be a variable or a part of one`);
  }
  if (root.kind === 'variable') root.variable.written = true;
}

/** Every function is inlined, so nothing of its head is left to decorate. */
export function refuseDecoration(c: Context, q: Qualifiers, subject: string): void {
  const word = q.spirv && q.get('decoration');
  if (word) c.reporter.stop('unsupported', word, `'${word.text}' on ${subject} is not supported`);
}
