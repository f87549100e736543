/** What a pass can look for. All of it is known without a walk over the instructions. */
import type { BitSize } from '@tepui/core';
import { controlFlowGraph } from './analysis/graph.js';
import type { Sort } from './ir/census.js';
import type { NirFunction } from './ir/control-flow.js';
import type { Shader } from './ir/shader.js';
import type { VariableMode } from './ir/variable.js';
import type { IntrinsicOp } from './ops/intrinsic-op.js';
import { texOps } from './ops/texture.js';

export type ShaderPredicate = (shader: Shader) => boolean;

/** An opcode, a texture operation, `call`, `return`, `phi`, `undef`, an `array` or `cast` deref, or a quick test such as `sought` has. */
export type Sought = Sort | ShaderPredicate;

export function contains(shader: Shader, wanted: readonly Sought[]): boolean {
  for (const item of wanted) {
    if (typeof item === 'function') {
      if (item(shader)) return true;
    } else {
      for (const fn of shader.functions) if (fn.census.has(item)) return true;
    }
  }
  return false;
}

const inSomeFunction =
  (test: (fn: NirFunction) => boolean): ShaderPredicate =>
  (shader) =>
    shader.functions.some(test);

const hasControlFlow = ({ body }: NirFunction) => body.first !== body.last;

/** Tests for a pass's `looksFor`. */
export const sought = Object.freeze({
  /** An `if` or a loop. */
  controlFlow: inSomeFunction(hasControlFlow),
  loops: inSomeFunction((fn) => hasControlFlow(fn) && controlFlowGraph(fn).loops.some((loop) => loop !== null)),
  textures: inSomeFunction(({ census }) => texOps.some((op) => census.has(op))),
  vectorAlu: inSomeFunction(({ census }) => census.vectors > 0),
  bitSize: (bitSize: BitSize): ShaderPredicate => inSomeFunction(({ census }) => census.hasBitSize(bitSize)),
  /** An intrinsic, perhaps a plug-in's, whose row passes the test. */
  intrinsics: (test: (op: IntrinsicOp) => boolean): ShaderPredicate =>
    inSomeFunction(({ census }) => census.hasOpcode((op) => op.kind === 'intrinsic' && test(op))),
  /** Storage in any of these modes, whether or not it is used. */
  variables:
    (...modes: VariableMode[]): ShaderPredicate =>
    ({ variables, functions }) =>
      variables.some(({ mode }) => modes.includes(mode)) ||
      functions.some(
        ({ locals, params, census }) =>
          (locals.length > 0 && modes.includes('local')) ||
          (params.length > 0 && modes.includes('param')) ||
          (modes.includes('global') && census.has('cast')),
      ),
});
