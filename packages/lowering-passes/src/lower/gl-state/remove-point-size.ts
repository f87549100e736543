import { definePass } from '@tepui/nir';
import { lastVertexStage, makePrivate, stateFeatures, usedBuiltin } from './interface.js';

/** For hardware that always uses a size that the shader writes. One that transform feedback captures stays. */
export const removePointSize = definePass({
  name: 'remove-point-size',
  summary: "Keeps gl_PointSize from the rasterizer, for when OpenGL's program point size is disabled.",
  introduces: stateFeatures,
  runOnProgram(shaders) {
    const shader = lastVertexStage(shaders);
    const size = shader && usedBuiltin(shader, 'output', 'point_size');
    if (!size || size.xfbOffset !== undefined) return false;
    makePrivate(shader, size);
    return true;
  },
});
