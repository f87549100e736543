import { definePass } from '@tepui/nir';
import { adjustInput, stateFeatures, usedBuiltin } from './interface.js';

/** For a driver that draws each of OpenGL's quads as two triangles, which hardware then numbers separately. */
export const lowerQuadPrimitiveId = definePass({
  name: 'lower-quad-primitive-id',
  summary: "Makes a fragment shader's gl_PrimitiveID count pairs of triangles.",
  introduces: stateFeatures,
  run(shader) {
    const id = usedBuiltin(shader, 'input', 'primitive_id');
    if (id) adjustInput(shader, id, (b, original) => b.storeVar(id, b.ushr(b.loadVar(original), b.int(1))));
    return id !== undefined;
  },
});
