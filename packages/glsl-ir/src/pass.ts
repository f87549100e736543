import { typeName, type Ir, type PassDefinition, type PassSpec } from '@tepui/core';
import { definePassOn, sameType } from '@tepui/core/unstable';
import { visitExpressions, type Expression, type GlslShader, type LinkedShader } from './ir/index.js';
import { printGlslIr } from './ir/print.js';

/** GLSL IR, as pipelines and features refer to it. */
export const glslIr: Ir<GlslShader> = { name: 'GLSL IR', level: 1, print: printGlslIr, validate };

/** Defines a pass over GLSL IR. */
export function defineGlslPass<Options extends object = object>(
  spec: PassSpec<GlslShader, Options>,
): PassDefinition<LinkedShader, Options> {
  return definePassOn(glslIr, spec);
}

/** Catches what a rewrite most easily breaks: globals and functions that are not the shader's, and types of stores. */
function validate(shader: GlslShader): void {
  const known = new Set<object>(shader.variables);
  const problemWith = (node: Expression): string | undefined => {
    if (node.kind === 'call' && !known.has(node.callee)) return `'${node.callee.name}' does not come before its caller`;
    if (node.kind === 'variable' && !known.has(node.variable)) {
      const { storage, name } = node.variable;
      const isLocal = storage === 'local' || storage === 'parameter' || storage === 'spec-constant';
      return isLocal ? undefined : `'${name}' is not one of the shader's variables`;
    }
    if (node.kind !== 'assign' || node.operator || sameType(node.target.type, node.value.type)) return undefined;
    return `'${typeName(node.value.type)}' is assigned to '${typeName(node.target.type)}'`;
  };
  for (const fn of shader.functions) {
    visitExpressions(fn.body, (node) => {
      const problem = problemWith(node);
      if (problem) throw new Error(`invalid GLSL IR in '${fn.name}', from line ${node.location.line}: ${problem}`);
    });
    known.add(fn);
  }
}
