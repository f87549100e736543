import { definePass, features, type Shader } from '@tepui/nir';
import { needs } from '../../needs.js';
import { makingPhis } from '../../shared/phis.js';
import { promoteLocals } from '../../shared/promote-locals.js';
import { GeometryOutput } from './geometry-output.js';
import { lowerVertexOutput } from './vertex-output.js';

/** `size-groups` gives vertices to a group only in the last stage, and this pass gives it its first shared memory. */
const awaitsLowering = ({ info }: Shader): boolean => info.groupVertices !== undefined && info.sharedSize === undefined;

/**
 * Runs after `size-groups`, on outputs at constant offsets. What is left stores each output once, at its end, in the
 * lanes that export a vertex. Emitted vertices, primitives and transform feedback become `groupIntrinsics`.
 */
export const lowerGroupOutput = definePass({
  name: 'lower-group-output',
  summary: "Makes a group's lanes export its vertices and primitives, and capture them for transform feedback.",
  looksFor: [awaitsLowering],
  rejects: [features.calls, features.returns, features.derefs.output],
  removes: [needs.groupOutput],
  introduces: [features.phis, features.vecs],
  run(shader, _, context) {
    if (!awaitsLowering(shader)) return false;
    if (shader.stage === 'geometry') new GeometryOutput(shader).lower();
    else lowerVertexOutput(shader);
    makingPhis(shader, context, promoteLocals);
    return true;
  },
});
