import { Access } from '@tepui/core';
import {
  definePass,
  effectOf,
  forEachInstr,
  intrinsics,
  is,
  isOneOf,
  memorySpaceOf,
  rewriteIntrinsics,
} from '@tepui/nir';
import type { IntrinsicInstr, MemorySpace, Value } from '@tepui/nir';
import { isCoherent, isUnchanging } from '@tepui/nir/unstable';

const loads = [intrinsics.load_ssbo, intrinsics.load_global, intrinsics.image_load];

/** Side effects that reach no memory. Any other that names none, such as a plug-in's, may write anything. */
// prettier-ignore
const harmless = [
  intrinsics.terminate, intrinsics.terminate_if, intrinsics.demote, intrinsics.demote_if,
  intrinsics.emit_vertex, intrinsics.end_primitive, intrinsics.barrier,
];
const deviceMemory: readonly MemorySpace[] = ['ssbo', 'global', 'image', 'counter', 'param'];

/**
 * Marks the loads of memory that nothing writes, so that they can be merged, moved, and served by a cache that is not
 * kept coherent. Those are all the loads of a shader that writes no buffer or image, and in Vulkan the loads of a
 * `readonly` buffer whose binding is not written.
 */
export const optAccess = definePass({
  name: 'opt-access',
  summary: 'Marks the loads of memory that nothing writes as unchanging.',
  looksFor: loads,
  run(shader) {
    const writers: IntrinsicInstr[] = [];
    for (const fn of shader.functions) {
      forEachInstr(fn, (instr) => {
        if (instr.kind === 'intrinsic' && mayWriteDeviceMemory(instr)) writers.push(instr);
      });
    }
    const written = new Set(writers.flatMap((writer) => writer.sources().map(bindingOf)));
    const isTakenAsUnchanging = (load: IntrinsicInstr) => {
      if (shader.info.api !== 'vulkan' || !is(load, intrinsics.load_ssbo)) return false;
      const binding = bindingOf(load.src(0));
      return (load.data.access & Access.readonly) !== 0 && binding !== undefined && !written.has(binding);
    };
    return rewriteIntrinsics(shader, (_, load) => {
      if (!isOneOf(load, loads)) return undefined;
      const { access } = load.data;
      if (isCoherent(access) || isUnchanging(access)) return undefined;
      if (writers.length > 0 && !isTakenAsUnchanging(load)) return undefined;
      load.data = Object.assign({}, load.data, { access: access | Access.readonly | Access.restrict });
      return load;
    });
  },
});

function mayWriteDeviceMemory(instr: IntrinsicInstr): boolean {
  if (effectOf(instr) !== 'writes') return false;
  const space = memorySpaceOf(instr);
  return space ? deviceMemory.includes(space) : !isOneOf(instr, harmless);
}

/** The set and binding that a deref or a handle names. */
function bindingOf(resource: Value): string | undefined {
  const handle = is(resource, intrinsics.resource_index) ? resource.data : null;
  const place = resource.kind === 'deref' ? resource.data.variable : handle;
  return place?.binding === undefined ? undefined : `${place.set} ${place.binding}`;
}
