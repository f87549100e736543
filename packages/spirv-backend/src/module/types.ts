/** Types and constants, each declared once. */
import {
  Access,
  baseTypeOf,
  baseTypes,
  CompileError,
  containsType,
  isNumeric,
  memberCount,
  memberType,
  numericType,
  scalarCount,
  withoutArrays,
  type ArrayType,
  type Bits,
  type BitSize,
  type ImageType,
  type NumberClass,
  type NumericType,
  type SpecExpression,
  type StructField,
  type StructType,
  type Type,
} from '@tepui/core';
import { decodeInt, encodeFloat, encodeInt } from '@tepui/nir';
import { enumValue, type Enumerant } from '@tepui/spirv';
import { imageCapabilities, imageDim, imageFormat } from './images.js';
import type { Capability, ModuleBuilder } from './module-builder.js';
import type { Node } from './node.js';

export type StorageClass = Enumerant<'StorageClass'>;

const sizeCapabilities: Readonly<Partial<Record<string, Capability>>> = {
  int8: 'Int8',
  int16: 'Int16',
  int64: 'Int64',
  float16: 'Float16',
  double: 'Float64',
};

export const accessDecorations: readonly [number, Enumerant<'Decoration'>][] = [
  [Access.coherent, 'Coherent'],
  [Access.volatile, 'Volatile'],
  [Access.restrict, 'Restrict'],
  [Access.readonly, 'NonWritable'],
  [Access.writeonly, 'NonReadable'],
];

export function shapeOf(numberClass: NumberClass, bitSize: BitSize, components = 1): NumericType {
  return numericType(baseTypeOf(bitSize === 1 ? 'bool' : numberClass, bitSize), components);
}

/** The fields that take room. A structure of loose uniforms may hold samplers too, which are descriptors. */
export function dataFields({ fields }: StructType): StructField[] {
  return fields.filter(({ type }) => containsType(type, (part) => isNumeric(part) || part.kind === 'pointer'));
}

/** How a scalar, a vector or an address is kept. A buffer holds no booleans. */
export function storedShape(type: Type, inBuffer: boolean): NumericType {
  if (!isNumeric(type)) return numericType(type.kind === 'pointer' ? 'uint64' : 'uint');
  return numericType(inBuffer && type.class === 'bool' ? 'uint' : type.base, type.rows, type.columns);
}

export class Types {
  private readonly numerics = new Map<NumericType, Node>();
  private readonly aggregates = [new Map<Type, Node>(), new Map<Type, Node>()];

  constructor(
    private readonly module: ModuleBuilder,
    /** Declares the length of an array that specialization decides. */
    private readonly specLength: (length: SpecExpression) => Node,
  ) {}

  /** `shape` has no explicit layout. */
  numeric(shape: NumericType): Node {
    let node = this.numerics.get(shape);
    if (!node) {
      this.numerics.set(shape, (node = this.declareNumeric(shape)));
      node.numeric = shape;
    }
    return node;
  }

  /** With its offsets and strides if it is `inBuffer`, and otherwise without. */
  data(type: Type, inBuffer: boolean): Node {
    if (type.kind !== 'array' && type.kind !== 'struct') return this.numeric(storedShape(type, inBuffer));
    const known = this.aggregates[Number(inBuffer)];
    const node =
      known.get(type) ??
      (type.kind === 'struct'
        ? this.struct(type, inBuffer)
        : this.array(this.data(type.element, inBuffer), type, inBuffer ? type.stride : 0));
    known.set(type, node);
    return node;
  }

  array(element: Node, { length, specLength }: Pick<ArrayType, 'length' | 'specLength'>, stride = 0): Node {
    const size = specLength ? [this.specLength(specLength)] : length ? [this.uint(length)] : [];
    const op = size.length > 0 ? 'TypeArray' : 'TypeRuntimeArray';
    return this.module.unique(op, undefined, [element, ...size], String(stride), (node) => {
      if (stride) this.module.decorate(node, 'ArrayStride', stride);
    });
  }

  /** `access` applies to every field of a block. */
  struct(type: StructType, inBuffer: boolean, block?: { readonly access: number }): Node {
    const { module } = this;
    const fields = dataFields(type);
    const members = fields.map((field) => this.data(field.type, inBuffer));
    const decorations = fields.map((field) => (inBuffer ? layoutOf(field, block?.access ?? 0) : []));
    const variant = JSON.stringify([type.name, fields.map(({ name }) => name), decorations, block]);
    return module.unique('TypeStruct', undefined, members, variant, (node) => {
      module.name(node, type.name);
      if (block) module.decorate(node, 'Block');
      fields.forEach(({ name }, i) => {
        module.name(node, name, i);
        for (const [decoration, ...operands] of decorations[i]) module.decorateMember(node, i, decoration, ...operands);
      });
    });
  }

  /** The result type of an instruction that has two. */
  pair(first: Node, second: Node): Node {
    return this.module.unique('TypeStruct', undefined, [first, second]);
  }

  pointer(storage: StorageClass, target: Node): Node {
    return this.module.unique('TypePointer', undefined, [enumValue('StorageClass', storage), target]);
  }

  /** The image alone, even if `type` has a sampler. */
  image(type: ImageType, format: string | undefined): Node {
    const { dim, shadow, arrayed, multisampled, usage, texel } = type;
    for (const capability of imageCapabilities(type, format)) this.module.require(capability);
    return this.module.unique('TypeImage', undefined, [
      this.numeric(shapeOf(baseTypes[texel].class, baseTypes[texel].bitSize === 64 ? 64 : 32)),
      enumValue('Dim', imageDim[dim]),
      ...[shadow, arrayed, multisampled].map(Number),
      usage === 'storage' ? 2 : 1,
      imageFormat(format),
    ]);
  }

  sampledImage(image: Node): Node {
    return this.module.unique('TypeSampledImage', undefined, [image]);
  }

  constant(shape: NumericType, bits: readonly Bits[]): Node {
    const type = this.numeric(shape);
    let node: Node;
    if (shape.rows > 1) {
      const scalars = bits.map((scalar) => this.constant(numericType(shape.base), [scalar]));
      node = this.module.unique('ConstantComposite', type, scalars);
    } else if (shape.class === 'bool') {
      node = this.module.unique(bits[0] ? 'ConstantTrue' : 'ConstantFalse', type, []);
    } else {
      node = this.module.unique('Constant', type, literalWords(bits[0], shape));
    }
    node.bits = bits;
    return node;
  }

  /** `value` in every component. */
  splat(shape: NumericType, value: number): Node {
    const bits = (shape.class === 'float' ? encodeFloat : encodeInt)(value, shape.bitSize);
    return this.constant(shape, Array<Bits>(shape.rows).fill(bits));
  }

  uint(value: number): Node {
    return this.constant(numericType('uint'), [value]);
  }

  int(value: number): Node {
    return this.constant(numericType('int'), [value >>> 0]);
  }

  undefined(shape: NumericType): Node {
    return this.module.unique('Undef', this.numeric(shape), []);
  }

  /** A constant of any type, from its scalars in order. */
  initializer(type: Type, bits: readonly Bits[], start = 0): Node {
    if (type.kind !== 'array' && type.kind !== 'struct' && type.kind !== 'matrix') {
      return this.constant(storedShape(type, false), bits.slice(start, start + scalarCount(type)));
    }
    if (type.kind === 'array' && type.specLength) {
      throw CompileError.of('unsupported', 'an initializer for an array of specializable size is not supported');
    }
    let next = start;
    const members = Array.from({ length: memberCount(type) }, (_, i) => {
      const member = memberType(type, i);
      next += scalarCount(member);
      return this.initializer(member, bits, next - scalarCount(member));
    });
    return this.module.unique('ConstantComposite', this.data(type, false), members);
  }

  private declareNumeric({ kind, base, rows, columns, bitSize, class: numberClass }: NumericType): Node {
    const { module } = this;
    if (kind === 'matrix')
      return module.global('TypeMatrix', undefined, [this.numeric(numericType(base, rows)), columns]);
    if (kind === 'vector') return module.global('TypeVector', undefined, [this.numeric(numericType(base)), rows]);
    module.require(sizeCapabilities[base.replace('uint', 'int')]);
    if (numberClass === 'bool') return module.global('TypeBool', undefined);
    if (numberClass === 'float') return module.global('TypeFloat', undefined, [bitSize]);
    return module.global('TypeInt', undefined, [bitSize, Number(numberClass === 'int')]);
  }
}

/** A narrow signed literal is sign-extended. */
export function literalWords(bits: Bits, { class: numberClass, bitSize }: NumericType): number[] {
  if (typeof bits === 'bigint') return [Number(bits & 0xffffffffn), Number(bits >> 32n)];
  return [numberClass === 'int' ? Number(decodeInt(bits, bitSize)) >>> 0 : bits];
}

export type Decoration = [name: Enumerant<'Decoration'>, ...operands: number[]];

function layoutOf({ type, offset = 0, access = 0 }: StructField, blockAccess: number): Decoration[] {
  const decorations: Decoration[] = [['Offset', offset]];
  const element = withoutArrays(type);
  if (element.kind === 'matrix')
    decorations.push([element.rowMajor ? 'RowMajor' : 'ColMajor'], ['MatrixStride', element.stride]);
  for (const [bit, name] of accessDecorations) if ((access | blockAccess) & bit) decorations.push([name]);
  return decorations;
}
