/** Accesses to buffers and shared memory, and barriers. What a shader can write goes through the data port. */
import { Effect } from '@tepui/gpu-isa-backend/machine';
import { byIntrinsic, Memory, type IntrinsicInstr, type Value } from '@tepui/nir';
import { atomics, PortMessage, sharedSurface, Unit, untypedModes, type Descriptor } from '../isa/messages.js';
import { widthOf } from '../operation.js';
import { ref, type Ref, type Refs } from './refs.js';
import type { Result, Selection } from './selection.js';
import { loadUniform, pull, texelOf } from './uniforms.js';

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
function change(s: Selection, descriptor: Descriptor, refs: Refs, results: number): number[] {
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
    change(s, descriptor, [s.e.plus(offset, 4 * first), ...value.slice(first, first + count)], 0);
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

export const memoryIntrinsics = byIntrinsic<Selection, Result>({
  load_ubo: (s, instr) => loadUniform(s.e, s.descriptor(instr.src(0)), s.address(instr.src(1)), instr.components),
  load_push_constant: (s, instr) =>
    loadUniform(s.e, undefined, s.address(instr.src(0), instr.data.base), instr.components),
  load_constant: (s, instr) =>
    pull(
      s.e,
      { kind: 'constant-data', words: s.shader.info.constantData ?? [] },
      s.address(instr.src(0), instr.data.base),
    ).slice(0, instr.components),
  get_ssbo_size: (s, instr) => [s.e.word({ kind: 'buffer-size', ...s.descriptor(instr.src(0)) })],
  load_ssbo: (s, instr) => read(s, storageBuffer(s, instr.src(0)), s.address(instr.src(1)), instr.components),
  load_shared: (s, instr) => read(s, sharedSurface, s.address(instr.src(0), instr.data.base), instr.components),
  store_ssbo: (s, instr) =>
    write(s, storageBuffer(s, instr.src(1)), s.address(instr.src(2)), s.refs(instr.src(0)), instr.data.writeMask),
  store_shared: (s, instr) =>
    write(s, sharedSurface, s.address(instr.src(1), instr.data.base), s.refs(instr.src(0)), instr.data.writeMask),
  ssbo_atomic: (s, instr) =>
    atomic(
      s,
      instr,
      instr.data.atomic,
      storageBuffer(s, instr.src(0)),
      s.address(instr.src(1)),
      instr.sources().slice(2),
    ),
  shared_atomic: (s, instr) =>
    atomic(
      s,
      instr,
      instr.data.atomic,
      sharedSurface,
      s.address(instr.src(0), instr.data.base),
      instr.sources().slice(1),
    ),
  barrier({ e, shader }, { data }) {
    if (data.memory & (Memory.buffer | Memory.shared)) e.act('fence');
    if (data.execution === 'workgroup' && shader.stage === 'compute') e.act('barrier');
    return undefined;
  },
});
