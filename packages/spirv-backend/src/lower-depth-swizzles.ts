/** GLSL 1.10's `shadow2D` and its kin spread a comparison over four components, and in Vulkan it has only one. */
import { bindingCount } from '@tepui/core/unstable';
import { definePass, derefPath, features, rewriteTex, texSourcesOf } from '@tepui/nir';
import type { Builder, DerefInstr, Value } from '@tepui/nir';

/** How the comparisons of one descriptor are spread. Its view must then have no swizzle of its own. */
export interface DepthSwizzle {
  readonly set: number;
  readonly binding: number;
  readonly index: number;
  /** Four of `r`, `0` and `1`. By default `rrr1`, which is OpenGL's luminance mode. */
  readonly swizzle: string;
}

const defaults: { readonly swizzles: readonly DepthSwizzle[] } = { swizzles: [] };

export const lowerDepthSwizzles = definePass({
  name: 'lower-depth-swizzles',
  summary: "Applies OpenGL's depth texture modes to the results of comparisons.",
  defaults,
  rejects: [features.calls],
  introduces: [features.vectorAlu, features.vecs],
  run: (shader, { swizzles }) =>
    rewriteTex(shader, (b, instr) => {
      const sources = texSourcesOf(instr);
      if (!sources.comparator || instr.op === 'tg4' || instr.data.sparse) return undefined;
      if (sources.texture?.kind !== 'deref') return undefined;
      const { set, binding, index } = descriptorOf(b, sources.texture);
      const compared = b.tex(instr.op, sources, instr.data, 1);
      const spread = (swizzle: string): Value =>
        b.vec(Array.from(swizzle.slice(0, instr.components), (from) => (from === 'r' ? compared : b.float(+from))));
      return swizzles
        .filter((given) => given.set === set && given.binding === binding)
        .reduce(
          (others, given) => b.bcsel(b.ieq(index, b.int(given.index)), spread(given.swizzle), others),
          spread('rrr1'),
        );
    }),
});

function descriptorOf(b: Builder, texture: DerefInstr): { set: number; binding: number; index: Value } {
  const path = derefPath(texture);
  let binding = texture.data.variable?.binding ?? 0;
  let index = b.int(0);
  path.slice(1).forEach((step, i) => {
    const parent = path[i].data.type;
    if (parent.kind === 'array') index = b.iadd(b.mulConstant(index, parent.length), step.src(1));
    if (parent.kind !== 'struct') return;
    for (const field of parent.fields.slice(0, step.data.field)) binding += bindingCount(field.type);
  });
  return { set: texture.data.variable?.set ?? 0, binding, index };
}
