import { defineNeed, lowerAluToScalar } from '@tepui/lowering-passes';
import { alu, definePass, features, sought, type AluInstr } from '@tepui/nir';

/** A vertex shader keeps its vectors. Of the opcodes that reduce one to a scalar, it has only the dot products. */
const isSplit = ({ op, block }: AluInstr): boolean =>
  block.fn.shader.stage !== 'vertex' || (op.reduction !== undefined && op.reduction.merge !== alu.fadd);

export const unsplitVectors = defineNeed('unsplit-vectors', () => true);

let scalarize: ReturnType<typeof lowerAluToScalar> | undefined;

/** A pass of its own, since pipeline text cannot spell a filter. */
export const splitVectors = definePass({
  name: 'i965-split-vectors',
  summary: 'Splits vector arithmetic into scalars, but for what a vertex shader can do whole.',
  looksFor: [sought.vectorAlu],
  removes: [unsplitVectors],
  introduces: [features.vecs],
  run: (shader, _, context) => (scalarize ??= lowerAluToScalar({ filter: isSplit })).run([shader], context),
});
