import { createVariable, definePass } from '@tepui/nir';
import { makePrivate, stateFeatures, usedBuiltin, whenOutputsAreFinal } from './interface.js';

/** For hardware that cannot send one output to every colour target. */
export const lowerFragColor = definePass({
  name: 'lower-frag-color',
  summary: 'Replaces gl_FragColor by an output for each of `targets` colour targets.',
  introduces: stateFeatures,
  defaults: { targets: 1 },
  run(shader, { targets }) {
    const color = usedBuiltin(shader, 'output', 'frag_color');
    if (!color) return false;
    makePrivate(shader, color);
    const outputs = Array.from({ length: targets }, (_, location) =>
      shader.addVariable(createVariable(`gl_FragData${location}`, color.type, 'output', { location })),
    );
    whenOutputsAreFinal(shader, (b) => {
      for (const output of outputs) b.storeVar(output, b.loadVar(color));
    });
    return true;
  },
});
