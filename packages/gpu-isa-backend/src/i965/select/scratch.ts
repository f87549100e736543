/** Local arrays in scratch memory, which are read and written by the data port's scattered messages. */
import { Effect } from '@tepui/gpu-isa-backend/machine';
import { byIntrinsic } from '@tepui/nir';
import { PortMessage, scratchSurface, Unit } from '../isa/messages.js';
import { widthOf } from '../operation.js';
import type { Emitter } from './emitter.js';
import { constant, isConstant, refsOf, type Ref, type Refs } from './refs.js';
import { channelIndex } from './scalar.js';
import type { Result, Selection } from './selection.js';

/**
 * A thread's invocations are interleaved in scratch memory, word by word. Gives the index of each component: in vec4
 * for one message, and otherwise for one each. The offset is clamped, so that it stays in the thread's own memory.
 */
function scratchIndices({ e, shader }: Selection, offset: Ref, count: number): Refs[] {
  const invocations = e.isVec4 ? 2 : widthOf(e.mode);
  const last = [constant((shader.info.scratchSize ?? 0) - 4 * count)];
  const bytes = isConstant(offset)
    ? constant(Math.min(offset.id >>> 0, last[0].id))
    : e.op('sel', { type: 'UD', fields: { condition: 'l' } }, [offset], last)[0];
  const [opcode, shift] = e.isVec4 ? (['shr', 1] as const) : (['shl', Math.log2(invocations / 4)] as const);
  const first = isConstant(bytes)
    ? constant((bytes.id / 4) * invocations)
    : e.op(opcode, { type: 'UD' }, [bytes], [constant(shift)])[0];
  if (!e.isVec4) {
    const [own] = e.op('add', { type: 'D' }, [channelIndex(e)], [first]);
    return Array.from({ length: count }, (_, c) => [e.plus(own, c * invocations)]);
  }
  // Each component is two words after the last, and the second vertex is one after the first.
  const steps = e.pushedRegister([0, 2, 4, 6, 1, 3, 5, 7].map((bits) => ({ kind: 'constant', bits })));
  const channels = Array.from({ length: count }, (_, channel) => ({ ...steps, channel }));
  return [
    e.op(
      'add',
      { type: 'D' },
      channels,
      channels.map(() => first),
    ),
  ];
}

function scattered(e: Emitter, indices: Refs, mask: number, value?: Refs): number[] {
  const portMessage = value ? PortMessage.scatteredWrite : PortMessage.scatteredRead;
  return e.send({
    unit: Unit.data,
    descriptor: { surface: scratchSurface, portMessage, scatteredSize: e.mode === 'simd16' ? 3 : 2 },
    header: { kind: 'scratch' },
    operands: [indices, ...(value ? [value] : [])].map((refs) => e.gather(refs)),
    results: value ? 0 : 1,
    effects: value ? Effect.writes : Effect.reads,
    mask,
  }).defs;
}

export const scratchIntrinsics = byIntrinsic<Selection, Result>({
  load_scratch: (s, instr) =>
    scratchIndices(s, s.address(instr.src(0), instr.data.base), instr.components).flatMap((indices) =>
      refsOf(scattered(s.e, indices, (1 << indices.length) - 1)[0], indices.length),
    ),
  store_scratch(s, instr) {
    const { base, writeMask } = instr.data;
    const value = s.refs(instr.src(0));
    scratchIndices(s, s.address(instr.src(1), base), value.length).forEach((indices, c) => {
      if (s.e.isVec4) scattered(s.e, indices, writeMask, value);
      else if ((writeMask >> c) & 1) scattered(s.e, indices, 1, [value[c]]);
    });
    return undefined;
  },
});
