/** Makes built-in variables, constants and structures from their rows, when a shader first names them. */
import { arrayType, numericType, structType, type SourceLocation, type Type } from '@tepui/core';
import { Variable, type Storage } from '../ir/index.js';
import { gate, type Gate } from '../language/gate.js';
import { keywords } from '../language/keywords.js';
import type { Language } from '../language/language.js';
import { builtinConstants, type BuiltinLimits } from './constants.js';
import { cooperativeConstants } from './cooperative.js';
import { ordering } from './ordering.js';
import { rayConstantRows, rayVariableRows } from './ray-rows.js';
import { perVertexRows, shadingRateFlags, structRows, variableRows, type VariableRow } from './variable-rows.js';
import { tensorOperands, vendorVariableRows } from './vendor-variables.js';

export interface BuiltinVariable {
  readonly name: string;
  readonly gate: Gate;
  readonly inPerVertex: boolean;
  make(limits: BuiltinLimits, location: SourceLocation): Variable;
}

export function builtinStruct(name: string): { type: Type; gate: Gate } | undefined {
  const row = structRows[name];
  if (!row) return undefined;
  const fields = row[0].split('; ').flatMap((group) => {
    const [type, ...names] = group.split(' ');
    return names.map((field) => ({ name: field, type: typeNamed(type) }));
  });
  return { type: structType(name, fields), gate: gate(row[1]) };
}

function typeNamed(name: string): Type {
  const type = keywords().get(name)?.type ?? builtinStruct(name)?.type;
  if (!type) throw new RangeError(`there is no type ${name}`);
  return type;
}

export function fromRows(rows: readonly VariableRow[], inPerVertex: boolean): BuiltinVariable[] {
  return rows.flatMap(([names, declaration, where]) => {
    const shared = gate(where);
    const words = declaration.split(' ');
    const [element, ...sizes] = words[words.length - 1].split(/\[(\w*)\]/);
    const size = sizes.at(0);
    return names
      .split(' ')
      .map((stem) => `gl_${stem}`)
      .map((name) => ({
        name,
        gate: shared,
        inPerVertex,
        make(limits, location) {
          let type = typeNamed(element);
          if (size !== undefined) type = arrayType(type, /^\d*$/.test(size) ? Number(size) : limits.get(`gl_${size}`));
          const variable = new Variable(name, type, words[words.length - 2] as Storage, location);
          variable.builtin = true;
          variable.patch = words[0] === 'patch';
          variable.perPrimitive = words[0] === 'perprimitive';
          if (words[0] === 'flat') variable.interpolation = 'flat';
          return variable;
        },
      }));
  });
}

function constant(
  name: string,
  where: Gate,
  valueOf: (limits: BuiltinLimits) => readonly number[],
  base: 'int' | 'uint' = 'int',
): BuiltinVariable {
  return {
    name,
    gate: where,
    inPerVertex: false,
    make(limits, location) {
      const value = valueOf(limits);
      const variable = new Variable(name, numericType(base, value.length), 'const', location);
      variable.builtin = true;
      variable.value = value.map((component) => component >>> 0);
      return variable;
    },
  };
}

interface Catalogue {
  readonly byName: ReadonlyMap<string, readonly BuiltinVariable[]>;
  readonly perVertex: readonly BuiltinVariable[];
}

function buildCatalogue(): Catalogue {
  const perVertex = fromRows([...perVertexRows, ...vendorVariableRows(true)], true);
  const ownOutputs = gate('vert tese geom').stages;
  const scoped = gate('KHR_memory_scope_semantics');
  const shadingRate = gate('EXT_fragment_shading_rate');
  const all = [
    ...perVertex.flatMap((row) => {
      const stages = ownOutputs.filter((stage) => row.gate.stages.length === 0 || row.gate.stages.includes(stage));
      return { ...row, gate: { ...row.gate, stages } };
    }),
    ...fromRows(variableRows, false),
    ...fromRows(rayVariableRows(), false),
    ...rayConstantRows().flatMap(([base, where, values]) => {
      const shared = gate(where);
      return Object.entries(values).map(([name, value]) => constant(`gl_${name}`, shared, () => [value], base));
    }),
    ...fromRows(vendorVariableRows(false), false),
    ...Object.entries(tensorOperands).map(([name, value]) =>
      constant(name, gate('ARM_tensors'), () => [value], 'uint'),
    ),
    ...Array.from(builtinConstants(), ([name, row]) =>
      constant(name, row.gate, (limits) => limits.vector(name as `gl_${string}`)),
    ),
    ...Object.entries(ordering).map(([name, value]) => constant(`gl_${name}`, scoped, () => [value])),
    ...cooperativeConstants.flatMap(([where, values]) =>
      Object.entries(values).map(([name, value]) => constant(`gl_${name}`, gate(where), () => [value])),
    ),
    ...Object.entries(shadingRateFlags).map(([name, value = 0]) => constant(name, shadingRate, () => [value])),
  ];
  const byName = new Map<string, BuiltinVariable[]>();
  for (const row of all) byName.set(row.name, byName.get(row.name)?.concat(row) ?? [row]);
  return { byName, perVertex };
}

let catalogue: Catalogue | undefined;

/** The built-in variables and constants by name. One name may stand for different things in different stages. */
export function builtinVariables(): Catalogue['byName'] {
  return (catalogue ??= buildCatalogue()).byName;
}

/** The members that `gl_PerVertex` has until it is declared anew. */
export function perVertexMembers(language: Language): BuiltinVariable[] {
  return (catalogue ??= buildCatalogue()).perVertex.filter((member) => language.allows(member.gate));
}
