import { definePass, forEachInstr, hasIndex, imageOps, intrinsics } from '@tepui/nir';
import type { Instr, IntrinsicName, IntrinsicOp } from '@tepui/nir';
import { unsupported } from '../unsupported.js';

const lacking = (reason: string, ...names: IntrinsicName[]) =>
  names.map((name): [IntrinsicOp, string] => [intrinsics[name], reason]);

// prettier-ignore
const missingIntrinsics = new Map([
  ...imageOps.map((op): [IntrinsicOp, string] => [op, 'has no storage images']),
  ...lacking('does not tell a shader which sample it is shading', 'load_sample_id', 'load_sample_position', 'load_sample_mask_in'),
  ...lacking('has no subgroup operations but votes, `elect` and reading the first invocation',
    'ballot', 'read_invocation', 'shuffle', 'reduce', 'inclusive_scan', 'exclusive_scan', 'load_num_subgroups',
    'load_subgroup_id', 'load_subgroup_size', 'load_subgroup_invocation', 'load_subgroup_eq_mask', 'load_subgroup_ge_mask',
    'load_subgroup_gt_mask', 'load_subgroup_le_mask', 'load_subgroup_lt_mask'),
]);

function objection(instr: Instr): string | undefined {
  if (instr.components > 0 && instr.bitSize !== 1 && instr.bitSize !== 32) return `has no ${instr.bitSize}-bit values`;
  if (instr.kind === 'tex' && instr.data.sparse) return 'has no sparse textures';
  if (instr.kind === 'tex' && instr.data.sources.includes('min_lod')) return 'cannot clamp the level of detail';
  if (instr.kind !== 'intrinsic') return undefined;
  if (hasIndex(instr, 'atomic') && instr.data.atomic.startsWith('f')) return 'has no float atomics';
  return missingIntrinsics.get(instr.op);
}

/** Run it after optimising, so that dead code does no harm. */
export const refuse = definePass({
  name: 'i965-refuse',
  summary: 'Refuses the types and operations that the i965 target lacks.',
  run(shader) {
    const { derivativeGroup, subgroupSize } = shader.info;
    if (derivativeGroup) throw unsupported('has no derivatives in a compute shader', shader);
    if (subgroupSize) throw unsupported('cannot promise a subgroup size', shader);
    forEachInstr(shader.entry, (instr) => {
      const reason = objection(instr);
      if (reason) throw unsupported(reason, shader, instr);
    });
    return false;
  },
});
