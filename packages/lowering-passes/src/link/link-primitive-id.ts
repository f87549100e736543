import { Builder, definePass, intrinsics, is, isOneOf, ioOps, someInstr, type Instr, type Shader } from '@tepui/nir';
import { needs } from '../needs.js';

const defaults = {
  /** Stores it whatever follows, for a fragment shader that is compiled apart. */
  always: false,
};

const declaresId = ({ stage, variables, entry }: Shader): boolean =>
  stage === 'fragment' &&
  (entry.census.has(intrinsics.load_primitive_id) || variables.some(({ builtin }) => builtin === 'primitive_id'));

const accessesId = (instr: Instr): boolean => isOneOf(instr, ioOps) && instr.data.builtin === 'primitive_id';

/**
 * For hardware whose rasterizer does not number primitives. With no geometry shader, the last stage stores the id that
 * the fragment shader reads. It runs after `lower-io`. In a vertex shader, the `load_primitive_id` that it leaves stands
 * for the primitive that the vertex provokes, and `lower-group-output` can find that.
 */
export const linkPrimitiveId = definePass({
  name: 'link-primitive-id',
  summary: 'Makes a vertex or evaluation shader store the primitive id for the fragment shader.',
  defaults,
  looksFor: ({ always }) => [always ? () => true : declaresId],
  removes: [needs.primitiveId],
  runOnProgram(shaders, { always }) {
    const last = shaders.findLast(({ stage }) => stage !== 'fragment');
    if ((last?.stage !== 'vertex' && last?.stage !== 'tess-eval') || someInstr(last, accessesId)) return false;
    const reads = (instr: Instr) => accessesId(instr) || is(instr, intrinsics.load_primitive_id);
    if (!always && !shaders.some((shader) => declaresId(shader) && someInstr(shader, reads))) return false;
    const b = new Builder(last.entry);
    const indices = { builtin: 'primitive_id', range: 1, type: 'int' } as const;
    b.intrinsic(intrinsics.store_output, [b.systemValue('primitive_id'), b.int(0)], indices);
    return true;
  },
});
