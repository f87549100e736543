/** Type declarations. */
import { arrayType, isNumeric, numericType, structType, type AbstractName, type SmallFloat } from '@tepui/core';
import type { BitSize, ImageDim, ImageType, NumberClass, StructField, Type } from '@tepui/core';
import {
  abstractType,
  abstractTypeFault,
  abstractTypes,
  baseTypeOf,
  isDescriptor,
  isSmallFloat,
  stridedType,
  voidType,
} from '@tepui/core/unstable';
import { cooperative, smallFloatFormats } from '@tepui/nir/unstable';
import type { Enumerant, Instruction } from '@tepui/spirv';
import { abstractDeclarations, smallFloatEncodings } from '@tepui/spirv/unstable';
import { accessOf, type Decorations } from './annotations.js';
import type { Declarations } from './declarations.js';
import { defaultExtent } from './spec-expressions.js';
import { decorationsOf, verbatimType } from './verbatim.js';

export type StorageClass = Enumerant<'StorageClass'>;

export interface SpirvType {
  readonly id: number;
  /** As it is in a variable. A function, and a pointer that cannot be a value, are void here. */
  readonly plain: Type;
  /** As it is in a buffer. */
  readonly laidOut: Type;
  /** A structure's members; the one element of an array, matrix or vector; a function's result and parameters. */
  readonly members: readonly SpirvType[];
  readonly pointer?: { readonly storage: StorageClass; readonly target: number };
  /** An image's format, as GLSL spells it. */
  readonly format?: string;
  readonly depth: number;
  /** How many types it is made of, counting each use. */
  readonly parts: number;
  /** How many scalars, pointers and handles a value holds. */
  readonly scalars: number;
  readonly hasOpaque: boolean;
  readonly hasSpecLength: boolean;
}

const deepestType = 255;
const mostTypeParts = 1 << 16;

/** The type that the current instruction declares, if it is a type declaration that we know. */
export function declareType(module: Declarations, instruction: Instruction): SpirvType | undefined {
  const { source } = module;
  const { op, id, operands } = instruction;
  const make = (plain: Type, members: readonly SpirvType[] = [], laidOut = plain): SpirvType =>
    describe(module, id, plain, laidOut, members);
  switch (op) {
    case 'TypeVoid':
      return make(voidType);
    case 'TypeFunction':
      return make(
        voidType,
        operands.map((member) => module.type(member)),
      );
    case 'TypeBool':
      return make(numericType('bool'));
    case 'TypeInt':
      return make(scalar(module, operands[1] ? 'int' : 'uint', [8, 16, 32, 64]));
    case 'TypeFloat':
      return make(operands.length > 1 ? smallFloat(module) : scalar(module, 'float', [16, 32, 64]));
    case 'TypeVector':
    case 'TypeMatrix': {
      const member = module.type(operands[0]);
      const [part, count] = [member.plain, operands[1]];
      source.check(count >= 2 && count <= 4, 'the count must be 2, 3 or 4');
      if (op === 'TypeVector' && part.kind === 'scalar') return make(numericType(part.base, count), [member]);
      if (op === 'TypeMatrix' && part.kind === 'vector' && part.class === 'float') {
        return make(numericType(part.base, part.rows, count), [member]);
      }
      return source.invalid('a vector is made of scalars, and a matrix of floating-point vectors');
    }
    case 'TypeArray':
    case 'TypeRuntimeArray': {
      const element = module.storableType(operands[0]);
      const size = op === 'TypeArray' ? module.constants.scalar(operands[1]) : undefined;
      const length = size ? defaultExtent(source, size, 'an array', 'elements') : 0;
      const specLength = size?.kind === 'literal' ? undefined : size;
      const stride = module.annotations.of(id).get('ArrayStride');
      const laidOut = arrayType(element.laidOut, length, stride, specLength);
      return make(arrayType(element.plain, length, 0, specLength), [element], laidOut);
    }
    case 'TypeStruct': {
      const members = operands.map((member) => module.storableType(member));
      const name = module.annotations.name(id) ?? 'unnamed';
      const fields = members.map(({ plain }, i): StructField => {
        const decorations = module.verbatim && decorationsOf(module, id, i);
        return {
          name: module.annotations.name(id, i) ?? `m${i}`,
          type: plain,
          ...(module.annotations.of(id, i).has('RelaxedPrecision') && { mediump: true }),
          ...(decorations && { decorations }),
        };
      });
      const placed = fields.map((field, i) => layOutField(field, members[i].laidOut, module.annotations.of(id, i)));
      return make(structType(name, fields), members, structType(name, placed));
    }
    case 'TypePointer':
      return pointerType(module, id, source.enumerant('StorageClass', 0), module.type(operands[1]).id);
    case 'TypeSampler':
      return make({ kind: 'sampler', shadow: false });
    case 'TypeImage':
      if (module.verbatim && !dims[source.enumerant('Dim', 1)]) return make(verbatimType(module, instruction));
      return { ...make(imageType(module)), format: glslFormat(source.enumerant('ImageFormat', 6)) };
    case 'TypeSampledImage': {
      const { plain } = module.type(operands[0]);
      if (plain.kind !== 'image' || plain.usage !== 'texture') return source.invalid('this image cannot be sampled');
      return make({ ...plain, usage: 'combined' });
    }
    default: {
      const name = abstractNames.get(op);
      if (name) return declareAbstract(module, id, name, operands);
      return module.verbatim && op.startsWith('Type') ? make(verbatimType(module, instruction)) : undefined;
    }
  }
}

const abstractNames = new Map(Object.entries(abstractDeclarations).map(([name, { op }]) => [op, name as AbstractName]));

function declareAbstract(module: Declarations, id: number, name: AbstractName, operands: readonly number[]): SpirvType {
  const members = abstractTypes[name].hasElement ? [module.type(operands[0])] : [];
  const parameters = operands.slice(members.length).map((operand) => module.constants.scalar(operand));
  const type = abstractType(name, parameters, members.at(0)?.plain);
  const fault = abstractTypeFault(type) ?? (cooperative.isTensor(type) ? cooperative.tensorFault(type) : undefined);
  return fault ? module.source.invalid(fault) : describe(module, id, type, type, members);
}

export function pointerType(module: Declarations, id: number, storage: StorageClass, target: number): SpirvType {
  if (module.hasVariablePointers && (storage === 'StorageBuffer' || storage === 'Workgroup')) {
    const word = describe(module, id, numericType('uint'), voidType, []);
    return { ...describe(module, id, numericType('uint', 4), voidType, [word]), pointer: { storage, target } };
  }
  const name = module.annotations.name(target) ?? `pointer${id}`;
  const address: Type = { kind: 'pointer', name, target: () => module.type(target).laidOut };
  const plain = storage === 'PhysicalStorageBuffer' ? address : voidType;
  return { ...describe(module, id, plain, plain, []), pointer: { storage, target } };
}

/** Whether its values are the words of `variable-pointers/encoding.ts`. */
export function isVariablePointer({ pointer, plain }: SpirvType): boolean {
  return pointer !== undefined && plain.kind === 'vector';
}

function describe(module: Declarations, id: number, plain: Type, laidOut: Type, members: readonly SpirvType[]) {
  const sum = (measure: 'parts' | 'scalars'): number => members.reduce((total, member) => total + member[measure], 0);
  const depth = 1 + members.reduce((deepest, member) => Math.max(deepest, member.depth), 0);
  const parts = 1 + sum('parts');
  module.source.limit(depth, deepestType, 'the nesting of a type');
  module.source.limit(parts, mostTypeParts, 'the number of parts of a type');
  let scalars = isNumeric(plain) ? plain.rows * plain.columns : sum('scalars') || 1;
  if (plain.kind === 'array') scalars *= plain.length;
  const hasOpaque = isDescriptor(plain) || members.some((member) => member.hasOpaque);
  const hasSpecLength =
    (plain.kind === 'array' && plain.specLength !== undefined) || members.some((member) => member.hasSpecLength);
  return { id, plain, laidOut, members, depth, parts, scalars, hasOpaque, hasSpecLength } satisfies SpirvType;
}

function scalar({ source }: Declarations, numberClass: NumberClass, sizes: readonly BitSize[]): Type {
  const bitSize = sizes.find((size) => size === source.word(0)) ?? source.invalid('there is no type of this width');
  return numericType(baseTypeOf(numberClass, bitSize));
}

function smallFloat(module: Declarations): Type {
  const encoding = module.source.enumerant('FPEncoding', 1);
  const types = Object.keys(smallFloatEncodings) as SmallFloat[];
  const type =
    types.find((name) => smallFloatEncodings[name] === encoding) ??
    module.source.unsupported(`the encoding ${encoding}`);
  return scalar(module, type, [smallFloatFormats[type].bitSize]);
}

function layOutField(field: StructField, type: Type, decorations: Decorations): StructField {
  const stride = decorations.get('MatrixStride');
  const withStride = (inner: Type): Type => {
    if (inner.kind === 'array') return { ...inner, element: withStride(inner.element) };
    return inner.kind === 'matrix' && stride ? stridedType(inner, stride, decorations.has('RowMajor')) : inner;
  };
  const access = accessOf(decorations);
  return { ...field, type: withStride(type), offset: decorations.get('Offset'), ...(access !== 0 && { access }) };
}

const dims: Readonly<Partial<Record<Enumerant<'Dim'>, ImageDim>>> = {
  '1D': '1d',
  '2D': '2d',
  '3D': '3d',
  Cube: 'cube',
  Rect: 'rect',
  Buffer: 'buffer',
  SubpassData: 'subpass',
};

function imageType(module: Declarations): ImageType {
  const { source } = module;
  const [sampledType, , depth, arrayed, multisampled, sampled] = source.operands;
  const texel = module.type(sampledType).plain;
  if (texel.kind !== 'scalar' || texel.class === 'bool' || isSmallFloat(texel.class))
    return source.invalid('the sampled type must be a number');
  source.check(sampled === 1 || sampled === 2, 'an image must be declared as either sampled or storage');
  const dim = dims[source.enumerant('Dim', 1)] ?? source.unsupported('this dimensionality');
  source.check(!arrayed || ['1d', '2d', 'cube'].includes(dim), 'an image of this dimensionality has no layers');
  return {
    kind: 'image',
    usage: sampled === 1 ? 'texture' : 'storage',
    dim,
    arrayed: arrayed !== 0,
    multisampled: multisampled !== 0,
    shadow: sampled === 1 && depth === 1,
    texel: texel.base,
  };
}

function glslFormat(format: Enumerant<'ImageFormat'>): string | undefined {
  return format === 'Unknown' ? undefined : format.replace(/(?<=.)(Snorm|[GBA]\d)/g, '_$1').toLowerCase();
}

/** Whether it is itself an array whose length specialization decides. */
export function isSpecArray({ plain }: SpirvType): boolean {
  return plain.kind === 'array' && plain.specLength !== undefined;
}

/** Whether it has an unknown number of members, so that a value of it is always a snapshot. */
export function isUncounted(type: SpirvType): boolean {
  return isSpecArray(type) || type.plain.kind === 'abstract';
}

/** The type of a field, element, column or component. */
export function memberOf(type: SpirvType, index: number): SpirvType {
  return type.members[type.plain.kind === 'struct' ? index : 0];
}

/** Whether every offset and stride that an access needs is there. */
export function hasLayout(type: Type): boolean {
  if (type.kind === 'struct') return type.fields.every((field) => field.offset !== undefined && hasLayout(field.type));
  if (type.kind === 'array') return type.stride > 0 && hasLayout(type.element);
  return type.kind === 'matrix' ? type.stride > 0 : isNumeric(type) || type.kind === 'pointer';
}
