import { bypassCopies, copiedValue, definePass, eachFunction, forEachInstr } from '@tepui/nir';

/** Makes instructions read past moves and vectors, which `optDce` can then remove. */
export const optCopyProp = definePass({
  name: 'opt-copy-prop',
  summary: 'Makes instructions read past moves and vectors.',
  run: (shader) =>
    eachFunction(shader, (fn) => {
      const { version } = fn;
      forEachInstr(fn, (instr) => {
        if (instr.kind !== 'alu') return;
        bypassCopies(instr);
        const original = copiedValue(instr);
        if (original) instr.replaceWith(original);
      });
      return fn.version !== version;
    }),
});
