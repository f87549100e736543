/** Commands that make textures, in piglit's patterns, and set their parameters. */
import { formatInfo, type Filter, type Format, type ImageShape, type Sampler, type Wrap } from '@tepui/simulator';
import { formatNamed } from '../gl/formats.js';
import { depthModes, Texture, textureTargets, type Color, type TextureTarget } from '../gl/textures.js';
import { TestFailure, TestSkip } from '../outcome.js';
import type { Words } from '../script/words.js';
import { compareFunctions, type Command, type Commands } from './command.js';

// prettier-ignore
const palette: readonly Color[] = [
  [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 1, 1], [1, 1, 0, 1], [1, 0, 1, 1], [0, 1, 1, 1], [0, 0, 0, 1],
];

const maxExtent = 16384;
const format: Format = 'rgba8unorm';

const targetsByName = {
  ...Object.fromEntries(Object.keys(textureTargets).map((name) => [name, name as TextureTarget])),
  Rect: '2DRect',
} as const;

export function textureTarget(args: Words): TextureTarget {
  return args.oneOf<TextureTarget>(targetsByName, 'a texture target');
}

/** The extents that `target` has, then the layers of an array. */
function parseSize(args: Words, target: TextureTarget): Partial<ImageShape> & { width: number; height: number } {
  const { dim, arrayed } = textureTargets[target];
  const width = args.count(maxExtent);
  const height = dim === '1d' ? 1 : args.count(maxExtent);
  if (dim === '3d') return { width, height, depth: args.count(maxExtent) };
  return arrayed ? { width, height, layers: args.count(maxExtent) } : { width, height };
}

/** A command whose first argument is the unit to bind the new texture to. */
function making(make: (args: Words) => Texture): Command {
  return ({ state }, args) => state.bindTexture(args.count(), make(args));
}

/** Tiles of the given size, in a pattern of 2x2 colours that starts from the origin, row by row. */
function tiles(texture: Texture, width: number, height: number, colors: readonly Color[]): Texture {
  return texture.paint((x, y) => colors[((x / width) & 1) + 2 * ((y / height) & 1)]);
}

function bordered(args: Words): Texture {
  if (args.count() !== 0) throw new TestSkip('needs a texture with no level 0');
  const texture = new Texture('2D', { format, ...parseSize(args, '2D') });
  texture.sampler.wrap = ['clamp-to-border', 'clamp-to-border', 'repeat'];
  texture.sampler.borderColor = [1, 0, 0, 1];
  return texture;
}

function withDefaultSampler(texture: Texture): Texture {
  Object.assign(texture.sampler, { magFilter: 'linear', mipFilter: 'linear', wrap: ['repeat', 'repeat', 'repeat'] });
  return texture;
}

function coloredLayers(target: TextureTarget): Command {
  return making((args) =>
    new Texture(target, { format, ...parseSize(args, target) }).paint((_x, _y, layer) => palette[layer % 4]),
  );
}

function depthGradient(target: TextureTarget): Command {
  return making((args) => {
    const texture = new Texture(target, { format: 'depth16unorm', ...parseSize(args, target) });
    texture.sampler.compare = 'greater';
    return texture.paint((x) => [x / (texture.image.width - 1)]);
  });
}

const filters: Readonly<Record<string, Filter>> = { nearest: 'nearest', linear: 'linear' };
const minFilters: Readonly<Record<string, Pick<Sampler, 'minFilter' | 'mipFilter'>>> = {
  nearest: { minFilter: 'nearest', mipFilter: 'none' },
  linear: { minFilter: 'linear', mipFilter: 'none' },
  nearest_mipmap_nearest: { minFilter: 'nearest', mipFilter: 'nearest' },
  linear_mipmap_nearest: { minFilter: 'linear', mipFilter: 'nearest' },
  nearest_mipmap_linear: { minFilter: 'nearest', mipFilter: 'linear' },
  linear_mipmap_linear: { minFilter: 'linear', mipFilter: 'linear' },
};
const wraps: Readonly<Record<string, Wrap>> = {
  repeat: 'repeat',
  clamp_to_edge: 'clamp-to-edge',
  clamp_to_border: 'clamp-to-border',
};
const channels = { red: 'r', green: 'g', blue: 'b', alpha: 'a' } as const;

type Parameter = (texture: Texture, args: Words) => void;

function wrapping(axis: number): Parameter {
  return ({ sampler }, args) => {
    const [s, t, r] = sampler.wrap.with(axis, args.oneOf(wraps, 'a wrap mode'));
    sampler.wrap = [s, t, r];
  };
}

const parameters: Readonly<Record<string, Parameter>> = {
  min: ({ sampler }, args) => Object.assign(sampler, args.oneOf(minFilters, 'a filter')),
  mag: ({ sampler }, args) => (sampler.magFilter = args.oneOf(filters, 'a filter')),
  wrap_s: wrapping(0),
  wrap_t: wrapping(1),
  wrap_r: wrapping(2),
  compare_func: ({ sampler }, args) => (sampler.compare = args.oneOf(compareFunctions, 'a comparison')),
  lod_bias: ({ sampler }, args) => (sampler.lodBias = args.float()),
  border_color: ({ sampler }, args) => (sampler.borderColor = args.vec4()),
  base_level: (texture, args) => (texture.baseLevel = args.count()),
  max_level: (texture, args) => (texture.maxLevel = args.count()),
  depth_mode: (texture, args) => (texture.depthMode = args.oneOf(depthModes, 'a depth mode')),
  swizzle_r: ({ swizzle }, args) => (swizzle[0] = args.oneOf(channels, 'a channel')),
};

export const textureCommands: Commands = {
  'texture rgbw': making((args) => {
    const size = parseSize(args, '2D');
    const texture = new Texture('2D', { ...size, format: args.remaining ? formatNamed(args.word()) : format });
    return texture.paint((x, y) => palette[(x < size.width >> 1 ? 0 : 1) + (y < size.height >> 1 ? 0 : 2)]);
  }),
  'texture rgbw 1D': making(() => new Texture('1D', { format, width: 4 }).paint((x) => palette[x])),
  'texture rgbw 3D': making(() =>
    new Texture('3D', { format, width: 2, height: 2, depth: 2 }).paint((x, y, z) => palette[x + 2 * y + 4 * z]),
  ),
  'texture rgbw 1DArray': coloredLayers('1DArray'),
  'texture rgbw 2DArray': coloredLayers('2DArray'),
  'texture miptree': making(() => {
    const texture = new Texture('2D', { format, width: 8, height: 8 }, 4);
    texture.sampler.mipFilter = 'nearest';
    return texture.paint((_x, _y, _z, level) => palette[level]);
  }),
  'texture checkerboard': making((args) => {
    const texture = bordered(args);
    const [even, odd] = [args.vec4(), args.vec4()];
    return tiles(texture, texture.image.width >> 1, texture.image.height >> 1, [even, odd, odd, even]);
  }),
  'texture quads': making((args) =>
    tiles(bordered(args), args.count(), args.count(), [args.vec4(), args.vec4(), args.vec4(), args.vec4()]),
  ),
  'texture integer': making((args) => {
    const [size, b, a] = [parseSize(args, '2D'), args.int(), args.int()];
    const texture = new Texture('2D', { ...size, format: formatNamed(args.word('a format')) });
    const channelCount = formatInfo(texture.image.format).bits.length;
    return texture.paint((x, y) => [[x + y * b + a], [x + b, y + a], [x, y, b + a], [x, y, b, a]][channelCount - 1]);
  }),
  'texture shadow1D': depthGradient('1D'),
  'texture shadow2D': depthGradient('2D'),
  'texture shadowRect': depthGradient('2DRect'),
  'texture shadow1DArray': depthGradient('1DArray'),
  'texture shadow2DArray': depthGradient('2DArray'),
  'texture junk 2DArray': making((args) =>
    withDefaultSampler(new Texture('2DArray', { format, ...parseSize(args, '2DArray') })),
  ),
  'texture storage': making((args) => {
    const [target, format, levels] = [textureTarget(args), formatNamed(args.word('a format')), args.count(15)];
    return withDefaultSampler(new Texture(target, { format, ...parseSize(args, target) }, levels));
  }),

  texparameter({ state }, args) {
    const texture = state.texture(state.activeUnit, textureTarget(args));
    args.oneOf(parameters, 'a texture parameter')(texture, args);
  },
  'image texture'({ state }, args) {
    const [unit, format] = [args.count(), formatNamed(args.word('a format'))];
    const texture = state.texture(unit);
    if (formatInfo(format).bytes !== formatInfo(texture.image.format).bytes) {
      throw new TestFailure(`a texture of the format ${texture.image.format} cannot be an image of ${format}`);
    }
    state.imageUnits.set(unit, { texture, format });
  },
};
