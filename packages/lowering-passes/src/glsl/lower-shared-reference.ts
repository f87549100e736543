import { CompileError, explicitSize, layOut, type Packing } from '@tepui/core';
import { alignUp } from '@tepui/core/unstable';
import { defineGlslPass, type Variable } from '@tepui/glsl-ir/unstable';
import { refuseSpecSized } from '../shared/spec-sizes.js';
import { isShared, sharedReferences } from './features.js';
import { lowerReferences } from './lower-references.js';
import type { Memory } from './memory-place.js';

/**
 * Lays the `shared` variables out one after another, and turns their loads, stores and atomics into intrinsics on a
 * byte offset, for a driver that lowers memory access before NIR.
 */
export const lowerSharedReference = defineGlslPass({
  name: 'lower-shared-reference',
  summary: 'Turns loads, stores and atomics on shared variables into GLSL IR intrinsics on a byte offset.',
  defaults: { packing: 'std430' as Packing },
  choices: { packing: ['std140', 'std430', 'scalar'] },
  removes: [sharedReferences],
  run(shader, { packing }) {
    const memories = new Map<Variable, Memory>();
    for (const variable of shader.variables.filter(isShared)) {
      refuseSpecSized('lower-shared-reference', `'${variable.name}'`, variable.type, variable.location);
      if (variable.value) {
        const message = `'lower-shared-reference' cannot keep the initialiser of '${variable.name}'`;
        throw CompileError.of('unsupported', message, variable.location);
      }
      // Blocks have their own layout, and overlap. A shader that has one has no other shared variable.
      const { type, size, align } = variable.block
        ? { type: variable.type, size: explicitSize(variable.type), align: 1 }
        : layOut(variable.type, packing);
      const offset = variable.block ? 0 : alignUp(shader.sharedSize ?? 0, align);
      memories.set(variable, { block: undefined, type, offset });
      shader.sharedSize = Math.max(shader.sharedSize ?? 0, offset + size);
    }
    if (memories.size === 0) return false;
    lowerReferences(shader, memories);
    shader.variables = shader.variables.filter((variable) => !memories.has(variable));
    return true;
  },
});
