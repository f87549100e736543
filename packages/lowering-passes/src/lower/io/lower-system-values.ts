import { CompileError } from '@tepui/core';
import { definePass, derefPath, features, intrinsics, opcodeFeature, rewriteIntrinsics, sought } from '@tepui/nir';
import type { SystemValue } from '@tepui/nir';
import { systemValueShapes } from '@tepui/nir/unstable';
import { accessedDeref } from '../../shared/deref-access.js';

const systemValueLoads = (Object.keys(systemValueShapes) as SystemValue[]).map((name) =>
  opcodeFeature(intrinsics[`load_${name}`]),
);

/** Turns each read of a system-value variable into its own intrinsic, which can be moved, merged and selected alone. */
export const lowerSystemValues = definePass({
  name: 'lower-system-values',
  summary: 'Turns reads of system-value variables into intrinsics.',
  looksFor: [sought.variables('system-value')],
  rejects: [features.calls, features.copies],
  removes: [features.derefs['system-value']],
  introduces: [features.vecs, ...systemValueLoads],
  run: (shader) =>
    rewriteIntrinsics(shader, (b, instr) => {
      const deref = accessedDeref(instr);
      if (deref?.data.mode !== 'system-value' || !deref.data.variable) return undefined;
      const { builtin = '', name, type } = deref.data.variable;
      if (!Object.hasOwn(systemValueShapes, builtin)) {
        throw CompileError.of('invalid', `'${name}' is not a system value`, instr.location);
      }
      const value = b.systemValue(builtin as SystemValue);
      if (instr.bitSize === 64) return b.pack_64_2x32_split(b.channel(value, 0), b.channel(value, 1));
      const step = derefPath(deref).at(1);
      return step && type.kind === 'vector' ? b.extract(value, step.src(1)) : value;
    }),
});
