/** Instruction selection: from lowered NIR to machine SSA. */
import type { Reflection } from '@tepui/core';
import { byIntrinsic, intrinsics, is } from '@tepui/nir';
import type { Instr, Shader } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import type { Rdna3Options, Varying } from '../abi.js';
import { ownIntrinsics } from '../lower/intrinsics.js';
import { selectAlu } from './alu.js';
import { constantSelectors } from './constants.js';
import { ControlFlow } from './control-flow.js';
import { checkDescriptorUses } from './descriptor-uses.js';
import { finishFragmentShader, type FragmentExports } from './fragment-exports.js';
import { fragmentSelectors, loadFlatInput, startFragmentShader } from './fragment.js';
import { imageSelectors } from './images.js';
import { memorySelectors } from './memory.js';
import { Selection, type Selector } from './selection.js';
import { storeOutput } from './stage-interface.js';
import { subgroupSelectors } from './subgroups.js';
import { selectTexture } from './textures.js';
import { VertexFetch } from './vertex-fetch.js';
import { finishVertexShader, startVertexShader, type VertexExports } from './vertex.js';

const selectors = byIntrinsic<Selection, ReturnType<Selector>, typeof ownIntrinsics>(
  {
    ...memorySelectors,
    ...constantSelectors,
    ...imageSelectors,
    ...subgroupSelectors,
    ...fragmentSelectors,
    load_input: loadFlatInput,
    store_output: storeOutput,
  },
  ownIntrinsics,
);

export interface Selected {
  readonly selection: Selection;
  readonly exports: { readonly vertex?: VertexExports; readonly fragment?: FragmentExports };
}

/** @param wanted For a vertex shader, what the fragment shader reads, if that is known. */
export function select(
  shader: Shader,
  options: Rdna3Options,
  reflection: Reflection,
  wanted: readonly Varying[] | undefined,
): Selected {
  const s = new Selection(shader, options, reflection);
  let fetch: VertexFetch | undefined;
  const wordsOf = (instr: Instr): readonly Operand[] | undefined => {
    if (instr.kind === 'tex' || instr.kind === 'intrinsic') checkDescriptorUses(s, instr);
    switch (instr.kind) {
      case 'alu':
        return selectAlu(s, instr);
      case 'tex':
        return selectTexture(s, instr);
      case 'intrinsic': {
        if (fetch && is(instr, intrinsics.load_input)) return fetch.load(instr);
        const selector = selectors.get(instr.op);
        if (!selector) throw s.unsupported(`the intrinsic '${instr.op.name}'`, instr, 'a pass must lower it first');
        return selector(s, instr);
      }
      default:
        // Constants are operands. A deref is left over from lowering, and has no use.
        return undefined;
    }
  };
  const flow = new ControlFlow(s, (instr) => {
    const words = wordsOf(instr);
    if (words) s.define(instr, words);
  });

  const exports: { vertex?: VertexExports; fragment?: FragmentExports } = {};
  if (shader.stage === 'compute') flow.selectBody();
  else if (shader.stage === 'fragment') {
    startFragmentShader(s);
    flow.selectBody();
    exports.fragment = finishFragmentShader(s);
  } else if (shader.stage === 'vertex') {
    startVertexShader(s, flow);
    flow.unlessNoLanes(() => {
      fetch = new VertexFetch(s);
      flow.selectBody();
      exports.vertex = finishVertexShader(s, wanted);
    });
  } else throw s.unsupported(`a ${shader.stage} shader`);
  return { selection: s, exports };
}
