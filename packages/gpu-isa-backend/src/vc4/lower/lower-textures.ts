import { definePass, features, instrFeature, rewriteTex, texSource, texSourcesOf } from '@tepui/nir';
import type { Builder, TexInstr, Value } from '@tepui/nir';
import { srgbToLinear } from '@tepui/nir/math';
import type { DescriptorPlace, TextureState } from '../abi.js';
import { swizzled, textureFormats } from '../formats.js';
import { unsupported } from '../unsupported.js';
import { comparingReader, depthReader, filterLinearly } from './depth-textures.js';
import { descriptorOf, sample, uniform } from './ops.js';

export const textureInstructions = instrFeature('texture-instructions', (instr) => instr.kind === 'tex');

function objection(instr: TexInstr): string | undefined {
  const { dim, arrayed, multisampled, type, sparse } = instr.data;
  const { offset, min_lod: minLod, texture, sampler } = texSourcesOf(instr);
  if (dim !== '1d' && dim !== '2d' && dim !== 'cube') return `has no ${dim} textures`;
  if (arrayed || multisampled || sparse) return 'has no array, multisample or sparse textures';
  if (instr.op === 'txs') return undefined;
  if (type !== 'float') return 'has no integer textures';
  if (!['tex', 'txb', 'txl'].includes(instr.op)) return `can only sample a texture, and has no '${instr.op}'`;
  if (offset || minLod) return 'has no texel offsets or level clamps';
  return sampler === texture ? undefined : 'has only combined textures and samplers';
}

export const lowerTextures = definePass({
  name: 'vc4-lower-textures',
  summary: "Turns sampling into the TMU's coordinates, and compiles in formats, swizzles and depth comparisons.",
  defaults: { borderColors: false, textures: [] as readonly TextureState[] },
  rejects: [features.resourceDerefs],
  removes: [textureInstructions],
  introduces: [features.vectorAlu],
  run: (shader, { borderColors, textures }) =>
    rewriteTex(shader, (b, instr) => {
      const reason = objection(instr);
      if (reason) throw unsupported(reason, shader, instr);
      const { coord, lod } = texSourcesOf(instr);
      const place = descriptorOf(instr.src(0), instr);
      if (!coord) {
        const size = sizeOf(b, place, instr.components);
        return lod ? b.imax(b.ushr(size, lod), b.int(1)) : size;
      }
      const state = textures.find(({ set, binding, index = 0 }) => {
        return set === place.set && binding === place.binding && index === place.index;
      });
      const color = colorAt(b, instr, coord, { ...state, ...place, borderColors });
      return b.vec(swizzled(state?.swizzle ?? 'rgba', color, (value) => b.float(value)).slice(0, instr.components));
    }),
});

type Texture = TextureState & DescriptorPlace & { readonly borderColors: boolean };

function sizeOf(b: Builder, { set, binding, index }: DescriptorPlace, axes: number): Value {
  const kinds = (['texture-width', 'texture-height'] as const).slice(0, axes);
  return b.vec(kinds.map((kind) => uniform(b, { kind, set, binding, index })));
}

/** The red, green, blue and alpha that the texture's format gives. */
function colorAt(b: Builder, instr: TexInstr, coord: Value, texture: Texture): Value[] {
  const isShadow = texSource(instr, 'comparator') !== undefined;
  const { channels, encoding } = textureFormats[isShadow ? 'depth24unorm' : (texture.format ?? 'rgba8unorm')];
  const stored = encoding === 'depth' ? depthAt(b, instr, coord, texture) : lookUp(b, instr, coord, texture, false);
  const color = swizzled(channels, b.channels(stored), (value) => b.float(value));
  return color.map((value, i) => (encoding === 'srgb' && i < 3 ? srgbToLinear(b, value) : value));
}

function depthAt(b: Builder, instr: TexInstr, coord: Value, texture: Texture): Value {
  const { compare = 'less-equal', depthFilter } = texture;
  const reference = texSource(instr, 'comparator');
  const wordAt = (coordinate: Value) => b.channel(lookUp(b, instr, coordinate, texture, true), 0);
  const read = reference ? comparingReader(b, wordAt, compare, reference) : depthReader(b, wordAt);
  if (depthFilter !== 'linear') return read(coord);
  if (instr.data.dim === 'cube') throw unsupported('cannot filter a cube map of depths', b.fn.shader, instr);
  return filterLinearly(b, coord, b.i2f32(sizeOf(b, texture, coord.components)), read);
}

function lookUp(b: Builder, instr: TexInstr, coord: Value, texture: Texture, packed: boolean): Value {
  const { set, binding, index, borderColors } = texture;
  const { bias, lod } = texSourcesOf(instr);
  const cube = instr.data.dim === 'cube';
  const border = uniform(b, { kind: 'texture-border', set, binding, index });
  const [s, t = b.float(0.5), r = border] = b.channels(cube ? ontoCube(b, coord) : coord);
  const level = lod ? 'explicit' : bias ? 'bias' : 'automatic';
  const indices = { set, binding, index, usesR: cube || borderColors, level, packed } as const;
  return b.intrinsic(sample, [s, t, r, lod ?? bias ?? b.float(0)], indices);
}

/** The TMU picks the face, but does not divide by the major axis. */
function ontoCube(b: Builder, direction: Value): Value {
  const major = b.channels(b.fabs(direction)).reduce((x, y) => b.fmax(x, y));
  return b.fmul(direction, b.frcp(major));
}
