/** What fragment and compute shaders share: an invocation in each channel. */
import { Effect } from '@tepui/gpu-isa-backend/machine';
import { is, type IntrinsicInstr } from '@tepui/nir';
import { ownIntrinsics } from '../lower/ops.js';
import type { Emitter } from './emitter.js';
import { ref, type Ref } from './refs.js';
import type { Result, Selection } from './selection.js';

/** The number of each channel of a scalar thread. */
export const channelIndex = (e: Emitter): Ref =>
  e.pushedRegister(Array.from({ length: 16 }, (_, bits) => ({ kind: 'constant', bits })));

/** The last resort of both stages, so it refuses any other intrinsic. */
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
