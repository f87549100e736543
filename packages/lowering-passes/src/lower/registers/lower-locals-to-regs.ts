import { memberCount } from '@tepui/core';
import { definePass, derefPath, features, hasIndex, intrinsics, rewriteIntrinsics, sought } from '@tepui/nir';
import type { Builder, DerefInstr, Intrinsic, Variable } from '@tepui/nir';
import { valueShape } from '@tepui/nir/unstable';
import { accessedDeref, enclosingVector } from '../../shared/deref-access.js';
import { Offset } from '../../shared/offset.js';
import { declareRegister, loadRegister, storeRegister, type RegisterPlace } from './register-access.js';

type Registers = Map<Variable | null, Map<string, Intrinsic<'decl_reg'>>>;

/**
 * Puts the local variables that SSA could not take into registers, for hardware that can index its register file. Each
 * field of a structure gets its own register, with an element for every array element and matrix column on its path.
 */
export const lowerLocalsToRegs = definePass({
  name: 'lower-locals-to-regs',
  summary: 'Turns local variables into registers, which can be indexed.',
  looksFor: [sought.variables('local')],
  rejects: [features.calls, features.copies, features.initializers, features.specConstants],
  removes: [features.derefs.local],
  introduces: [features.registers, features.vecs],
  run(shader) {
    const registers: Registers = new Map();
    return rewriteIntrinsics(shader, (b, access) => {
      const deref = accessedDeref(access);
      if (deref?.data.mode !== 'local') return undefined;
      const vector = enclosingVector(deref);
      const channel = vector && deref.src(1);
      const place = placeOf(b, derefPath(vector ?? deref), registers);
      if (access.op === intrinsics.load_deref) {
        return channel ? b.extract(loadRegister(b, place), channel) : loadRegister(b, place);
      }
      if (channel) storeRegister(b, place, b.insertAt(loadRegister(b, place), channel, access.src(1)));
      else storeRegister(b, place, access.src(1), hasIndex(access, 'writeMask') ? access.data.writeMask : undefined);
      return null;
    });
  },
});

function placeOf(b: Builder, path: readonly DerefInstr[], registers: Registers): RegisterPlace {
  const index = new Offset(b);
  let elements = 1;
  for (let i = path.length - 1; i > 0; i--) {
    if (path[i].op !== 'array') continue;
    index.add(path[i].src(1), elements);
    elements *= memberCount(path[i - 1].data.type);
  }
  const { variable, type } = path[path.length - 1].data;
  const shape = valueShape(type);
  if (!shape) throw new TypeError('only scalars and vectors are loaded and stored');
  const fields = path.map(({ data }) => data.field).join();
  const ofVariable = registers.get(variable) ?? new Map<string, Intrinsic<'decl_reg'>>();
  const register = ofVariable.get(fields) ?? declareRegister(b.fn, shape, elements);
  registers.set(variable, ofVariable.set(fields, register));
  const element = index.variablePart();
  return { register, base: index.constant, element: element.kind === 'const' ? undefined : element };
}
