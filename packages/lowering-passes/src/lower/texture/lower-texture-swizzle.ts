import { CompileError, type OptionShapes } from '@tepui/core';
import { constantUint, definePass, features, intrinsics, is, rewriteTex, sought } from '@tepui/nir';
import type { Builder, TexInstr, TexOp, Value } from '@tepui/nir';
import { has, rebuild, required } from './texture.js';

/** The swizzle of the view that one descriptor holds. */
export interface TextureSwizzle {
  readonly set: number;
  readonly binding: number;
  /** In an array of descriptors. It is 0 unless given. */
  readonly index?: number;
  /** Four of `rgba01`: what red, green, blue and alpha are read from. */
  readonly swizzle: string;
}

const validSwizzle = /^[rgba01]{4}$/;

/** For a target's `checkOptions`. */
export const textureSwizzleShape: OptionShapes<TextureSwizzle> = {
  set: 'count',
  binding: 'count',
  'index?': 'count',
  swizzle: validSwizzle,
};

const queries: readonly TexOp[] = ['txs', 'lod', 'query_levels', 'texture_samples'];

/** A gather of comparisons gives four results, and not the channels of a texel. */
const readsChannels = (instr: TexInstr): boolean =>
  !queries.includes(instr.op) && !(instr.op === 'tg4' && has(instr, 'comparator'));

/**
 * Compiles in the swizzles of texture views, for a sampler that has none. A comparison counts as the texel
 * (result, 0, 0, 1). A variable index into an array of descriptors selects among the swizzles of its elements.
 */
export const lowerTextureSwizzle = definePass({
  name: 'lower-texture-swizzle',
  summary: 'Applies the swizzles of texture views in the shader.',
  defaults: { textures: [] as readonly TextureSwizzle[] },
  looksFor: [sought.textures],
  rejects: [features.resourceDerefs],
  introduces: [features.vectorAlu, features.vecs],
  run: (shader, { textures }) =>
    rewriteTex(shader, (b, instr) => {
      const handle = required(instr, 'texture');
      if (!readsChannels(instr) || !is(handle, intrinsics.resource_index)) return undefined;
      const element = handle.src(0);
      const known = constantUint(element);
      let result: Value | undefined;
      for (const { set, binding, index = 0, swizzle } of textures) {
        if (set !== handle.data.set || binding !== handle.data.binding || (known ?? index) !== index) continue;
        const read = swizzled(b, instr, swizzle);
        result = known === undefined ? b.bcsel(b.ieq(element, b.int(index)), read, result ?? instr) : read;
      }
      return result;
    }),
});

function swizzled(b: Builder, instr: TexInstr, swizzle: string): Value {
  if (!validSwizzle.test(swizzle))
    throw CompileError.of('invalid', `lower-texture-swizzle needs four of 'rgba01', and not '${swizzle}'`);
  const { op, data, components, bitSize } = instr;
  if (data.sparse)
    throw CompileError.of('unsupported', 'lower-texture-swizzle cannot swizzle a sparse texel', b.location);
  const constant = (value: number) => (data.type === 'float' ? b.float(value, bitSize) : b.int(value, bitSize));
  if (op === 'tg4') {
    const letter = swizzle[data.component];
    const component = 'rgba'.indexOf(letter);
    return component < 0 ? b.splat(constant(Number(letter)), components) : rebuild(b, instr, {}, op, { component });
  }
  const texel = has(instr, 'comparator') ? [b.channel(instr, 0), ...[0, 0, 1].map(constant)] : b.channels(instr);
  const sources = [...texel, constant(0), constant(1)];
  return b.vec(Array.from(swizzle.slice(0, components), (letter) => sources['rgba01'.indexOf(letter)]));
}
