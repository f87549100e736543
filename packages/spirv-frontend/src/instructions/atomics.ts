/** Atomics on memory, images and counters, and barriers. */
import { intrinsics, Memory, type AtomicOp, type CounterOp, type DerefInstr, type Scope, type Value } from '@tepui/nir';
import { atomicAccess } from '@tepui/nir/unstable';
import { enumName, enumValue, type Enumerant, type Op } from '@tepui/spirv';
import type { TexelPointer } from '../function/data.js';
import type { Frame, Handler, Handlers } from '../function/frame.js';
import { deref, pointerOperand, variableOf, writable } from '../function/pointers.js';
import { imageIndices } from './images.js';
import { kindOf } from './opcodes.js';

type Semantics = Enumerant<'MemorySemantics'>;

const scopes: Readonly<Partial<Record<Enumerant<'Scope'>, Scope>>> = {
  Invocation: 'none',
  Subgroup: 'subgroup',
  Workgroup: 'workgroup',
  QueueFamily: 'device',
  Device: 'device',
  ShaderCallKHR: 'device',
  CrossDevice: 'device',
};

const memoryKinds: readonly [Semantics, number][] = [
  ['UniformMemory', Memory.buffer],
  ['AtomicCounterMemory', Memory.buffer],
  ['WorkgroupMemory', Memory.shared],
  ['ImageMemory', Memory.image],
  ['OutputMemory', Memory.output],
];

export function scopeOperand(f: Frame, index: number): Scope {
  const name = enumName('Scope', f.constant(index));
  return (name && scopes[name]) ?? f.source.unsupported('this scope');
}

function hasAny(semantics: number, ...names: Semantics[]): boolean {
  return names.some((name) => semantics & enumValue('MemorySemantics', name));
}

/** What the scope operand at `index`, and the semantics after it, ask to be ordered. It includes `implied`. */
function ordering(f: Frame, index: number, implied = 0): { scope: Scope; memory: number } {
  const semantics = f.constant(index + 1);
  const memory = memoryKinds.reduce((all, [name, bit]) => (hasAny(semantics, name) ? all | bit : all), implied);
  return { scope: memory ? scopeOperand(f, index) : 'none', memory };
}

function barrier(f: Frame, execution: Scope, { scope, memory }: ReturnType<typeof ordering>): undefined {
  if (execution === 'none' && scope === 'none') return;
  f.b.intrinsic(intrinsics.barrier, [], { execution, scope, memory: scope === 'none' ? 0 : memory });
}

/** In a tessellation control shader, the barrier also orders the output writes of the invocations that wait at it. */
function controlBarrier(f: Frame): undefined {
  const execution = scopeOperand(f, 0);
  const isControlShader = f.translation.shader.stage === 'tess-control';
  const { scope, memory } = ordering(f, 1, isControlShader ? Memory.output : 0);
  barrier(f, execution, { scope: isControlShader && scope !== 'device' ? execution : scope, memory });
}

interface Operation {
  readonly atomic: AtomicOp | 'load' | 'store';
  /** The data, and then what it is compared with. */
  readonly operands: (f: Frame) => Value[];
  /** What it is on a counter, which then takes no data. */
  readonly counter?: CounterOp;
}

const data = (f: Frame): Value[] => [f.value(3, undefined, 1)];
const withData = (atomic: AtomicOp): Operation => ({ atomic, operands: data });
const adding = (amount: number, counter: CounterOp): Operation => ({
  atomic: 'iadd',
  operands: (f) => [f.b.int(amount, f.numericResult('integer').bitSize)],
  counter,
});

const operations: Readonly<Partial<Record<Op, Operation>>> = {
  AtomicLoad: { atomic: 'load', operands: () => [], counter: 'read' },
  AtomicStore: { atomic: 'store', operands: data },
  AtomicExchange: withData('xchg'),
  AtomicCompareExchange: { atomic: 'cmpxchg', operands: (f) => [f.value(4, 'integer', 1), f.value(5, 'integer', 1)] },
  AtomicIIncrement: adding(1, 'inc'),
  // Unlike GLSL's `atomicCounterDecrement`, it yields the old value.
  AtomicIDecrement: adding(-1, 'post-dec'),
  AtomicIAdd: withData('iadd'),
  AtomicISub: { atomic: 'iadd', operands: (f) => [f.b.ineg(f.value(3, 'integer', 1))] },
  AtomicSMin: withData('imin'),
  AtomicUMin: withData('umin'),
  AtomicSMax: withData('imax'),
  AtomicUMax: withData('umax'),
  AtomicAnd: withData('iand'),
  AtomicOr: withData('ior'),
  AtomicXor: withData('ixor'),
  AtomicFAddEXT: withData('fadd'),
  AtomicFMinEXT: withData('fmin'),
  AtomicFMaxEXT: withData('fmax'),
};

function onTexel(
  f: Frame,
  texel: TexelPointer,
  { atomic }: Operation,
  operands: Value[],
  bitSize: Value['bitSize'],
): Value {
  const indices = imageIndices(f, texel.image);
  const place = [deref(f, texel.image), f.available(texel.coordinate), f.available(texel.sample)];
  if (atomic === 'load') {
    const coherent = { ...indices, access: indices.access | atomicAccess };
    return f.b.channel(f.b.intrinsic(intrinsics.image_load, [...place, f.b.int(0)], coherent, 4, bitSize), 0);
  }
  const exchanging = { ...indices, atomic: atomic === 'store' ? 'xchg' : atomic };
  return f.b.intrinsic(intrinsics.image_atomic, [...place, ...operands], exchanging, 1, bitSize);
}

function onMemory(f: Frame, target: DerefInstr, access: number, operation: Operation, operands: Value[]): Value {
  const { b } = f;
  const { atomic, counter } = operation;
  const { type, mode } = target.data;
  if (type.kind === 'counter') {
    const sources = counter ? [target] : [target, ...operands];
    const exchanging = atomic === 'store' || atomic === 'load' ? 'xchg' : atomic;
    return b.intrinsic(intrinsics.counter_atomic_deref, sources, { atomic: counter ?? exchanging });
  }
  if (atomic === 'load') return b.load(target, access | atomicAccess);
  if (atomic === 'store') return b.store(writable(f, target), operands[0], 1, access | atomicAccess);
  f.source.check(
    ['ssbo', 'shared', 'global', 'param', 'task-payload'].includes(mode),
    `there are no atomics on ${mode} memory`,
  );
  return b.intrinsic(intrinsics.deref_atomic, [target, ...operands], { atomic, access }, 1, operands[0].bitSize);
}

function atomicHandler(operation: Operation): Handler {
  return (f) => {
    const { type, datum } = f.operand(0);
    const place = datum.kind === 'texel' ? datum : pointerOperand(f, 0);
    const { plain } = place.kind === 'texel' ? f.module.type(type.pointer?.target ?? type.id) : place.type;
    if (plain.kind !== 'scalar' || plain.bitSize < 32) {
      return f.source.invalid('an atomic needs a 32- or 64-bit scalar');
    }
    const operands = operation.operands(f);
    const takesAny = ['load', 'store', 'xchg'].includes(operation.atomic);
    const fits = takesAny || operation.atomic.startsWith('f') === (kindOf(plain.class) === 'float');
    if (!fits || operands.some(({ bitSize }) => bitSize !== plain.bitSize)) f.mismatch();

    const semantics = f.constant(2);
    // Its ordering covers the kind of memory that it works on, whether or not the semantics name that.
    const mode = place.kind === 'texel' ? undefined : variableOf(place)?.variable.mode;
    const isShared = mode === 'shared' || mode === 'task-payload';
    const own = place.kind === 'texel' ? Memory.image : isShared ? Memory.shared : Memory.buffer;
    const fence = () => barrier(f, 'none', ordering(f, 1, own));
    if (hasAny(semantics, 'Release', 'AcquireRelease', 'SequentiallyConsistent')) fence();
    const result =
      place.kind === 'texel'
        ? onTexel(f, place, operation, operands, plain.bitSize)
        : onMemory(f, deref(f, place), place.access, operation, operands);
    if (hasAny(semantics, 'Acquire', 'AcquireRelease', 'SequentiallyConsistent')) fence();
    return operation.atomic === 'store' ? undefined : result;
  };
}

export const atomics: Handlers = {
  ...Object.fromEntries(Object.entries(operations).map(([op, operation]) => [op, atomicHandler(operation)])),
  MemoryBarrier: (f) => barrier(f, 'none', ordering(f, 0)),
  ControlBarrier: controlBarrier,
};
