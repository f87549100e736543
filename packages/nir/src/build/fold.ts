/** The two simplifications that cost so little that the builder makes them as it goes. */
import type { Bits } from '@tepui/core';
import type { AluInstr } from '../ir/instr.js';
import { chaseChannel, componentsRead, ownBitSize } from '../ir/query.js';
import { swizzleChannel } from '../ir/swizzle.js';
import { evaluateIn, type FloatMode } from '../ops/float-mode.js';

/** Points each source past `mov` and `vec`, where all its channels come from one value. Returns whether any moved. */
export function bypassCopies(instr: AluInstr): boolean {
  let changed = false;
  for (let index = 0; index < instr.srcCount; index++) {
    const source = instr.src(index);
    if (source.kind === 'alu' && source.op.moves && bypassCopy(instr, index, source)) changed = true;
  }
  return changed;
}

function bypassCopy(instr: AluInstr, index: number, copy: AluInstr): boolean {
  const outer = instr.swizzle(index);
  const first = chaseChannel(copy, swizzleChannel(outer, 0));
  const count = componentsRead(instr, index);
  let swizzle = first.channel;
  for (let channel = 1; channel < count; channel++) {
    const origin = chaseChannel(copy, swizzleChannel(outer, channel));
    if (origin.value !== first.value) return false;
    swizzle |= origin.channel << (channel * 4);
  }
  instr.setSrc(index, first.value, swizzle);
  return true;
}

/** The result of an instruction whose sources are all constants. One that is in no block yet needs its shader's `mode`. */
export function foldAlu(instr: AluInstr, mode?: FloatMode): Bits[] | undefined {
  for (let index = 0; index < instr.srcCount; index++) if (instr.src(index).kind !== 'const') return undefined;
  return evaluate(instr, mode ?? instr.block.fn.shader.info);
}

function evaluate(instr: AluInstr, mode: FloatMode): Bits[] | undefined {
  const result: Bits[] = [];
  for (let channel = 0; channel < instr.components; channel++) {
    const operands: Bits[] = [];
    for (let index = 0; index < instr.srcCount; index++) {
      const source = instr.src(index);
      if (source.kind !== 'const') return undefined;
      const fixed = instr.op.sources[index].components;
      if (fixed === 0) operands.push(source.data[swizzleChannel(instr.swizzle(index), channel)]);
      for (let i = 0; i < fixed; i++) operands.push(source.data[swizzleChannel(instr.swizzle(index), i)]);
    }
    result.push(evaluateIn(mode, instr.op, ownBitSize(instr), operands, channel));
  }
  return result;
}
