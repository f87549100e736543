import { definePass, features, rewriteInstrs } from '@tepui/nir';

/** Once there is one function, a private variable is as good as a local one, and can become SSA values. */
export const lowerGlobalVarsToLocal = definePass({
  name: 'lower-global-vars-to-local',
  summary: 'Makes private variables local to the entry point.',
  looksFor: [(shader) => features.privateVariables.presentIn(shader)],
  rejects: [features.calls],
  removes: [features.privateVariables],
  introduces: [features.derefs.local],
  run(shader) {
    const moved = shader.variables.filter(({ mode }) => mode === 'private');
    if (moved.length === 0) return false;
    shader.functions = [shader.entry];
    shader.variables = shader.variables.filter(({ mode }) => mode !== 'private');
    for (const variable of moved) shader.entry.addLocal(variable).mode = 'local';
    rewriteInstrs(shader, 'deref', (_, deref) => {
      if (deref.data.mode !== 'private') return undefined;
      deref.data = Object.assign({}, deref.data, { mode: 'local' });
      return deref;
    });
    return true;
  },
});
