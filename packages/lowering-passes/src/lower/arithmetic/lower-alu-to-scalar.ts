import { definePass, eachFunction, features, sought, type AluInstr } from '@tepui/nir';
import { scalarize } from './scalarize.js';

/** For `lowerAluToScalar`. */
export interface AluToScalarOptions {
  /** Returns whether to split an instruction. Without it, all are. */
  readonly filter: ((instr: AluInstr) => boolean) | undefined;
}

const defaults: AluToScalarOptions = { filter: undefined };

/**
 * For hardware that works on one channel at a time. Only the channels that are used are computed. What remains of
 * vectors is `vec`, which gathers channels for other instructions, and opcodes whose operands have a fixed size, such
 * as `pack_half_2x16`.
 */
export const lowerAluToScalar = definePass({
  name: 'lower-alu-to-scalar',
  summary: 'Splits vector arithmetic into one instruction for each channel that is used.',
  defaults,
  looksFor: [sought.vectorAlu],
  removes: ({ filter }) => (filter ? [] : [features.vectorAlu]),
  introduces: [features.vecs],
  run: (shader, { filter }) => eachFunction(shader, (fn) => fn.census.vectors > 0 && scalarize(fn, filter)),
});
