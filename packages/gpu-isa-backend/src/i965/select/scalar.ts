/** What fragment and compute shaders share: an invocation in each channel. */
import { Effect } from '@tepui/gpu-isa-backend/machine';
import { is, type IntrinsicInstr } from '@tepui/nir';
import { ownIntrinsics } from '../lower/ops.js';
import { channelIndex } from './memory.js';
import { ref } from './refs.js';
import type { Result, Selection } from './selection.js';

/** It refuses what it does not know. */
export function scalarIntrinsic(s: Selection, instr: IntrinsicInstr): Result {
  const { e } = s;
  if (instr.op === ownIntrinsics.channelIndex) return [channelIndex(e)];
  if (!is(instr, ownIntrinsics.orChannels)) throw s.lacks(`${instr.op.name} in a ${s.shader.stage} shader`, instr);
  const merged = e.add({ opcode: 'or-channels', type: 'UD', fields: {} }, [
    e.source(s.refs(instr.src(0)), 'UD', { immediate: true }),
  ]);
  merged.effects = Effect.reads;
  return [ref('value', merged.defs[0])];
}
