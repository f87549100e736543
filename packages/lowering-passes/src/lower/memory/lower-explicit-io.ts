import { CompileError, explicitSize, layOut, memberOffset, memberStride, memberType, type Type } from '@tepui/core';
import { alignUp } from '@tepui/core/unstable';
import {
  accessOf,
  asDeref,
  definePass,
  derefPath,
  features,
  intrinsics,
  is,
  rewriteIntrinsics,
  sought,
} from '@tepui/nir';
import type { Builder, DerefInstr, IndexTypes, IntrinsicInstr, IntrinsicOp, Shader, Value } from '@tepui/nir';
import type { Variable, VariableMode } from '@tepui/nir';
import { buildIntrinsic } from '@tepui/nir/unstable';
import { opcodeFeatures } from '../../shared/claims.js';
import { sharedBlockBytes } from '../../shared/shared-blocks.js';
import { int64Arithmetic } from '../arithmetic/features.js';
import { accessedDeref, fromStored, storedBitSize, toStored } from '../../shared/deref-access.js';
import { looseUniformBuffer } from '../../shared/descriptors.js';
import { Offset } from '../../shared/offset.js';

interface Space {
  readonly load: IntrinsicOp;
  readonly store?: IntrinsicOp;
  readonly atomic?: IntrinsicOp;
  /** How this pass lays variables out, and where it records the total, if they have no layout of their own. */
  readonly allocate?: { readonly packing: 'std430' | 'scalar'; readonly size: 'sharedSize' | 'scratchSize' };
}

const { load_scratch, store_scratch, load_shared, store_shared, shared_atomic } = intrinsics;
const scratch: Space = {
  load: load_scratch,
  store: store_scratch,
  allocate: { packing: 'scalar', size: 'scratchSize' },
};

/** The modes whose variables can be given byte offsets. */
export type MemoryMode = 'uniform' | 'ubo' | 'ssbo' | 'push-constant' | 'global' | 'shared' | 'private' | 'local';

// prettier-ignore
const spaces: Record<MemoryMode, Space> = {
  uniform: { load: intrinsics.load_ubo },
  ubo: { load: intrinsics.load_ubo },
  ssbo: { load: intrinsics.load_ssbo, store: intrinsics.store_ssbo, atomic: intrinsics.ssbo_atomic },
  'push-constant': { load: intrinsics.load_push_constant },
  global: { load: intrinsics.load_global, store: intrinsics.store_global, atomic: intrinsics.global_atomic },
  shared: { load: load_shared, store: store_shared, atomic: shared_atomic, allocate: { packing: 'std430', size: 'sharedSize' } },
  private: scratch,
  local: scratch,
};

/** For `lowerExplicitIo`. */
export interface ExplicitIoOptions {
  readonly modes: readonly MemoryMode[];
}

const defaults: ExplicitIoOptions = { modes: ['uniform', 'ubo', 'ssbo', 'push-constant', 'global', 'shared'] };

/**
 * Turns accesses through derefs into loads, stores and atomics at byte offsets, which is all that hardware has.
 *
 * Blocks and loose uniforms come with a layout. Other shared variables are laid out here, as std430, and locals and private
 * variables go to scratch memory, tightly packed.
 */
export const lowerExplicitIo = definePass({
  name: 'lower-explicit-io',
  summary: 'Turns accesses to memory through derefs into loads, stores and atomics at byte offsets.',
  defaults,
  choices: { modes: Object.keys(spaces) },
  looksFor: ({ modes }) => [sought.variables(...modes)],
  rejects: ({ modes }) => {
    const allocates = modes.some((mode) => 'allocate' in spaces[mode]);
    return [
      features.calls,
      features.copies,
      ...(allocates ? [features.specConstants, features.initializers] : []),
      ...(modes.includes('shared') ? [features.sharedInitializers] : []),
    ];
  },
  removes: ({ modes }) => modes.map((mode) => features.derefs[mode]),
  introduces: ({ modes }) => [
    features.vectorAlu,
    features.vecs,
    ...(modes.includes('ssbo') ? opcodeFeatures('udiv', 'isub') : []),
    ...(modes.includes('global') ? [int64Arithmetic] : []),
    ...(modes.includes('ubo') || modes.includes('ssbo') ? [features.resourceDerefs] : []),
  ],
  run(shader, { modes }) {
    const places = new Map<Variable, Place>();
    return rewriteIntrinsics(shader, (b, instr) => {
      if (instr.op.sources[0] === 'memory' && modes.includes('shared')) pin(shader, asDeref(instr.src(0)), places);
      const deref = accessedDeref(instr);
      if (!deref || !isOneOfModes(deref.data.mode, modes)) return undefined;
      const { variable } = deref.data;
      const space = spaces[deref.data.mode];
      let place = variable ? places.get(variable) : undefined;
      if (variable && !place) places.set(variable, (place = placeOf(shader, variable, space, places)));
      return lowerAccess(b, instr, new Address(b, instr, derefPath(deref), place), space);
    });
  },
});

const isOneOfModes = (mode: VariableMode, modes: readonly VariableMode[]): mode is MemoryMode => modes.includes(mode);

/** Where a variable starts in its space, and its type with the layout that it has there. */
interface Place {
  readonly start: number;
  readonly type: Type;
}

/** No member of a block needs more: that is a `dvec4`. */
const blockAlignment = 32;

function placeOf(
  { info, variables }: Shader,
  variable: Variable,
  { allocate }: Space,
  placed: ReadonlyMap<Variable, Place>,
): Place {
  if (!allocate) return { start: variable.mode === 'uniform' ? (variable.offset ?? 0) : 0, type: variable.type };
  const twin = variable.sharedBlock && [...placed].find(([{ sharedBlock }]) => sharedBlock)?.[1];
  if (twin) return { start: twin.start, type: variable.type };
  const { type, size, align } = variable.sharedBlock
    ? { type: variable.type, size: sharedBlockBytes(variables), align: blockAlignment }
    : layOut(variable.type, allocate.packing);
  const start = alignUp(info[allocate.size] ?? 0, align);
  info[allocate.size] = start + size;
  return { start, type };
}

/** A cooperative matrix still reaches a shared variable by its deref, so the variable must say where it now is. */
function pin(shader: Shader, { data: { variable } }: DerefInstr, places: Map<Variable, Place>): void {
  if (variable?.mode !== 'shared' || variable.offset !== undefined) return;
  const place = places.get(variable) ?? placeOf(shader, variable, spaces.shared, places);
  places.set(variable, place);
  variable.offset = place.start;
}

class Address {
  /** Of what is addressed, with its layout. */
  readonly type: Type;
  readonly offset: Offset;
  readonly access: number;
  readonly buffer: Value | undefined = undefined;
  private readonly root: DerefInstr;

  constructor(
    private readonly b: Builder,
    instr: IntrinsicInstr,
    path: readonly DerefInstr[],
    place: Place | undefined,
  ) {
    this.root = path[0];
    this.access = accessOf(instr);
    this.offset = new Offset(b);
    this.offset.constant = place?.start ?? 0;
    const { mode } = this.root.data;
    const isBlock = mode === 'ubo' || mode === 'ssbo';
    // The indices before a block choose a buffer, not a place in one.
    const start = isBlock ? path.findIndex((step) => step.data.type.kind !== 'array') : 0;
    if (isBlock) this.buffer = path[start];
    if (mode === 'uniform') this.buffer = b.intrinsic(intrinsics.resource_index, [b.int(0)], looseUniformBuffer);

    let type = isBlock || !place ? path[start].data.type : place.type;
    for (let i = start + 1; i < path.length; i++) {
      const step = path[i];
      if (step.op === 'struct') this.offset.constant += memberOffset(type, step.data.field);
      else this.offset.add(step.src(1), memberStride(type));
      type = memberType(type, step.data.field);
    }
    this.type = type;
  }

  /** Emits `op` at `extra` bytes past the address. */
  emit(op: IntrinsicOp, extra: number, shape: Shape, more?: Operands): Value {
    const { b, offset, root } = this;
    const isGlobal = root.op === 'cast';
    const align = offset.alignment(isGlobal ? shape.bitSize / 8 : 16, extra);
    // Most accesses are these, and a literal is several times as quick as picking out an opcode's indices.
    if (op === intrinsics.load_ubo && this.buffer) {
      const sources = [this.buffer, offset.total(extra)];
      return buildIntrinsic(
        b,
        intrinsics.load_ubo,
        sources,
        { access: this.access, align },
        shape.components,
        shape.bitSize,
      );
    }
    const indices: Partial<IndexTypes> = {
      access: this.access,
      align,
      base: offset.constant + extra,
      range:
        op === intrinsics.load_push_constant ? Math.max(explicitSize(root.data.type) - offset.constant - extra, 0) : 0,
    };
    let where = 'base' in op.indices ? offset.variablePart() : offset.total(extra);
    if (isGlobal) where = b.iadd(root.src(0), b.i2i64(where));
    const address = this.buffer ? [this.buffer, where] : [where];
    if (!more) return b.intrinsic(op, address, indices, shape.components, shape.bitSize);
    const { before = [], after = [], own } = more;
    return b.intrinsic(
      op,
      [...before, ...address, ...after],
      Object.assign(indices, own),
      shape.components,
      shape.bitSize,
    );
  }
}

/** What a store or an atomic has besides an address: sources around those of the address, and indices. */
interface Operands {
  readonly before?: readonly Value[];
  readonly after?: readonly Value[];
  readonly own?: Partial<IndexTypes>;
}

type Shape = Pick<Value, 'components' | 'bitSize'>;

function lowerAccess(b: Builder, instr: IntrinsicInstr, address: Address, space: Space): Value | null {
  const { op } = instr;
  const { type, buffer } = address;
  // The components of a row-major matrix's column are not adjacent.
  const stride = type.kind === 'vector' ? type.stride : 0;

  if (op === intrinsics.load_deref) {
    const load = (extra: number, components: number) =>
      address.emit(space.load, extra, { components, bitSize: storedBitSize(instr) });
    const parts = stride
      ? Array.from({ length: instr.components }, (_, i) => load(i * stride, 1))
      : [load(0, instr.components)];
    return fromStored(b, b.vec(parts), instr);
  }
  if (is(instr, intrinsics.store_deref) && space.store) {
    const value = toStored(b, instr.src(1));
    const { writeMask } = instr.data;
    if (!stride) address.emit(space.store, 0, value, { before: [value], own: { writeMask } });
    for (let i = 0; stride && i < value.components; i++) {
      if (writeMask & (1 << i)) address.emit(space.store, i * stride, value, { before: [b.channel(value, i)] });
    }
    return null;
  }
  if (is(instr, intrinsics.deref_atomic) && space.atomic) {
    return address.emit(space.atomic, 0, instr, {
      after: instr.sources().slice(1),
      own: { atomic: instr.data.atomic },
    });
  }
  if (op === intrinsics.deref_array_length && buffer) {
    const size = b.intrinsic(intrinsics.get_ssbo_size, [buffer], { access: address.access });
    return b.udiv(b.imax(b.isub(size, address.offset.total()), b.int(0)), b.int(memberStride(type)));
  }
  throw CompileError.of(
    'invalid',
    `${op.name} is not possible on ${accessedDeref(instr)?.data.mode ?? ''} storage`,
    instr.location,
  );
}
