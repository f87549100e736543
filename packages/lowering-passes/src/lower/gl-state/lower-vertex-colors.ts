import { numericType } from '@tepui/core';
import { createVariable, definePass, type Shader } from '@tepui/nir';
import { adjustInput, lastVertexStage, stateFeatures, usedBuiltin, whenOutputsAreFinal } from './interface.js';

/** A fragment shader's colour inputs, and the outputs that feed each. */
const colors = [
  { input: 'color', front: 'front_color', back: 'back_color', backName: 'gl_BackColor' },
  {
    input: 'secondary_color',
    front: 'front_secondary_color',
    back: 'back_secondary_color',
    backName: 'gl_BackSecondaryColor',
  },
] as const;

/** For hardware that treats the compatibility profile's colours like any other varying. */
export const lowerVertexColors = definePass({
  name: 'lower-vertex-colors',
  summary: "Compiles in OpenGL's clamping, flat shading and two-sided selection of the built-in colours.",
  introduces: stateFeatures,
  defaults: { clamp: true, flat: false, twoSided: false },
  runOnProgram(shaders, { clamp, flat, twoSided }) {
    const producer = lastVertexStage(shaders);
    const fragment = shaders.find(({ stage }) => stage === 'fragment');
    return [
      clamp && producer && clampColors(producer),
      flat && fragment && flattenColors(fragment),
      twoSided && fragment && selectSides(fragment),
    ].includes(true);
  },
});

function clampColors(shader: Shader): boolean {
  const outputs = colors
    .flatMap(({ front, back }) => [front, back])
    .flatMap((builtin) => usedBuiltin(shader, 'output', builtin) ?? []);
  if (outputs.length === 0) return false;
  whenOutputsAreFinal(shader, (b) => {
    for (const output of outputs) b.storeVar(output, b.fsat(b.loadVar(output)));
  });
  return true;
}

function flattenColors(shader: Shader): boolean {
  const unqualified = colors
    .flatMap(({ input }) => usedBuiltin(shader, 'input', input) ?? [])
    .filter(({ interpolation }) => interpolation === 'default');
  for (const input of unqualified) input.interpolation = 'flat';
  return unqualified.length > 0;
}

function selectSides(shader: Shader): boolean {
  let progress = false;
  for (const { input: builtin, back, backName } of colors) {
    const input = usedBuiltin(shader, 'input', builtin);
    if (!input) continue;
    const frontFacing =
      shader.variables.find((variable) => variable.builtin === 'front_facing') ??
      shader.addVariable(
        createVariable('gl_FrontFacing', numericType('bool'), 'system-value', { builtin: 'front_facing' }),
      );
    adjustInput(shader, input, (b, frontColor) => {
      const backColor = shader.addVariable({ ...frontColor, name: backName, builtin: back });
      b.storeVar(input, b.bcsel(b.loadVar(frontFacing), b.loadVar(frontColor), b.loadVar(backColor)));
    });
    progress = true;
  }
  return progress;
}
