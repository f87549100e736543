/** Types and constants, each declared once. */
import {
  Access,
  CompileError,
  isNumeric,
  memberCount,
  memberType,
  numericType,
  scalarCount,
  withoutArrays,
  type AbstractType,
} from '@tepui/core';
import type {
  ArrayType,
  Bits,
  BitSize,
  ImageType,
  NumberClass,
  NumericType,
  SpecExpression,
  StructField,
  StructType,
  Type,
} from '@tepui/core';
import { baseTypeOf, baseTypes, containsType, isSmallFloat } from '@tepui/core/unstable';
import { decodeInt } from '@tepui/nir';
import { encodeScalar } from '@tepui/nir/unstable';
import { enumValue, type Enumerant } from '@tepui/spirv';
import { abstractDeclarations, smallFloatEncodings } from '@tepui/spirv/unstable';
import { imageCapabilities, imageDim, imageFormat } from './images.js';
import type { ModuleBuilder } from './module-builder.js';
import type { Node } from './node.js';

export type StorageClass = Enumerant<'StorageClass'>;

const accessDecorations: readonly [number, Enumerant<'Decoration'>][] = [
  [Access.coherent | Access.volatile, 'Coherent'],
  [Access.volatile, 'Volatile'],
  [Access.restrict, 'Restrict'],
  [Access.readonly, 'NonWritable'],
  [Access.writeonly, 'NonReadable'],
];

/** What a declaration with these `Access` bits is decorated with. In the Vulkan model only accesses are coherent. */
export function decorationsOf(module: ModuleBuilder, access: number): Enumerant<'Decoration'>[] {
  const declared = module.hasVulkanModel ? access & ~(Access.coherent | Access.volatile) : access;
  return accessDecorations.filter(([bit]) => declared & bit).map(([, name]) => name);
}

export function shapeOf(numberClass: NumberClass, bitSize: BitSize, components = 1): NumericType {
  return numericType(baseTypeOf(bitSize === 1 ? 'bool' : numberClass, bitSize), components);
}

/** The fields that take room. A structure of loose uniforms may hold samplers too, which are descriptors. */
export function dataFields({ fields }: StructType): StructField[] {
  return fields.filter(takesRoom);
}

/** Which of a structure's `dataFields` its field `index` is. */
export function dataFieldIndex({ fields }: StructType, index: number): number {
  let position = 0;
  for (let i = 0; i < index; i++) if (takesRoom(fields[i])) position++;
  return position;
}

const isData = (type: Type): boolean => isNumeric(type) || type.kind === 'pointer' || type.kind === 'abstract';
const takesRoom = ({ type }: StructField): boolean => isData(type) || containsType(type, isData);

/** How a scalar, a vector or an address is kept. A buffer holds no booleans. */
export function storedShape(type: Type, inBuffer: boolean): NumericType {
  if (!isNumeric(type)) return numericType(type.kind === 'pointer' ? 'uint64' : 'uint');
  if (inBuffer && type.class === 'bool') return numericType('uint', type.rows);
  return type.stride === 0 ? type : numericType(type.base, type.rows, type.columns);
}

export class Types {
  private readonly numerics = new Map<NumericType, Node>();
  /** The small constants, of which access chains are made. */
  private readonly indices = new Array<Node | undefined>(16);
  private readonly aggregates = [new Map<Type, Node>(), new Map<Type, Node>()];

  constructor(
    private readonly module: ModuleBuilder,
    /** Declares a length or a parameter that specialization may decide. */
    private readonly specExpression: (expression: SpecExpression) => Node,
    /** Whether a storage buffer is a `BufferBlock` of the class `Uniform`, as before version 1.3. */
    private readonly bufferBlocks: boolean,
    private readonly verbatim: {
      type(type: AbstractType): Node;
      decorateMember(struct: Node, field: StructField, index: number): void;
    },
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
    if (type.kind === 'abstract') return this.abstract(type);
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
    const size = specLength ? [this.specExpression(specLength)] : length ? [this.uint(length)] : [];
    const op = size.length > 0 ? 'TypeArray' : 'TypeRuntimeArray';
    return this.module.unique(op, undefined, [element, ...size], String(stride), (node) => {
      if (stride) this.module.decorate(node, 'ArrayStride', stride);
    });
  }

  /** `access` applies to every field of a block. */
  struct(
    type: StructType,
    inBuffer: boolean,
    block?: { readonly access: number; readonly storage: StorageClass },
  ): Node {
    const { module } = this;
    const kind = this.bufferBlocks && block?.storage === 'StorageBuffer' ? 'BufferBlock' : 'Block';
    const fields = dataFields(type);
    const members = fields.map((field) => this.data(field.type, inBuffer));
    const blockAccess = block?.access ?? 0;
    let variant = `${kind} ${block?.access} ${type.name.length} ${type.name}`;
    for (const field of fields) {
      variant += ` ${field.name.length} ${field.name}${inBuffer ? layoutKey(field) : ''}`;
      if (field.mediump ?? field.decorations) variant += JSON.stringify([field.mediump, field.decorations]);
    }
    return module.unique('TypeStruct', undefined, members, variant, (node) => {
      module.name(node, type.name);
      if (block) module.decorate(node, kind);
      fields.forEach((field, i) => {
        module.name(node, field.name, i);
        if (inBuffer) decorateLayout(module, node, i, field, blockAccess);
        if (field.mediump) module.decorateMember(node, i, 'RelaxedPrecision');
        if (field.decorations) this.verbatim.decorateMember(node, field, i);
      });
    });
  }

  abstract(type: AbstractType): Node {
    const { name, element, parameters } = type;
    if (name === 'spirv-type') return this.verbatim.type(type);
    const { op, capability } = abstractDeclarations[name];
    this.module.require(capability);
    if (element?.kind === 'scalar' && isSmallFloat(element.class)) {
      this.module.require(element.bitSize === 8 ? 'Float8CooperativeMatrixEXT' : 'BFloat16CooperativeMatrixKHR');
    }
    const operands = parameters.map(this.specExpression);
    return this.module.unique(op, undefined, element ? [this.data(element, false), ...operands] : operands);
  }

  /** The result type of an instruction that has two. */
  pair(first: Node, second: Node): Node {
    return this.module.unique('TypeStruct', undefined, [first, second]);
  }

  /** The operand that stands for `storage` in this version. */
  storageClass(storage: StorageClass): number {
    if (storage === 'StorageBuffer') {
      if (this.bufferBlocks) return enumValue('StorageClass', 'Uniform');
      this.module.requireExtension('SPV_KHR_storage_buffer_storage_class');
    }
    return enumValue('StorageClass', storage);
  }

  pointer(storage: StorageClass, target: Node): Node {
    if (target.pointer?.variant === storage) return target.pointer;
    const operands = [this.storageClass(storage), target];
    return (target.pointer = this.module.unique('TypePointer', undefined, operands, storage));
  }

  /** The image alone, even if `type` has a sampler. */
  image(type: ImageType, format: string | undefined): Node {
    const { dim, shadow, arrayed, multisampled, usage, texel } = type;
    for (const capability of imageCapabilities(type, format)) this.module.require(capability);
    return this.module.unique('TypeImage', undefined, [
      this.numeric(shapeOf(baseTypes[texel].class, baseTypes[texel].bitSize === 64 ? 64 : 32)),
      enumValue('Dim', imageDim[dim]),
      Number(shadow),
      Number(arrayed),
      Number(multisampled),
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
    const bits = encodeScalar(value, shape.class, shape.bitSize);
    return this.constant(shape, Array<Bits>(shape.rows).fill(bits));
  }

  uint(value: number): Node {
    return this.constant(numericType('uint'), [value]);
  }

  int(value: number): Node {
    const declare = (): Node => this.constant(numericType('int'), [value >>> 0]);
    return value >= 0 && value < this.indices.length ? (this.indices[value] ??= declare()) : declare();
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
      const isNull = bits.slice(start, start + scalarCount(type)).every((scalar) => !scalar);
      if (isNull) return this.module.unique('ConstantNull', this.data(type, false), []);
      throw CompileError.of('unsupported', 'an array of specializable size can only start as zeros');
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
    if (numberClass === 'bool') return module.global('TypeBool', undefined);
    if (numberClass === 'float') return module.global('TypeFloat', undefined, [bitSize]);
    if (isSmallFloat(numberClass))
      return module.global('TypeFloat', undefined, [
        bitSize,
        enumValue('FPEncoding', smallFloatEncodings[numberClass]),
      ]);
    return module.global('TypeInt', undefined, [bitSize, Number(numberClass === 'int')]);
  }
}

/** A narrow signed literal is sign-extended. */
export function literalWords(bits: Bits, { class: numberClass, bitSize }: NumericType): number[] {
  if (typeof bits === 'bigint') return [Number(bits & 0xffffffffn), Number(bits >> 32n)];
  return [numberClass === 'int' && bitSize < 32 ? Number(decodeInt(bits, bitSize)) >>> 0 : bits];
}

/** All that `decorateLayout` goes by. */
function layoutKey({ type, offset = 0, access = 0 }: StructField): string {
  const element = withoutArrays(type);
  return element.kind === 'matrix'
    ? ` ${offset} ${access} ${element.stride} ${element.rowMajor}`
    : ` ${offset} ${access}`;
}

function decorateLayout(
  module: ModuleBuilder,
  struct: Node,
  index: number,
  field: StructField,
  blockAccess: number,
): void {
  module.decorateMember(struct, index, 'Offset', field.offset ?? 0);
  const element = withoutArrays(field.type);
  if (element.kind === 'matrix') {
    module.decorateMember(struct, index, element.rowMajor ? 'RowMajor' : 'ColMajor');
    module.decorateMember(struct, index, 'MatrixStride', element.stride);
  }
  const access = (field.access ?? 0) | blockAccess;
  if (access === 0) return;
  for (const name of decorationsOf(module, access)) module.decorateMember(struct, index, name);
}
