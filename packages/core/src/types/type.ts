/**
 * Shader types. They are immutable, and compared with `sameType`: one with an explicit memory layout is a different
 * object from the same type without it.
 */
import type { AbstractName } from './abstract.js';
import type { SpirvAnnotation } from './verbatim.js';

/** How many bits a scalar has. A boolean has 1. */
export type BitSize = 1 | 8 | 16 | 32 | 64;

/** The bits of one scalar, zero-extended: a `bigint` at 64 bits and a `number` below. */
export type Bits = number | bigint;

/** The floats that can be stored and converted, but have no arithmetic. Each has one size. */
export type SmallFloat = 'bfloat16' | 'e5m2' | 'e4m3';

/** How a value's bits are read, whatever their number. */
export type NumberClass = 'bool' | 'int' | 'uint' | 'float' | SmallFloat;

export function isSmallFloat(numberClass: NumberClass): numberClass is SmallFloat {
  return numberClass === 'bfloat16' || numberClass === 'e5m2' || numberClass === 'e4m3';
}

/** A row of `baseTypes`. */
interface BaseTypeInfo {
  readonly class: NumberClass;
  readonly bitSize: BitSize;
  /** How GLSL spells the scalar, and what it puts before `vec` and `mat`. */
  readonly spelling: string;
  readonly prefix: string;
}

/** The name of a scalar type. */
// prettier-ignore
export type BaseType =
  | 'bool' | 'int8' | 'uint8' | 'int16' | 'uint16' | 'int' | 'uint' | 'int64' | 'uint64'
  | 'float16' | 'float' | 'double' | 'bfloat16' | 'floate5m2' | 'floate4m3';

/** The class and the bit size of each scalar type. */
export const baseTypes: Readonly<Record<BaseType, BaseTypeInfo>> = {
  bool: { class: 'bool', bitSize: 1, spelling: 'bool', prefix: 'b' },
  int8: { class: 'int', bitSize: 8, spelling: 'int8_t', prefix: 'i8' },
  uint8: { class: 'uint', bitSize: 8, spelling: 'uint8_t', prefix: 'u8' },
  int16: { class: 'int', bitSize: 16, spelling: 'int16_t', prefix: 'i16' },
  uint16: { class: 'uint', bitSize: 16, spelling: 'uint16_t', prefix: 'u16' },
  int: { class: 'int', bitSize: 32, spelling: 'int', prefix: 'i' },
  uint: { class: 'uint', bitSize: 32, spelling: 'uint', prefix: 'u' },
  int64: { class: 'int', bitSize: 64, spelling: 'int64_t', prefix: 'i64' },
  uint64: { class: 'uint', bitSize: 64, spelling: 'uint64_t', prefix: 'u64' },
  float16: { class: 'float', bitSize: 16, spelling: 'float16_t', prefix: 'f16' },
  float: { class: 'float', bitSize: 32, spelling: 'float', prefix: '' },
  double: { class: 'float', bitSize: 64, spelling: 'double', prefix: 'd' },
  bfloat16: { class: 'bfloat16', bitSize: 16, spelling: 'bfloat16_t', prefix: 'bf16' },
  floate5m2: { class: 'e5m2', bitSize: 8, spelling: 'floate5m2_t', prefix: 'fe5m2' },
  floate4m3: { class: 'e4m3', bitSize: 8, spelling: 'floate4m3_t', prefix: 'fe4m3' },
};

/** A scalar, a vector or a matrix. */
export interface NumericType {
  readonly kind: 'scalar' | 'vector' | 'matrix';
  readonly name: string;
  readonly base: BaseType;
  readonly class: NumberClass;
  readonly bitSize: BitSize;
  /** The components of a vector, or of one column. */
  readonly rows: number;
  readonly columns: number;
  /**
   * Explicit layout, or 0. For a matrix, the bytes between columns (between rows if `rowMajor`). For a vector, which
   * is then a column of a row-major matrix, the bytes between components.
   */
  readonly stride: number;
  readonly rowMajor: boolean;
}

/** An integer or boolean expression over specialization constants. `op` is the name of a NIR ALU opcode. */
export type SpecExpression =
  | { readonly kind: 'literal'; readonly bitSize: BitSize; readonly value: Bits }
  | { readonly kind: 'constant'; readonly bitSize: BitSize; readonly value: Bits; readonly id: number }
  | {
      readonly kind: 'op';
      readonly bitSize: BitSize;
      readonly op: string;
      readonly operands: readonly SpecExpression[];
    };

/** An array of any type, other arrays included. */
export interface ArrayType {
  readonly kind: 'array';
  readonly element: Type;
  /** 0 if unsized. With `specLength`, the length under the default specialization, or 1 if that is not positive. */
  readonly length: number;
  /** Explicit layout, or 0. */
  readonly stride: number;
  readonly specLength?: SpecExpression;
}

/** What a memory qualifier promises or demands, as a bit set. */
export const Access = {
  coherent: 1,
  volatile: 2,
  restrict: 4,
  readonly: 8,
  writeonly: 16,
  nonUniform: 32,
  /** A load or a store that is indivisible. It is `coherent` and `volatile` too. */
  atomic: 64,
  /** These two narrow `coherent`, and a target may ignore them. Only the invocation's own workgroup need see the access. */
  inWorkgroup: 128,
  /** Others need see it only once a barrier has ordered it. */
  byBarriers: 256,
} as const;

/** The union of two sets of `Access` bits. Where both are coherent, the wider coherence holds. */
export function joinAccess(a: number, b: number): number {
  if (!(a & b & Access.coherent)) return a | b;
  const narrowing = Access.inWorkgroup | Access.byBarriers;
  return ((a | b) & ~narrowing) | Math.min(a & narrowing, b & narrowing);
}

/** A member of a structure or a block. */
export interface StructField {
  readonly name: string;
  readonly type: Type;
  /** Explicit layout, in bytes. */
  readonly offset?: number;
  /** Requests to `layOut`, as GLSL's layout qualifiers make them. */
  readonly align?: number;
  readonly rowMajor?: boolean;
  /** A set of `Access` bits. */
  readonly access?: number;
  /** GLSL's qualifier, on a member of a buffer. */
  readonly precise?: boolean;
  /** Qualified `mediump` or `lowp`. */
  readonly mediump?: boolean;
  readonly decorations?: readonly SpirvAnnotation[];
}

/** A structure, or the contents of a block. */
export interface StructType {
  readonly kind: 'struct';
  readonly name: string;
  readonly fields: readonly StructField[];
  /** The type that `layOut` made this one from, for languages that tell structures apart by their declaration. */
  readonly origin?: StructType;
}

/** The shape of an image or a texture. */
export type ImageDim = '1d' | '2d' | '3d' | 'cube' | 'rect' | 'buffer' | 'subpass';

/** GLSL's `sampler2D` (combined), `texture2D` (texture), `image2D` (storage) and their kin. */
export interface ImageType {
  readonly kind: 'image';
  /** A subpass input is `storage`, since it is read without a sampler. */
  readonly usage: 'combined' | 'texture' | 'storage';
  readonly dim: ImageDim;
  readonly arrayed: boolean;
  readonly multisampled: boolean;
  readonly shadow: boolean;
  readonly texel: BaseType;
}

/** A sampler on its own, with no texture. */
export interface SamplerType {
  readonly kind: 'sampler';
  readonly shadow: boolean;
}

/** A 64-bit device address. Its target is reached through a function, since it may contain the pointer itself. */
export interface PointerType {
  readonly kind: 'pointer';
  readonly name: string;
  readonly target: () => Type;
}

/** GLSL's `atomic_uint`. */
export interface CounterType {
  readonly kind: 'counter';
}

/** A type whose representation only the device knows, such as a cooperative matrix. */
export interface AbstractType {
  readonly kind: 'abstract';
  readonly name: AbstractName;
  /** The scalar that it holds, if it holds any. */
  readonly element?: Type;
  /** Integers and booleans, such as its sizes. Specialization may decide them. */
  readonly parameters: readonly SpecExpression[];
  /**
   * Of a `spirv-type`: its opcode, and a word for each operand. That is a literal, the name of a numeric type, or
   * `%int`, `%uint`, `%float` or `%bool` for the next parameter as a constant.
   */
  readonly declaration?: string;
}

/** What a function with no result returns. */
export interface VoidType {
  readonly kind: 'void';
}

/** A handle to a resource, which has no bytes that a shader could read. */
export type OpaqueType = ImageType | SamplerType | CounterType;
/** Any type that a shader can have. Tell them apart by `kind`. */
export type Type = NumericType | ArrayType | StructType | OpaqueType | PointerType | AbstractType | VoidType;
