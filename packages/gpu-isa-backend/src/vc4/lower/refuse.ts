import {
  definePass,
  forEachInstr,
  imageOps,
  intrinsics,
  type Instr,
  type IntrinsicName,
  type IntrinsicOp,
  type MemorySpace,
} from '@tepui/nir';
import { unsupported } from '../unsupported.js';

const noStorage = 'has no storage buffers or atomic counters';

const missingMemory: Readonly<Partial<Record<MemorySpace | 'deref', string>>> = {
  ssbo: noStorage,
  global: noStorage,
  counter: noStorage,
  'push-constant': 'has no push constants',
};

const lacking = (reason: string, ...names: IntrinsicName[]) =>
  names.map((name): [IntrinsicOp, string] => [intrinsics[name], reason]);

// prettier-ignore
const missingIntrinsics = new Map([
  ...lacking(noStorage, 'get_ssbo_size'),
  ...imageOps.map((op): [IntrinsicOp, string] => [op, 'has no storage images']),
  ...lacking('does not number vertices, instances or primitives',
    'load_vertex_id', 'load_instance_id', 'load_instance_index', 'load_base_vertex', 'load_base_instance', 'load_draw_id', 'load_primitive_id'),
  ...lacking('shades whole pixels, at their centres',
    'load_sample_id', 'load_sample_position', 'load_sample_mask_in', 'load_barycentric_at_sample', 'load_barycentric_at_offset'),
  ...lacking('has no subgroup operations',
    'vote_any', 'vote_all', 'vote_ieq', 'vote_feq', 'elect', 'ballot', 'read_first_invocation', 'read_invocation', 'shuffle',
    'reduce', 'inclusive_scan', 'exclusive_scan', 'load_num_subgroups', 'load_subgroup_id', 'load_subgroup_size',
    'load_subgroup_invocation', 'load_subgroup_eq_mask', 'load_subgroup_ge_mask', 'load_subgroup_gt_mask',
    'load_subgroup_le_mask', 'load_subgroup_lt_mask'),
  ...lacking('does not tell helper lanes from others', 'load_helper_invocation', 'is_helper_invocation'),
]);

const fragmentInputs: readonly IntrinsicOp[] = [
  intrinsics.load_frag_coord,
  intrinsics.load_point_coord,
  intrinsics.load_front_facing,
  intrinsics.load_interpolated_input,
];

function objection(instr: Instr, isVertex: boolean): string | undefined {
  if (instr.components > 0 && instr.bitSize !== 1 && instr.bitSize !== 32) return `has no ${instr.bitSize}-bit values`;
  if (instr.kind !== 'intrinsic') return undefined;
  const { op } = instr;
  if (isVertex && fragmentInputs.includes(op)) return `has no ${op.name} in a vertex shader`;
  return (op.memory && missingMemory[op.memory.space]) ?? missingIntrinsics.get(op);
}

/** Run it after optimising, so that dead code does no harm, and before lowering hides what the source asked for. */
export const refuse = definePass({
  name: 'vc4-refuse',
  summary: 'Refuses the stages, types and kinds of memory that VideoCore IV lacks.',
  run(shader) {
    if (shader.stage !== 'vertex' && shader.stage !== 'fragment') {
      throw unsupported(`has no ${shader.stage} stage`, shader);
    }
    forEachInstr(shader.entry, (instr) => {
      const reason = objection(instr, shader.stage === 'vertex');
      if (reason) throw unsupported(reason, shader, instr);
    });
    return false;
  },
});
