/**
 * The operands that order memory, in either model. In GLSL450 a declaration is coherent. In the Vulkan model each access
 * says that it is not private, and at which scope it is made available or visible.
 */
import { Access } from '@tepui/core';
import { componentBytes, hasWorkgroups } from '@tepui/core/unstable';
import { Memory, type Intrinsic, type Scope } from '@tepui/nir';
import { coherenceOf, isCoherent } from '@tepui/nir/unstable';
import { enumValue, type Enumerant } from '@tepui/spirv';
import type { Emitter } from '../function/emitter.js';
import type { Place } from '../function/pointers.js';
import type { Node, Operand } from '../module/node.js';
import type { StorageClass } from '../module/types.js';
import type { ImageOperands } from './image-operands.js';
import { scopeOperand, type EmitIntrinsic } from './intrinsic.js';

type Action = 'read' | 'write';
type Semantics = Enumerant<'MemorySemantics'>;

const hasSharedMemory = (e: Emitter): boolean => hasWorkgroups(e.context.shader.stage);

/** A stage without workgroups takes the next wider scope. */
export function memoryScope(e: Emitter, scope: Scope): Node {
  const reach = scope === 'workgroup' && !hasSharedMemory(e) ? 'device' : scope;
  if (reach !== 'device' || !e.module.hasVulkanModel) return scopeOperand(e, reach);
  if (!e.context.shader.info.deviceScope) return e.types.uint(enumValue('Scope', 'QueueFamily'));
  e.module.require('VulkanMemoryModelDeviceScope');
  return scopeOperand(e, reach);
}

function scopeOfAccess(e: Emitter, access: number): Node | undefined {
  const scope = coherenceOf(access);
  return scope === 'none' ? undefined : memoryScope(e, scope);
}

const flag = (name: Enumerant<'MemoryAccess'>): number => enumValue('MemoryAccess', name);
const deviceClasses: readonly StorageClass[] = ['StorageBuffer', 'PhysicalStorageBuffer'];

/** What follows the other operands of a load or a store. */
export function memoryOperands(e: Emitter, { storage, target }: Place, access: number, action: Action): Operand[] {
  let mask = access & Access.volatile ? flag('Volatile') : 0;
  const values: Operand[] = [];
  if (storage === 'PhysicalStorageBuffer' && target.numeric) {
    mask |= flag('Aligned');
    values.push(componentBytes(target.numeric));
  }
  if (e.module.hasVulkanModel && (storage === 'Workgroup' || (deviceClasses.includes(storage) && isCoherent(access)))) {
    const scope = storage === 'Workgroup' ? memoryScope(e, 'workgroup') : scopeOfAccess(e, access);
    mask |= flag('NonPrivatePointer');
    if (scope) {
      mask |= flag(action === 'read' ? 'MakePointerVisible' : 'MakePointerAvailable');
      values.push(scope);
    }
  }
  return mask === 0 ? values : [mask, ...values];
}

/** The same for a storage image. */
export function texelOrdering(e: Emitter, access: number, action: Action): ImageOperands {
  if (!e.module.hasVulkanModel || !isCoherent(access)) return [];
  return [
    [action === 'read' ? 'MakeTexelVisible' : 'MakeTexelAvailable', scopeOfAccess(e, access)],
    ['NonPrivateTexel'],
    ...(access & Access.volatile ? ([['VolatileTexel']] satisfies ImageOperands) : []),
  ];
}

const semanticsOperand = (e: Emitter, names: readonly Semantics[]): Node =>
  e.types.uint(names.reduce((all, name) => all | enumValue('MemorySemantics', name), 0));

/** Every atomic is relaxed, since barriers order it. In NIR it is volatile, which only the Vulkan model can say. */
export function atomicSemantics(e: Emitter): Node {
  return semanticsOperand(e, e.module.hasVulkanModel ? ['Volatile'] : []);
}

export const barrier: EmitIntrinsic<Intrinsic<'barrier'>> = (e, { data: { execution, scope, memory } }) => {
  const { hasVulkanModel } = e.module;
  // In GLSL450 a control barrier orders tessellation outputs by itself.
  const ordersOutputs = hasVulkanModel && (memory & Memory.output) !== 0;
  const semantics: Semantics[] = ordersOutputs ? ['OutputMemory'] : [];
  if (memory & Memory.buffer) semantics.push('UniformMemory');
  if (memory & Memory.shared && hasSharedMemory(e)) semantics.push('WorkgroupMemory');
  if (memory & Memory.image) semantics.push('ImageMemory');
  const reach = semantics.length === 0 ? 'none' : scope;
  if (reach === 'none') semantics.length = 0;
  else if (hasVulkanModel) semantics.push('AcquireRelease', 'MakeAvailable', 'MakeVisible');
  else semantics.push('AcquireRelease');

  const isPatch = hasVulkanModel && reach === 'workgroup' && e.context.shader.stage === 'tess-control';
  const order = [isPatch ? scopeOperand(e, reach) : memoryScope(e, reach), semanticsOperand(e, semantics)];
  // Either capability allows the scope of a subgroup.
  if ((execution === 'subgroup' || reach === 'subgroup') && !e.module.has('CooperativeMatrixKHR'))
    e.module.require('GroupNonUniform');
  if (execution !== 'none') return e.effect('ControlBarrier', [scopeOperand(e, execution), ...order]);
  return reach === 'none' ? order[1] : e.effect('MemoryBarrier', order);
};
