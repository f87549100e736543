import { Builder, definePass, features, hasIndex, intrinsics, is, rewriteIntrinsics } from '@tepui/nir';
import type { Intrinsic, IoInstr, Shader } from '@tepui/nir';
import { defineNeed } from '@tepui/lowering-passes';
import { register } from './ops.js';

/** One varying may be read in both ways, so its linear copy takes a location beyond any that a shader can name. */
const linearCopy = ({ data }: IoInstr) => ({ ...data, location: data.location + 1024 });

function finalStores({ entry }: Shader): Intrinsic<'store_output'>[] {
  const stores: Intrinsic<'store_output'>[] = [];
  for (let instr = entry.body.last.first; instr; instr = instr.next) {
    if (is(instr, intrinsics.store_output)) stores.push(instr);
  }
  return stores;
}

const linearVaryings = defineNeed('linear-varyings', ({ variables }) =>
  variables.some(({ interpolation }) => interpolation === 'noperspective'),
);

/** The hardware always corrects for perspective. Multiplying by w before that, and dividing after, undoes it. */
export const lowerNoperspective = definePass({
  name: 'vc4-lower-noperspective',
  summary: 'Builds linear interpolation from the perspective-correct kind.',
  rejects: [features.derefs.input, features.derefs.output],
  removes: [linearVaryings],
  introduces: [features.vectorAlu],
  runOnProgram(shaders) {
    const [vertex, fragment] = ['vertex', 'fragment'].map((name) => shaders.find(({ stage }) => stage === name));
    const stores = vertex ? finalStores(vertex) : [];
    const position = stores.find(({ data }) => data.builtin === 'position')?.src(0);
    if (!vertex || !fragment || !position) return false;

    const progress = rewriteIntrinsics(fragment, (b, load) => {
      if (!is(load, intrinsics.load_interpolated_input)) return undefined;
      const barycentric = load.src(0);
      if (!hasIndex(barycentric, 'interpolation') || barycentric.data.interpolation !== 'noperspective')
        return undefined;
      const sources = [b.intrinsic(intrinsics.load_barycentric), load.src(1)];
      return b.fmul(b.intrinsic(load.op, sources, linearCopy(load), load.components), b.frcp(register(b, 'w')));
    });
    if (!progress) return false;

    // Selection drops the copies that the fragment shader does not read.
    const b = new Builder(vertex.entry);
    for (const store of stores.filter(({ data }) => data.builtin === 'none')) {
      b.intrinsic(store.op, [b.fmul(store.src(0), b.channel(position, 3)), store.src(1)], linearCopy(store));
    }
    return true;
  },
});
