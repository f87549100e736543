/** Features of GLSL IR. Each has the name of the NIR feature that translation would make of it. */
import type { Feature } from '@tepui/core';
import { glslIr, visitExpressions, type GlslShader, type Variable } from '@tepui/glsl-ir/unstable';

export const isShared = (variable: Variable) => variable.storage === 'shared';
export const isUniformBlock = (variable: Variable) => variable.storage === 'uniform' && variable.block !== undefined;
export const isStorageBlock = (variable: Variable) => variable.storage === 'buffer';

function references(name: string, test: (variable: Variable) => boolean): Feature<GlslShader> {
  const presentIn = ({ functions }: GlslShader) => {
    let found = false;
    for (const { body } of functions) {
      visitExpressions(body, (node) => (found ||= node.kind === 'variable' && test(node.variable)));
    }
    return found;
  };
  return { name, ir: glslIr, presentIn };
}

export const sharedReferences = references('shared-derefs', isShared);
export const uniformBlockReferences = references('ubo-derefs', isUniformBlock);
export const storageBlockReferences = references('ssbo-derefs', isStorageBlock);
