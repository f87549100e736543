/** Derefs as access chains. */
import { Access, memberCount, numericType, structType, type ResourceKind, type Type } from '@tepui/core';
import { isOpaque } from '@tepui/core/unstable';
import { descriptorArrays } from '@tepui/lowering-passes/unstable';
import { constantUint, derefPath, type DerefInstr, type Variable, type VariableMode } from '@tepui/nir';
import { declaredAccess } from '@tepui/nir/unstable';
import { stageStorageClasses } from '@tepui/spirv/unstable';
import { undeclaredAccess } from '../module/demanded-access.js';
import type { Capability } from '../module/module-builder.js';
import type { Node } from '../module/node.js';
import { flatSpecLength } from '../module/spec-constants.js';
import { hasBlockLayout } from '../module/storage.js';
import { dataFieldIndex, type StorageClass } from '../module/types.js';
import { storageClassOf } from '../module/verbatim.js';
import type { Emitter } from './emitter.js';

export interface Place {
  readonly base: Node;
  readonly indices: readonly Node[];
  readonly storage: StorageClass;
  /** The type of what is there. */
  readonly target: Node;
  /** It is reached by a descriptor index that may differ between invocations. */
  readonly nonUniform: boolean;
}

const ownStorage: Readonly<Partial<Record<VariableMode, StorageClass>>> = {
  local: 'Function',
  param: 'Function',
  private: 'Private',
  shared: 'Workgroup',
  'push-constant': 'PushConstant',
  ...stageStorageClasses,
};

const nonUniformIndexing: Readonly<Partial<Record<ResourceKind, Capability>>> = {
  'uniform-buffer': 'UniformBufferArrayNonUniformIndexing',
  'storage-buffer': 'StorageBufferArrayNonUniformIndexing',
  'combined-sampler': 'SampledImageArrayNonUniformIndexing',
  texture: 'SampledImageArrayNonUniformIndexing',
  sampler: 'SampledImageArrayNonUniformIndexing',
  image: 'StorageImageArrayNonUniformIndexing',
  'uniform-texel-buffer': 'UniformTexelBufferArrayNonUniformIndexing',
  'storage-texel-buffer': 'StorageTexelBufferArrayNonUniformIndexing',
  'input-attachment': 'InputAttachmentArrayNonUniformIndexing',
};

const bufferClasses: ReadonlySet<StorageClass> = new Set([
  'Uniform',
  'StorageBuffer',
  'PushConstant',
  'PhysicalStorageBuffer',
  'ShaderRecordBufferKHR',
]);

export function isBuffer(storage: StorageClass): boolean {
  return bufferClasses.has(storage);
}

/** `access` is the set of `Access` bits of the instruction that uses the place. */
export function placeOf(e: Emitter, deref: DerefInstr, access = 0): Place {
  const path = derefPath(deref);
  const { variable, mode, type } = deref.data;
  const within = (base: Node, storage: StorageClass, indices: Node[]): Place => ({
    base,
    indices,
    storage,
    target: e.types.data(type, isBuffer(storage) || variable?.sharedBlock === true),
    nonUniform: false,
  });
  if (!variable && !e.module.hasVulkanModel && undeclaredAccess(access, declaredAccess(deref))) {
    const wrapper = path[0].data.type.kind === 'struct' ? [] : [e.types.int(0)];
    return within(coherentlyAddressed(e, path[0]), 'PhysicalStorageBuffer', indicesOf(e, path, 1, wrapper));
  }
  if (!variable) {
    const base = addressed(e, path[0]);
    const place = within(base, 'PhysicalStorageBuffer', indicesOf(e, path, 1));
    return path.length === 1 ? { ...place, target: base.type?.input(1) ?? place.target } : place;
  }
  if (variable.spirv?.storageClass !== undefined && mode !== 'uniform') {
    const named = storageClassOf(e.context, variable) ?? 'Private';
    const place = within(e.storage.own(variable, named), named, indicesOf(e, path, 1));
    return {
      ...place,
      target: path.length === 1 ? pointee(place.base) : e.types.data(type, hasBlockLayout(variable.type)),
    };
  }
  const storage = ownStorage[mode];
  if (storage) return within(e.storage.own(variable, storage), storage, indicesOf(e, path, 1));
  if (mode === 'input' || mode === 'output') {
    const { variable: base, field } = e.interface.place(variable);
    const indices = indicesOf(e, path, 1);
    if (field) indices.splice(field.dimensions, 0, e.types.int(field.index));
    return within(base, mode === 'input' ? 'Input' : 'Output', indices);
  }
  if (type.kind === 'counter') {
    const indices = [e.types.int(0), flatIndex(e, path, (variable.offset ?? 0) / 4)];
    return within(e.storage.counterBuffer(variable), 'StorageBuffer', indices);
  }
  if (mode === 'uniform' && !isOpaque(type)) {
    const { variable: base, field } = e.storage.looseUniform(variable);
    return within(base, 'Uniform', [e.types.int(field), ...indicesOf(e, path, 1)]);
  }
  return inDescriptor(e, variable, path, access);
}

const pointee = (pointer: Node): Node => pointer.type?.input(1) ?? pointer;

/** The declaration of a variable that is one in SPIR-V too. */
export function variableNode(e: Emitter, variable: Variable): Node {
  const { mode } = variable;
  if (mode === 'input' || mode === 'output') return e.interface.place(variable).variable;
  const storage = mode === 'uniform' ? undefined : (storageClassOf(e.context, variable) ?? ownStorage[mode]);
  return storage ? e.storage.own(variable, storage) : e.storage.descriptors(variable, '').variable;
}

/** A pointer to `place`, or to one component of it. */
export function pointerTo(e: Emitter, place: Place, component?: number): Node {
  const { base, storage, nonUniform } = place;
  const indices = component === undefined ? place.indices : [...place.indices, e.types.int(component)];
  if (indices.length === 0) return base;
  const target = component === undefined ? place.target : place.target.input(0);
  const type = e.types.pointer(storage, target);
  const operands = [base, ...indices];
  return nonUniform
    ? markNonUniform(e, e.append('AccessChain', type, operands))
    : e.pure('AccessChain', type, operands);
}

export function markNonUniform(e: Emitter, node: Node): Node {
  e.module.require('ShaderNonUniform');
  e.module.decorate(node, 'NonUniform');
  return node;
}

/** What a device address of `type` points to. */
export function pointeeType(e: Emitter, type: Type): Node {
  e.module.require('PhysicalStorageBufferAddresses');
  const isBlock = endsInRuntimeArray(type) && type.kind === 'struct';
  return isBlock ? e.storage.block(type, 'PhysicalStorageBuffer') : e.types.data(type, true);
}

function addressed(e: Emitter, cast: DerefInstr): Node {
  return toPointer(e, cast, pointeeType(e, cast.data.type));
}

/**
 * A device address has no variable to decorate as `Coherent`, so it is cast to a pointer to a block whose members are.
 * A type that is not a structure is wrapped in one.
 */
function coherentlyAddressed(e: Emitter, cast: DerefInstr): Node {
  const { type } = cast.data;
  const block = type.kind === 'struct' ? type : structType('Coherent', [{ name: 'value', type, offset: 0 }]);
  return toPointer(e, cast, e.storage.block(block, 'PhysicalStorageBuffer', Access.coherent));
}

function toPointer(e: Emitter, cast: DerefInstr, target: Node): Node {
  e.module.require('PhysicalStorageBufferAddresses');
  const [type, address] = [e.types.pointer('PhysicalStorageBuffer', target), e.value(cast.src(0), 'uint')];
  if (address.op !== 'ConvertPtrToU') return e.pure('ConvertUToPtr', type, [address]);
  return address.input(0).type === type ? address.input(0) : e.pure('Bitcast', type, [address.input(0)]);
}

function endsInRuntimeArray(type: Type): boolean {
  const last = type.kind === 'struct' ? type.fields.at(-1)?.type : undefined;
  return last?.kind === 'array' && last.length === 0;
}

function inDescriptor(e: Emitter, variable: Variable, path: readonly DerefInstr[], access: number): Place {
  const { type } = path[path.length - 1].data;
  const end = isOpaque(type) ? path.length : path.findIndex(({ data }) => data.type.kind !== 'array') + 1;
  let fields = '';
  let isArray = false;
  for (let i = 1; i < end; i++) {
    const parent = path[i - 1].data.type;
    if (parent.kind === 'struct') fields += `.${parent.fields[path[i].data.field].name}`;
    else isArray = true;
  }
  const { variable: base, element, storage } = e.storage.descriptors(variable, fields);
  const nonUniform = isArray && (access & Access.nonUniform) !== 0;
  if (nonUniform) e.module.require(nonUniformIndexing[descriptorArrays(variable)[0].kind]);
  const indices = indicesOf(e, path, end, isArray ? [flatIndex(e, path.slice(0, end))] : []);
  return { base, indices, storage, target: end === path.length ? element : e.types.data(type, true), nonUniform };
}

/** SPIR-V forbids a constant index that is out of bounds, where the source only leaves the result undefined. */
function constantIndex(step: DerefInstr, parent: Type): number | undefined {
  const index = constantUint(step.src(1));
  const isOpen = memberCount(parent) === 0 || (parent.kind === 'array' && parent.specLength !== undefined);
  return index === undefined ? undefined : Math.min(index, (isOpen ? 2 ** 31 : memberCount(parent)) - 1);
}

/** Appends to `indices` one for each step of `path` from `first` on. */
function indicesOf(e: Emitter, path: readonly DerefInstr[], first: number, indices: Node[] = []): Node[] {
  for (let i = first; i < path.length; i++) {
    const step = path[i];
    const parent = path[i - 1].data.type;
    const known = parent.kind === 'struct' ? dataFieldIndex(parent, step.data.field) : constantIndex(step, parent);
    indices.push(known === undefined ? e.index(step.src(1)) : e.types.int(known));
  }
  return indices;
}

/** The position of an element among all those of the arrays along `path`, plus `start`. */
function flatIndex(e: Emitter, path: readonly DerefInstr[], start = 0): Node {
  const int = numericType('int');
  let index: Node | undefined;
  let constant = start;
  let stride = 1;
  for (let i = path.length - 1; i > 0; i--) {
    const parent = path[i - 1].data.type;
    if (parent.kind !== 'array') continue;
    const specStride = flatSpecLength(parent.element);
    const known = specStride ? undefined : constantIndex(path[i], parent);
    if (known === undefined) {
      const given = e.index(path[i].src(1));
      const scale = specStride ? e.context.specConstants.expression(specStride) : stride > 1 && e.types.int(stride);
      const term = scale ? e.compute('IMul', int, given, scale) : given;
      index = index ? e.compute('IAdd', int, index, term) : term;
    }
    constant += (known ?? 0) * stride;
    stride *= parent.length;
  }
  if (!index) return e.types.int(constant);
  return constant === 0 ? index : e.compute('IAdd', int, index, e.types.int(constant));
}
