/** Cooperative matrices. One step does the work of a whole scope, reading and writing the variables of all its lanes. */
import type { IntrinsicInstr } from '../../ir/instr.js';
import { byIntrinsic } from '../../ops/tables.js';
import type { Step } from '../host.js';
import { matrixArithmetic } from './arithmetic.js';
import { spansWorkgroup } from './matrix.js';
import type { CooperativeSite } from './site.js';
import { matrixTransfers } from './transfers.js';

export const cooperativeSteps = byIntrinsic<CooperativeSite, Step>({ ...matrixArithmetic, ...matrixTransfers });

/** Whether the subgroups of a workgroup must all have reached the instruction. */
export function needsWholeWorkgroup(instr: IntrinsicInstr): boolean {
  return (
    instr.op.convergent && instr.sources().some((source) => source.kind === 'deref' && spansWorkgroup(source.data.type))
  );
}
