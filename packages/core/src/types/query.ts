import { abstractTypes } from './abstract.js';
import { numericType, stridedType } from './construct.js';
import { baseTypes, type AbstractType } from './type.js';
import type { ImageDim, ImageType, NumericType, SpecExpression, Type } from './type.js';

/** Whether it is a scalar, a vector or a matrix. */
export function isNumeric(type: Type): type is NumericType {
  return type.kind === 'scalar' || type.kind === 'vector' || type.kind === 'matrix';
}

/** Whether it is itself a handle that cannot be copied, such as an image, a sampler or a counter. */
export function isOpaque(type: Type): boolean {
  if (type.kind === 'abstract') return abstractTypes[type.name].opaque !== undefined;
  return type.kind === 'image' || type.kind === 'sampler' || type.kind === 'counter';
}

/** Whether it is itself reached through a descriptor of its own, as an image or a sampler is. */
export function isDescriptor(type: Type): boolean {
  if (type.kind === 'abstract') return abstractTypes[type.name].opaque === 'descriptor';
  return type.kind === 'image' || type.kind === 'sampler';
}

/** Whether only SPIR-V knows what it is. */
export function isVerbatimType(type: Type): boolean {
  return type.kind === 'abstract' && type.name === 'spirv-type';
}

export function isAbstract(type: Type): type is AbstractType {
  return type.kind === 'abstract';
}

/** Whether the length of any array in it, or a parameter of an abstract type, depends on a specialization constant. */
export function isSpecSized(type: Type): boolean {
  return containsType(type, isItselfSpecSized);
}

function isItselfSpecSized(type: Type): boolean {
  if (type.kind === 'abstract') return type.parameters.some(({ kind }) => kind !== 'literal');
  return type.kind === 'array' && type.specLength !== undefined;
}

/** The element of an array of any depth; any other type itself. */
export function withoutArrays(type: Type): Type {
  let inner = type;
  while (inner.kind === 'array') inner = inner.element;
  return inner;
}

/** The product of all array lengths: 1 for a type that is no array, 0 if a length is unknown. */
export function flatLength(type: Type): number {
  let length = 1;
  for (let inner = type; inner.kind === 'array'; inner = inner.element) length *= inner.length;
  return length;
}

/** Whether `type`, or anything nested in it, passes `test`. Pointers are not followed. */
export function containsType(type: Type, test: (part: Type) => boolean): boolean {
  if (test(type)) return true;
  if (type.kind === 'array') return containsType(type.element, test);
  return type.kind === 'struct' && type.fields.some((field) => containsType(field.type, test));
}

/** How many fields, elements, columns or components `type` has, or 0 if that is not known. */
export function memberCount(type: Type): number {
  switch (type.kind) {
    case 'struct':
      return type.fields.length;
    case 'array':
      return type.length;
    case 'matrix':
      return type.columns;
    case 'vector':
      return type.rows;
    default:
      return 0;
  }
}

/** The type of a field, element, column or component. Explicit layout carries over. */
export function memberType(type: Type, index = 0): Type {
  switch (type.kind) {
    case 'struct':
      return type.fields[index].type;
    case 'array':
      return type.element;
    case 'matrix': {
      const column = numericType(type.base, type.rows);
      return type.rowMajor ? stridedType(column, type.stride) : column;
    }
    case 'vector':
      return numericType(type.base);
    default:
      if (type.kind === 'abstract' && type.element) return type.element;
      throw new TypeError(`${typeName(type)} has no members`);
  }
}

/** How many scalars a value of `type` holds. A pointer is one, and an opaque type none. */
export function scalarCount(type: Type): number {
  if (isNumeric(type)) return type.rows * type.columns;
  if (type.kind === 'array') return type.length * scalarCount(type.element);
  if (type.kind === 'struct') return type.fields.reduce((sum, field) => sum + scalarCount(field.type), 0);
  return type.kind === 'pointer' ? 1 : 0;
}

/** How many locations, of four 32-bit components each, an input or output of `type` takes. */
export function locationCount(type: Type): number {
  if (isNumeric(type)) return type.columns * (type.bitSize === 64 && type.rows > 2 ? 2 : 1);
  if (type.kind === 'array') return type.length * locationCount(type.element);
  if (type.kind === 'struct') return type.fields.reduce((sum, field) => sum + locationCount(field.type), 0);
  return 1;
}

/** How many bindings a uniform of `type` takes: one for each path through its fields to a descriptor. */
export function bindingCount(type: Type): number {
  const element = withoutArrays(type);
  if (element.kind !== 'struct') return isDescriptor(element) ? 1 : 0;
  return element.fields.reduce((count, field) => count + bindingCount(field.type), 0);
}

/** How many of OpenGL's uniform locations a uniform of `type` takes. An array that has no size yet counts as one. */
export function uniformLocationCount(type: Type): number {
  if (type.kind === 'array') return Math.max(type.length, 1) * uniformLocationCount(type.element);
  return type.kind === 'struct' ? type.fields.reduce((sum, field) => sum + uniformLocationCount(field.type), 0) : 1;
}

/** Structural equality, names of structures and fields included. Explicit layout is ignored. */
export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind === 'array') {
    if (b.kind !== 'array' || a.length !== b.length) return false;
    return sameExpression(a.specLength, b.specLength) && sameType(a.element, b.element);
  }
  if (a.kind === 'abstract') return b.kind === 'abstract' && sameAbstractType(a, b);
  if (a.kind === 'image') return b.kind === 'image' && sameImageType(a, b);
  if (a.kind !== 'struct') return a.kind === b.kind && typeName(a) === typeName(b);
  if (b.kind !== 'struct' || a.name !== b.name || a.fields.length !== b.fields.length) return false;
  return a.fields.every((field, i) => field.name === b.fields[i].name && sameType(field.type, b.fields[i].type));
}

function sameImageType(a: ImageType, b: ImageType): boolean {
  if (a.dim !== b.dim || a.texel !== b.texel || (a.usage !== b.usage && a.dim !== 'subpass')) return false;
  return a.arrayed === b.arrayed && a.multisampled === b.multisampled && a.shadow === b.shadow;
}

function sameAbstractType(a: AbstractType, b: AbstractType): boolean {
  if (a.name !== b.name || a.declaration !== b.declaration || a.parameters.length !== b.parameters.length) return false;
  if (a.element && b.element && !sameType(a.element, b.element)) return false;
  return a.parameters.every((parameter, i) => sameExpression(parameter, b.parameters[i]));
}

/** Compares the expressions and not their values: lengths that are equal by default may differ once specialized. */
export function sameExpression(a: SpecExpression | undefined, b: SpecExpression | undefined): boolean {
  if (a === b) return true;
  if (a?.kind === 'literal' && b?.kind === 'literal') return a.value === b.value;
  if (a?.kind === 'constant' && b?.kind === 'constant') return a.id === b.id;
  if (a?.kind !== 'op' || b?.kind !== 'op' || a.op !== b.op) return false;
  return a.operands.every((operand, i) => sameExpression(operand, b.operands[i]));
}

/** The type as GLSL spells it. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case 'array': {
      let lengths = '';
      for (let inner: Type = type; inner.kind === 'array'; inner = inner.element) lengths += `[${inner.length || ''}]`;
      return typeName(withoutArrays(type)) + lengths;
    }
    case 'image':
      return imageTypeName(type);
    case 'sampler':
      return type.shadow ? 'samplerShadow' : 'sampler';
    case 'counter':
      return 'atomic_uint';
    case 'abstract':
      return abstractTypeName(type);
    case 'void':
      return 'void';
    default:
      return type.name;
  }
}

function abstractTypeName({ name, element, parameters, declaration }: AbstractType): string {
  const parts = [...(element ? [typeName(element)] : []), ...parameters.map(expressionText)];
  if (declaration) parts.unshift(declaration);
  return abstractTypes[name].spelling + (parts.length > 0 ? `<${parts.join(', ')}>` : '');
}

function expressionText(expression: SpecExpression): string {
  if (expression.kind === 'op') return `${expression.op}(${expression.operands.map(expressionText).join(', ')})`;
  if (expression.kind === 'constant') return `constant_id ${expression.id}`;
  return String(expression.bitSize === 1 ? expression.value !== 0 : expression.value);
}

const usageNames = { combined: 'sampler', texture: 'texture', storage: 'image' } as const;

const dims: Readonly<Record<ImageDim, { name: string; coordinates: number }>> = {
  '1d': { name: '1D', coordinates: 1 },
  '2d': { name: '2D', coordinates: 2 },
  '3d': { name: '3D', coordinates: 3 },
  cube: { name: 'Cube', coordinates: 3 },
  rect: { name: '2DRect', coordinates: 2 },
  buffer: { name: 'Buffer', coordinates: 1 },
  subpass: { name: '', coordinates: 2 },
};

/** How many coordinates address an image of this dimensionality, apart from an array layer. */
export function coordinateCount(dim: ImageDim): number {
  return dims[dim].coordinates;
}

function imageTypeName({ usage, dim, arrayed, multisampled, shadow, texel }: ImageType): string {
  const stem = dim === 'subpass' ? 'subpassInput' : usageNames[usage] + dims[dim].name;
  return (
    baseTypes[texel].prefix + stem + (multisampled ? 'MS' : '') + (arrayed ? 'Array' : '') + (shadow ? 'Shadow' : '')
  );
}
