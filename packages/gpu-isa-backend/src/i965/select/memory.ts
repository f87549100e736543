/** Uniforms, and the messages to the data port: storage buffers, shared memory, atomics, scratch memory and barriers. */
import { Effect } from '@tepui/gpu-isa-backend/machine';
import { byIntrinsic, Memory, type IntrinsicInstr, type Value } from '@tepui/nir';
import { atomics, PortMessage, scratchSurface, sharedSurface, Unit, untypedModes } from '../isa/messages.js';
import { widthOf } from '../operation.js';
import type { Emitter } from './emitter.js';
import { constant, isConstant, ref, refsOf, type Ref, type Refs } from './refs.js';
import type { Result, Selection } from './selection.js';
import { loadUniform, pull, texelOf } from './uniforms.js';

function plus(e: Emitter, offset: Ref, amount: number): Ref {
  if (isConstant(offset)) return constant(offset.id + amount);
  return amount === 0 ? offset : e.op('add', { type: 'D' }, [offset], [constant(amount)])[0];
}

const offsetOf = (s: Selection, value: Value, base = 0): Ref => plus(s.e, s.refs(value)[0], base);
const storageBuffer = (s: Selection, handle: Value): number =>
  s.e.tables.surfaces.indexOf({ kind: 'storage-buffer', ...s.descriptor(handle) });

function read({ e }: Selection, surface: number, offset: Ref, count: number): Refs {
  const descriptor = {
    surface,
    portMessage: PortMessage.untypedRead,
    untypedMode: untypedModes.indexOf(e.isVec4 ? '4x2' : widthOf(e.mode)),
    skippedChannels: (15 << count) & 15,
  };
  const operands = [e.gather([offset])];
  const { defs } = e.send({
    unit: Unit.data,
    descriptor,
    operands,
    results: e.isVec4 ? 1 : count,
    effects: Effect.reads,
  });
  return texelOf(defs).slice(0, count);
}

/** Ivy Bridge has no writes or atomics in SIMD4x2. A vertex sends them in SIMD8, from its first channel alone. */
function change(s: Selection, descriptor: object, refs: Refs, results: number): number[] {
  const { e } = s;
  const operands = refs.map((one) => e.gather([one]));
  return e.send({
    unit: Unit.data,
    descriptor,
    operands,
    results,
    effects: Effect.writes,
    mask: 1,
    fields: s.writeGuard,
  }).defs;
}

/** One message for each run of components. */
function write(s: Selection, surface: number, offset: Ref, value: Refs, mask: number): undefined {
  for (let first = 0, count; first < value.length; first += count + 1) {
    for (count = 0; (mask >> (first + count)) & 1;) count++;
    if (count === 0) continue;
    const untypedMode = untypedModes.indexOf(widthOf(s.e.mode));
    const descriptor = {
      surface,
      portMessage: PortMessage.untypedWrite,
      untypedMode,
      skippedChannels: (15 << count) & 15,
    };
    change(s, descriptor, [plus(s.e, offset, 4 * first), ...value.slice(first, first + count)], 0);
  }
}

function atomic(
  s: Selection,
  instr: IntrinsicInstr,
  name: string,
  surface: number,
  offset: Ref,
  operands: Value[],
): Refs {
  if (!Object.hasOwn(atomics, name)) throw s.lacks(`atomic ${name}`, instr);
  const descriptor = {
    surface,
    portMessage: PortMessage.untypedAtomic,
    atomic: atomics[name as keyof typeof atomics],
    atomicSimd8: s.e.mode !== 'simd16',
    atomicReturns: true,
  };
  // The value to compare with comes first.
  return [
    ref('value', change(s, descriptor, [offset, ...operands.toReversed().flatMap((value) => s.refs(value))], 1)[0]),
  ];
}

/** The number of each channel of a scalar thread. */
export const channelIndex = (e: Emitter): Ref =>
  e.pushedRegister(Array.from({ length: 16 }, (_, bits) => ({ kind: 'constant', bits })));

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
    return Array.from({ length: count }, (_, c) => [plus(e, own, c * invocations)]);
  }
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

export const memoryIntrinsics = byIntrinsic<Selection, Result>({
  load_ubo: (s, instr) => loadUniform(s.e, s.descriptor(instr.src(0)), offsetOf(s, instr.src(1)), instr.components),
  load_push_constant: (s, instr) =>
    loadUniform(s.e, undefined, offsetOf(s, instr.src(0), instr.data.base), instr.components),
  load_constant: (s, instr) =>
    pull(
      s.e,
      { kind: 'constant-data', words: s.shader.info.constantData ?? [] },
      offsetOf(s, instr.src(0), instr.data.base),
    ).slice(0, instr.components),
  get_ssbo_size: (s, instr) => [s.e.word({ kind: 'buffer-size', ...s.descriptor(instr.src(0)) })],
  load_ssbo: (s, instr) => read(s, storageBuffer(s, instr.src(0)), offsetOf(s, instr.src(1)), instr.components),
  load_shared: (s, instr) => read(s, sharedSurface, offsetOf(s, instr.src(0), instr.data.base), instr.components),
  store_ssbo: (s, instr) =>
    write(s, storageBuffer(s, instr.src(1)), offsetOf(s, instr.src(2)), s.refs(instr.src(0)), instr.data.writeMask),
  store_shared: (s, instr) =>
    write(s, sharedSurface, offsetOf(s, instr.src(1), instr.data.base), s.refs(instr.src(0)), instr.data.writeMask),
  ssbo_atomic: (s, instr) =>
    atomic(
      s,
      instr,
      instr.data.atomic,
      storageBuffer(s, instr.src(0)),
      offsetOf(s, instr.src(1)),
      instr.sources().slice(2),
    ),
  shared_atomic: (s, instr) =>
    atomic(
      s,
      instr,
      instr.data.atomic,
      sharedSurface,
      offsetOf(s, instr.src(0), instr.data.base),
      instr.sources().slice(1),
    ),
  load_scratch: (s, instr) =>
    scratchIndices(s, offsetOf(s, instr.src(0), instr.data.base), instr.components).flatMap((indices) =>
      refsOf(scattered(s.e, indices, (1 << indices.length) - 1)[0], indices.length),
    ),
  store_scratch(s, instr) {
    const { base, writeMask } = instr.data;
    const value = s.refs(instr.src(0));
    scratchIndices(s, offsetOf(s, instr.src(1), base), value.length).forEach((indices, c) => {
      if (s.e.isVec4) scattered(s.e, indices, writeMask, value);
      else if ((writeMask >> c) & 1) scattered(s.e, indices, 1, [value[c]]);
    });
    return undefined;
  },
  barrier({ e, shader }, { data }) {
    if (data.memory & (Memory.buffer | Memory.shared)) e.act('fence');
    if (data.execution === 'workgroup' && shader.stage === 'compute') e.act('barrier');
    return undefined;
  },
});
