/** What a pass can look for. All of it is known without a walk over the instructions. */
import type { BitSize } from '@tepui/core';
import { controlFlowGraph } from './analysis/graph.js';
import { slotOf, type Sort } from './ir/census.js';
import type { NirFunction } from './ir/control-flow.js';
import type { Shader } from './ir/shader.js';
import type { VariableMode } from './ir/variable.js';
import type { IntrinsicOp } from './ops/intrinsic-op.js';
import { texOps } from './ops/texture.js';

export type ShaderPredicate = (shader: Shader) => boolean;

/** An opcode, a texture operation, `call`, `return`, `phi`, `undef`, an `array` or `cast` deref, or a quick test such as `sought` has. */
export type Sought = Sort | ShaderPredicate;

/** Makes the test of whether a shader has any of these. It is asked before every run of a pass, so it allocates nothing. */
export function finderOf(wanted: readonly Sought[]): ShaderPredicate {
  const tests = wanted.filter((item) => typeof item === 'function');
  const slots = wanted.flatMap((item) => (typeof item === 'function' ? [] : slotOf(item)));
  if (slots.length === 0 && tests.length === 1) return tests[0];
  return (shader) => {
    const { functions } = shader;
    for (let f = 0; f < functions.length; f++) {
      for (let i = 0; i < slots.length; i++) if (functions[f].census.hasSlot(slots[i])) return true;
    }
    for (let i = 0; i < tests.length; i++) if (tests[i](shader)) return true;
    return false;
  };
}

const inSomeFunction =
  (test: (fn: NirFunction) => boolean): ShaderPredicate =>
  ({ functions }) =>
    functions.length === 1 ? test(functions[0]) : functions.some(test);

const hasControlFlow = ({ body }: NirFunction) => body.first !== body.last;

/** Tests for a pass's `looksFor`. */
export const sought = Object.freeze({
  /** An `if` or a loop. */
  controlFlow: inSomeFunction(hasControlFlow),
  loops: inSomeFunction((fn) => hasControlFlow(fn) && controlFlowGraph(fn).loops.some((loop) => loop !== null)),
  textures: finderOf(texOps),
  vectorAlu: inSomeFunction(({ census }) => census.vectors > 0),
  bitSize: (bitSize: BitSize): ShaderPredicate => inSomeFunction(({ census }) => census.hasBitSize(bitSize)),
  /** An intrinsic, perhaps a plug-in's, whose row passes the test. */
  intrinsics: (test: (op: IntrinsicOp) => boolean): ShaderPredicate =>
    inSomeFunction(({ census }) => census.hasOpcode((op) => op.kind === 'intrinsic' && test(op))),
  /** Storage in any of these modes, whether or not it is used. */
  variables(...modes: VariableMode[]): ShaderPredicate {
    const [locals, params, casts] = [modes.includes('local'), modes.includes('param'), modes.includes('global')];
    const globalModes = modes.filter((mode) => mode !== 'local' && mode !== 'param');
    return ({ functions, variables }) => {
      for (const fn of functions) {
        if ((locals && fn.locals.length > 0) || (params && fn.params.length > 0)) return true;
        if (casts && fn.census.has('cast')) return true;
      }
      for (const wanted of globalModes) for (const { mode } of variables) if (mode === wanted) return true;
      return false;
    };
  },
});
