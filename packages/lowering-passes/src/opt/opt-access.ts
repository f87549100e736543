import { Access } from '@tepui/core';
import { definePass, effectOf, intrinsics, rewriteIntrinsics, someInstr } from '@tepui/nir';

const loads = new Set([intrinsics.load_ssbo, intrinsics.load_global, intrinsics.image_load]);

// prettier-ignore
const harmless = new Set([
  intrinsics.store_output, intrinsics.store_per_vertex_output, intrinsics.store_scratch, intrinsics.store_shared,
  intrinsics.shared_atomic, intrinsics.terminate, intrinsics.terminate_if, intrinsics.demote, intrinsics.demote_if,
  intrinsics.emit_vertex, intrinsics.end_primitive, intrinsics.barrier,
]);

const unchanging = Access.readonly | Access.restrict;

/** Such loads can then be merged, moved, and served by a cache that is not kept coherent. */
export const optAccess = definePass({
  name: 'opt-access',
  summary: 'Marks loads as unchanging in a shader that writes no buffer or image.',
  run(shader) {
    const mayWrite = someInstr(shader, (instr) => {
      if (instr.kind !== 'intrinsic' || harmless.has(instr.op) || effectOf(instr) !== 'writes') return false;
      const target = instr.op === intrinsics.store_deref ? instr.src(0) : undefined;
      return target?.kind !== 'deref' || ['ssbo', 'global', 'param'].includes(target.data.mode);
    });
    if (mayWrite) return false;
    return rewriteIntrinsics(shader, (_, load) => {
      const { access } = load.data;
      if (!loads.has(load.op) || access & Access.coherent || (access & unchanging) === unchanging) return undefined;
      load.data = Object.assign({}, load.data, { access: access | unchanging });
      return load;
    });
  },
});
