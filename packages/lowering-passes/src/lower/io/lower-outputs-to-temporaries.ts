import { Builder, createVariable, definePass, features, rewriteInstrs, sought } from '@tepui/nir';

/**
 * For hardware that exports each output once, at the end. The shader works on local copies, which it may index and read
 * back freely. Stages whose outputs are seen before the end (tessellation control, geometry) are left alone.
 */
export const lowerOutputsToTemporaries = definePass({
  name: 'lower-outputs-to-temporaries',
  summary: 'Keeps outputs in local variables, and copies each out once, at the end of the shader.',
  looksFor: [sought.variables('output')],
  rejects: [features.calls, features.returns, features.initializers],
  introduces: [features.copies, features.derefs.local],
  run(shader) {
    if (shader.stage === 'tess-control' || shader.stage === 'geometry') return false;
    // After `lower-io`, the derefs that are left are dead, and a copy would overwrite what has been stored.
    if (!features.derefs.output.presentIn(shader)) return false;
    const { entry } = shader;
    const outputs = shader.variables.filter(({ mode }) => mode === 'output');
    const copies = new Map(outputs.map((output) => [output, createVariable(output.name, output.type, 'local')]));
    const used = new Set<unknown>();
    const progress = rewriteInstrs(shader, 'deref', (_, deref) => {
      const copy = deref.data.variable && copies.get(deref.data.variable);
      if (!copy) return undefined;
      used.add(copy);
      deref.data = { type: deref.data.type, mode: 'local', variable: copy, field: deref.data.field };
      return deref;
    });
    const b = new Builder(entry);
    for (const [output, copy] of copies) {
      if (used.has(copy)) b.copy(b.derefVar(output), b.derefVar(entry.addLocal(copy)));
    }
    return progress;
  },
});
