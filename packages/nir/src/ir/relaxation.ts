/** The float controls that let an instruction compute with fewer bits. They allow, where the others demand. */
import type { NumberClass } from '@tepui/core';
import { FloatControls } from './instr.js';

export const anyRelaxation = FloatControls.mediump | FloatControls.mediumInt | FloatControls.mediumUint;

/** The bit for a result of this class. */
export function relaxation(type: NumberClass): number {
  return type === 'float' ? FloatControls.mediump : type === 'int' ? FloatControls.mediumInt : FloatControls.mediumUint;
}

/** The controls that let a sum's terms be added in any order. */
export const anyOrder = FloatControls.matrixSum | FloatControls.partialSum;
