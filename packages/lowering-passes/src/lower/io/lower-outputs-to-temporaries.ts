import {
  Builder,
  createVariable,
  definePass,
  features,
  forEachInstr,
  fullMask,
  intrinsics,
  is,
  rewriteInstrs,
  sought,
  type Instr,
  type NirFunction,
  type Variable,
} from '@tepui/nir';
import { insertInstr } from '@tepui/nir/unstable';
import { needs } from '../../needs.js';

/**
 * For hardware that exports each output once, at the end. The shader works on local copies, which it may index and read
 * back freely. Stages whose outputs are seen before the end (tessellation control, geometry, mesh) are left alone.
 */
export const lowerOutputsToTemporaries = definePass({
  name: 'lower-outputs-to-temporaries',
  summary: 'Keeps outputs in local variables, and copies each out once, at the end of the shader.',
  looksFor: [sought.variables('output')],
  rejects: [features.calls, features.returns, features.initializers],
  removes: [needs.scatteredOutputs],
  introduces: [features.copies, features.derefs.local, needs.localVariables],
  run(shader) {
    if (['tess-control', 'geometry', 'mesh'].includes(shader.stage)) return false;
    const { entry } = shader;
    const uses = outputUses(entry);
    const copies = new Map<Variable | null, Variable>();
    const b = new Builder(entry);
    const { version } = entry;
    /** A copy counts as the last statement that names its output. */
    const places = new Map<Variable, Instr['location']>();
    for (const output of shader.variables) {
      const use = uses.get(output);
      if (use === 'other') copies.set(output, entry.addLocal(createVariable(output.name, output.type, 'local')));
    }
    if (copies.size > 0) {
      rewriteInstrs(shader, 'deref', (_, deref) => {
        const copy = copies.get(deref.data.variable);
        if (copy) places.set(copy, deref.location);
        if (copy) deref.data = { type: deref.data.type, mode: 'local', variable: copy, field: deref.data.field };
        return copy && deref;
      });
    }
    for (const output of shader.variables) {
      if (output.mode !== 'output') continue;
      const use = uses.get(output);
      const copy = copies.get(output);
      b.location = copy && places.get(copy);
      if (copy) b.copy(b.derefVar(output), b.derefVar(copy));
      else if (use && use !== 'other') insertInstr(use, entry.body.last, null);
    }
    return entry.version !== version;
  },
});

/** For each output that is accessed: its only access, if that always runs and stores all of it. It then needs no copy. */
function outputUses(entry: NirFunction): Map<Variable | null, Instr | 'other'> {
  const uses = new Map<Variable | null, Instr | 'other'>();
  forEachInstr(entry, (instr) => {
    if (instr.kind !== 'intrinsic') return;
    for (let i = 0; i < instr.srcCount; i++) {
      const deref = instr.src(i);
      if (deref.kind !== 'deref' || deref.data.mode !== 'output') continue;
      const isWhole =
        is(instr, intrinsics.store_deref) &&
        deref.op === 'var' &&
        instr.data.writeMask === fullMask(instr.src(1).components);
      const isOnly = isWhole && instr.block.list === entry.body && !uses.has(deref.data.variable);
      uses.set(deref.data.variable, isOnly ? instr : 'other');
    }
  });
  return uses;
}
