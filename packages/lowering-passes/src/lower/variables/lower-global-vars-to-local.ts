import { definePass, features, forEachInstr, rewriteInstrs, sought } from '@tepui/nir';
import { callbacksOf } from '@tepui/nir/unstable';

/** Once there is one function, a private variable is as good as a local one, and can become SSA values. One that a callback uses stays. */
export const lowerGlobalVarsToLocal = definePass({
  name: 'lower-global-vars-to-local',
  summary: 'Makes private variables local to the entry point.',
  looksFor: [sought.variables('private')],
  rejects: [features.calls],
  removes: [features.privateVariables],
  introduces: [features.derefs.local],
  run(shader) {
    const callbacks = callbacksOf(shader);
    const moved = new Set(shader.variables.filter(({ mode }) => mode === 'private'));
    for (const fn of callbacks) {
      forEachInstr(fn, (instr) => instr.kind === 'deref' && instr.data.variable && moved.delete(instr.data.variable));
    }
    if (moved.size === 0) return false;
    shader.functions = [shader.entry, ...callbacks];
    shader.variables = shader.variables.filter((variable) => !moved.has(variable));
    for (const variable of moved) shader.entry.addLocal(variable).mode = 'local';
    rewriteInstrs(shader, 'deref', (_, deref) => {
      if (deref.data.mode !== 'private' || deref.data.variable?.mode !== 'local') return undefined;
      deref.data = Object.assign({}, deref.data, { mode: 'local' });
      return deref;
    });
    return true;
  },
});
