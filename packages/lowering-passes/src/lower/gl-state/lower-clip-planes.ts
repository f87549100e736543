import { arrayType, memberCount, numericType } from '@tepui/core';
import { createVariable, definePass, type Shader, type Variable } from '@tepui/nir';
import {
  lastVertexStage,
  makePrivate,
  stateFeatures,
  stateUniform,
  usedBuiltin,
  whenOutputsAreFinal,
} from './interface.js';

const maxClipPlanes = 8;

/**
 * For hardware that clips by every distance that a shader writes. A disabled plane's is raised to at least 0; a shader
 * that writes none gets them from `gl_ClipVertex`, or else its position, and the uniform `gl_ClipPlane`.
 */
export const lowerClipPlanes = definePass({
  name: 'lower-clip-planes',
  summary: "Turns OpenGL's user clip planes, of which the mask `enabled` are on, into clip distances.",
  introduces: stateFeatures,
  defaults: { enabled: 0 },
  runOnProgram(shaders, { enabled }) {
    const shader = lastVertexStage(shaders);
    if (!shader) return false;
    const distances = usedBuiltin(shader, 'output', 'clip_distance');
    const clipVertex = usedBuiltin(shader, 'output', 'clip_vertex');
    if (clipVertex) makePrivate(shader, clipVertex);
    if (distances) return neutralizeDisabled(shader, distances, enabled) || clipVertex !== undefined;
    const vertex = clipVertex ?? usedBuiltin(shader, 'output', 'position');
    if (!vertex || enabled === 0) return clipVertex !== undefined;
    computeDistances(shader, vertex, enabled);
    return true;
  },
});

function planesBelow(count: number): number[] {
  return Array.from({ length: count }, (_, plane) => plane);
}

function neutralizeDisabled(shader: Shader, distances: Variable, enabled: number): boolean {
  const disabled = planesBelow(memberCount(distances.type)).filter((plane) => !(enabled & (1 << plane)));
  whenOutputsAreFinal(shader, (b) => {
    for (const plane of disabled) {
      const distance = b.derefMember(b.derefVar(distances), plane);
      b.store(distance, b.fmax(b.load(distance), b.float(0)));
    }
  });
  return disabled.length > 0;
}

function computeDistances(shader: Shader, vertex: Variable, enabled: number): void {
  const count = 32 - Math.clz32(enabled);
  const equations = stateUniform(shader, 'gl_ClipPlane', arrayType(numericType('float', 4), maxClipPlanes));
  const type = arrayType(numericType('float'), count);
  shader.variables = shader.variables.filter(({ mode, builtin }) => mode !== 'output' || builtin !== 'clip_distance');
  const distances = shader.addVariable(createVariable('gl_ClipDistance', type, 'output', { builtin: 'clip_distance' }));
  whenOutputsAreFinal(shader, (b) => {
    for (const plane of planesBelow(count)) {
      const distance =
        enabled & (1 << plane)
          ? b.fdot(b.loadVar(vertex), b.load(b.derefMember(b.derefVar(equations), plane)))
          : b.float(0);
      b.store(b.derefMember(b.derefVar(distances), plane), distance);
    }
  });
}
