/** The decorations that the front end knows. Any other might change a result, and so is refused by name. */
import type { Enumerant } from '@tepui/spirv';

export type Decoration = Enumerant<'Decoration'>;

/** Each of these changes the code or the reflection. */
// prettier-ignore
export const appliedDecorations: readonly Decoration[] = [
  // Layout.
  'Block', 'BufferBlock', 'RowMajor', 'ArrayStride', 'MatrixStride', 'Offset',
  // Interfaces.
  'BuiltIn', 'Location', 'Component', 'Index', 'Flat', 'NoPerspective', 'Centroid', 'Sample', 'Patch', 'PerVertexKHR',
  'Stream', 'XfbBuffer', 'XfbStride', 'DescriptorSet', 'Binding', 'InputAttachmentIndex', 'SpecId', 'PerPrimitiveEXT',
  // Memory.
  'Restrict', 'Aliased', 'Volatile', 'Coherent', 'NonWritable', 'NonReadable', 'NonUniform',
  // Arithmetic.
  'Invariant', 'NoContraction', 'FPRoundingMode', 'FPFastMathMode', 'SaturatedToLargestFloat8NormalConversionEXT',
];

/** Each of these allows something, promises something, or says what holds anyway. No result depends on it. */
// prettier-ignore
export const hintDecorations: readonly Decoration[] = [
  'RelaxedPrecision', 'NoSignedWrap', 'NoUnsignedWrap', 'Uniform', 'UniformId', 'Alignment', 'AlignmentId',
  'MaxByteOffset', 'MaxByteOffsetId', 'RestrictPointer', 'AliasedPointer', 'ColMajor', 'GLSLShared', 'GLSLPacked',
  'CounterBuffer', 'UserSemantic', 'UserTypeGOOGLE',
];

export const knownDecorations: ReadonlySet<Decoration> = new Set([...appliedDecorations, ...hintDecorations]);
