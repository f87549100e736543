import { numericType } from '@tepui/core';
import { definePass, type Shader } from '@tepui/nir';
import { adjustInput, stateFeatures, stateUniform, usedBuiltin } from './interface.js';

/**
 * For a driver that stores OpenGL's bottom row first, on hardware that counts both fragment and sprite coordinates
 * from the first row and has pixel centres at halves. An upper-left origin reads the uniform `gl_FramebufferHeight`.
 * Linking does as much for `gl_FragCoord` unasked, unless the shader might be Vulkan's.
 */
export const lowerWindowCoordinates = definePass({
  name: 'lower-window-coordinates',
  summary: "Applies OpenGL's conventions to gl_FragCoord and gl_PointCoord.",
  introduces: stateFeatures,
  run: (shader) =>
    shader.stage === 'fragment' &&
    [adjustFragCoord(shader, shader.info.api === 'opengl'), flipPointCoord(shader)].includes(true),
});

/** Compiles in the pixel centre that the shader asks for, and if `flips` its origin too. */
export function adjustFragCoord(shader: Shader, flips: boolean): boolean {
  const { pixelCenterInteger } = shader.info;
  const originUpperLeft = flips && shader.info.originUpperLeft;
  const fragCoord = (originUpperLeft || pixelCenterInteger) && usedBuiltin(shader, 'system-value', 'frag_coord');
  if (!fragCoord) return false;
  adjustInput(shader, fragCoord, (b, original) => {
    const [x, y, z, w] = b.channels(b.loadVar(original));
    const height = originUpperLeft && b.loadVar(stateUniform(shader, 'gl_FramebufferHeight', numericType('float')));
    const centered = b.vec([x, height ? b.fsub(height, y) : y]);
    b.storeVar(fragCoord, b.vec([pixelCenterInteger ? b.fsub(centered, b.float(0.5)) : centered, z, w]));
  });
  shader.info = { ...shader.info, pixelCenterInteger: false, ...(flips && { originUpperLeft: false }) };
  return true;
}

function flipPointCoord(shader: Shader): boolean {
  const pointCoord = usedBuiltin(shader, 'system-value', 'point_coord');
  if (!pointCoord) return false;
  adjustInput(shader, pointCoord, (b, original) => {
    const [s, t] = b.channels(b.loadVar(original));
    b.storeVar(pointCoord, b.vec([s, b.fsub(b.float(1), t)]));
  });
  return true;
}
