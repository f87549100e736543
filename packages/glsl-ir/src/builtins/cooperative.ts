/** The constants of the extensions for cooperative matrices, without `gl_`. */

export const saturatingAccumulation = 0x10;

// prettier-ignore
export const cooperativeConstants: readonly (readonly [where: string, values: Readonly<Record<string, number>>])[] = [
  ['KHR_cooperative_matrix', {
    MatrixUseA: 0, MatrixUseB: 1, MatrixUseAccumulator: 2, MatrixOperandsSaturatingAccumulation: saturatingAccumulation,
    CooperativeMatrixLayoutRowMajor: 0, CooperativeMatrixLayoutColumnMajor: 1,
  }],
  ['NV_cooperative_matrix2', {
    CooperativeMatrixReduceRowNV: 1, CooperativeMatrixReduceColumnNV: 2, CooperativeMatrixReduceRowAndColumnNV: 3,
    CooperativeMatrixReduce2x2NV: 4, CooperativeMatrixClampModeUndefinedNV: 0, CooperativeMatrixClampModeConstantNV: 1,
    CooperativeMatrixClampModeClampToEdgeNV: 2, CooperativeMatrixClampModeRepeatNV: 3,
    CooperativeMatrixClampModeMirrorRepeatNV: 4,
  }],
];
