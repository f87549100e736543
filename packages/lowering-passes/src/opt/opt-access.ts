import { Access } from '@tepui/core';
import {
  definePass,
  effectOf,
  forEachInstr,
  intrinsics,
  isCoherent,
  isUnchanging,
  rewriteIntrinsics,
} from '@tepui/nir';
import type { IntrinsicInstr, Value } from '@tepui/nir';

const loads = new Set([intrinsics.load_ssbo, intrinsics.load_global, intrinsics.image_load]);

// prettier-ignore
const harmless = new Set([
  intrinsics.store_output, intrinsics.store_per_vertex_output, intrinsics.store_scratch, intrinsics.store_shared,
  intrinsics.shared_atomic, intrinsics.terminate, intrinsics.terminate_if, intrinsics.demote, intrinsics.demote_if,
  intrinsics.emit_vertex, intrinsics.end_primitive, intrinsics.barrier,
]);

/**
 * Such loads can then be merged, moved, and served by a cache that is not kept coherent. They are all the loads of a
 * shader that writes no buffer or image, and in Vulkan those of a `readonly` buffer whose binding is not written.
 */
export const optAccess = definePass({
  name: 'opt-access',
  summary: 'Marks the loads of memory that nothing writes as unchanging.',
  looksFor: [...loads],
  run(shader) {
    const writers: IntrinsicInstr[] = [];
    for (const fn of shader.functions) {
      forEachInstr(fn, (instr) => {
        if (instr.kind === 'intrinsic' && mayWriteDeviceMemory(instr)) writers.push(instr);
      });
    }
    const written = new Set(writers.flatMap((writer) => writer.sources().map(bindingOf)));
    const isTakenAsUnchanging = (load: IntrinsicInstr) => {
      if (shader.info.api !== 'vulkan' || load.op !== intrinsics.load_ssbo) return false;
      const binding = bindingOf(load.src(0));
      return (load.data.access & Access.readonly) !== 0 && binding !== undefined && !written.has(binding);
    };
    return rewriteIntrinsics(shader, (_, load) => {
      const { access } = load.data;
      if (!loads.has(load.op) || isCoherent(access) || isUnchanging(access)) return undefined;
      if (writers.length > 0 && !isTakenAsUnchanging(load)) return undefined;
      load.data = Object.assign({}, load.data, { access: access | Access.readonly | Access.restrict });
      return load;
    });
  },
});

function mayWriteDeviceMemory(instr: IntrinsicInstr): boolean {
  if (harmless.has(instr.op) || effectOf(instr) !== 'writes') return false;
  const target = instr.op === intrinsics.store_deref ? instr.src(0) : undefined;
  return target?.kind !== 'deref' || ['ssbo', 'global', 'param'].includes(target.data.mode);
}

/** The set and binding that a deref or a handle names. */
function bindingOf(resource: Value): string | undefined {
  const isHandle = resource.kind === 'intrinsic' && resource.op === intrinsics.resource_index;
  const place = resource.kind === 'deref' ? resource.data.variable : isHandle ? resource.data : null;
  return place?.binding === undefined ? undefined : `${place.set} ${place.binding}`;
}
