import { definePass, forEachInstr, type Instr } from '@tepui/nir';
import { unsupported } from '../unsupported.js';

/** By the name of an intrinsic. */
const missingFeatures: readonly [RegExp, string][] = [
  [/ssbo|global|counter/, 'has no storage buffers or atomic counters'],
  [/^image_/, 'has no storage images'],
  [/push_constant/, 'has no push constants'],
  [/^load_(vertex_id|instance_|base_|draw_id|primitive_id)/, 'does not number vertices, instances or primitives'],
  [/^load_(sample_|barycentric_at)/, 'shades whole pixels, at their centres'],
  [/subgroup|vote|ballot|elect|shuffle|invocation$|reduce|_scan/, 'has no subgroup operations'],
];

const fragmentInputs = /^load_(frag_coord|point_coord|front_facing|interpolated_input)$/;

function objection(instr: Instr, isVertex: boolean): string | undefined {
  if (instr.components > 0 && instr.bitSize !== 1 && instr.bitSize !== 32) return `has no ${instr.bitSize}-bit values`;
  if (instr.kind !== 'intrinsic') return undefined;
  if (isVertex && fragmentInputs.test(instr.op.name)) return `has no ${instr.op.name} in a vertex shader`;
  return missingFeatures.find(([pattern]) => pattern.test(instr.op.name))?.[1];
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
