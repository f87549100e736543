/**
 * NIR values have no type and SPIR-V values do. A phi, a select or a constant could be a float or an integer, so a
 * backward walk notes which class each value's users want. Making the value in that class saves an `OpBitcast`.
 */
import { isNumeric, type NumberClass } from '@tepui/core';
import { alu, asDeref, blocksOf, hasIndex, intrinsics, isVec, type Instr, type NirFunction } from '@tepui/nir';
import { isFloat } from './code.js';

/** By instruction id. */
export function wantedClasses(fn: NirFunction): (NumberClass | undefined)[] {
  const wanted = new Array<NumberClass | undefined>(fn.valueCount);
  for (const block of blocksOf(fn.body).reverse()) {
    for (let instr = block.last; instr; instr = instr.prev) {
      for (let i = 0; i < instr.srcCount; i++) wanted[instr.src(i).id] ??= wish(instr, i, wanted[instr.id]);
    }
  }
  return wanted;
}

/** The class that `instr` would like source `index` to have, given that wanted of its own result. */
function wish(instr: Instr, index: number, own: NumberClass | undefined): NumberClass | undefined {
  if (instr.kind === 'phi') return own;
  if (instr.kind === 'tex')
    return instr.op.startsWith('txf') || instr.data.sources[index] === 'offset' ? 'int' : 'float';
  if (instr.kind === 'alu') {
    const { op } = instr;
    if (op === alu.mov || op === alu.bcsel || isVec(op)) return own;
    const { type } = op.sources[index];
    return isFloat(type) ? type : op === alu.udiv || op === alu.umod ? 'uint' : undefined;
  }
  if (instr.kind !== 'intrinsic' || index === 0) return undefined;
  if (instr.op !== intrinsics.store_deref && instr.op !== intrinsics.deref_atomic) {
    const isPayload = instr.op.sources[index] === 'value' || instr.op.sources[index] === 'data';
    return isPayload && hasIndex(instr, 'type') ? instr.data.type : undefined;
  }
  const { type } = asDeref(instr.src(0)).data;
  return isNumeric(type) ? type.class : undefined;
}
