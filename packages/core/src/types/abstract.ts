/**
 * Abstract types are those whose representation only the device knows. Their values live in variables, as those of
 * structures do, and intrinsics work on derefs of them. One row here says what each is made of.
 */
import type { AbstractType, SpecExpression, Type } from './type.js';

/** A row of `abstractTypes`. */
export interface AbstractTypeInfo {
  /** As GLSL spells it, before any `<`. */
  readonly spelling: string;
  /** The facility that a target must have. */
  readonly needs: string;
  /** Whether it holds scalars, which an index selects. Their type comes before the parameters. */
  readonly hasElement?: boolean;
  /** Its values cannot be copied, and are passed by reference. A `descriptor` is bound as an image is. */
  readonly opaque?: 'descriptor' | 'object';
  /** What its parameters mean. */
  readonly parameters: readonly string[];
  /** What any further ones mean, if it takes them. */
  readonly rest?: string;
}

/** The name of an abstract type. */
export type AbstractName =
  | 'acceleration-structure'
  | 'ray-query'
  | 'cooperative-matrix'
  | 'cooperative-matrix-nv'
  | 'tensor-layout'
  | 'tensor-view'
  | 'spirv-type';

export const abstractTypes: Readonly<Record<AbstractName, AbstractTypeInfo>> = {
  'acceleration-structure': {
    spelling: 'accelerationStructureEXT',
    needs: 'acceleration structures',
    opaque: 'descriptor',
    parameters: [],
  },
  'ray-query': { spelling: 'rayQueryEXT', needs: 'ray queries', opaque: 'object', parameters: [] },
  'spirv-type': { spelling: 'spirv_type', needs: 'SPIR-V pass-through', parameters: [], rest: 'operand' },
  'cooperative-matrix': {
    spelling: 'coopmat',
    needs: 'cooperative matrices',
    hasElement: true,
    parameters: ['scope', 'rows', 'columns', 'use'],
  },
  'cooperative-matrix-nv': {
    spelling: 'coopmatNV',
    needs: 'cooperative matrices',
    hasElement: true,
    parameters: ['scope', 'rows', 'columns'],
  },
  'tensor-layout': {
    spelling: 'tensorLayoutNV',
    needs: 'cooperative matrices',
    parameters: ['dimensions', 'clampMode'],
  },
  'tensor-view': {
    spelling: 'tensorViewNV',
    needs: 'cooperative matrices',
    parameters: ['dimensions', 'hasDimensions'],
    rest: 'permutation',
  },
};

export function abstractType(
  name: AbstractName,
  parameters: readonly SpecExpression[] = [],
  element?: Type,
): AbstractType {
  return { kind: 'abstract', name, element, parameters };
}

/** What is wrong with the number of a type's parameters, or with its element, if anything is. */
export function abstractTypeFault({ name, element, parameters }: AbstractType): string | undefined {
  const { spelling, hasElement, parameters: names, rest } = abstractTypes[name];
  const hasAll = rest ? parameters.length >= names.length : parameters.length === names.length;
  if (hasAll && (hasElement ? element?.kind === 'scalar' && element.class !== 'bool' : !element)) return undefined;
  const wanted = [...(hasElement ? ['a type of number'] : []), ...names, ...(rest ? [rest] : [])];
  return `'${spelling}' takes ${wanted.join(', ') || 'no parameters'}`;
}
