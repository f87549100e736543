/** Seeded draws with the state that VideoCore IV leaves to the shader, and with threads and skipped branches. */
import { logicOps } from '@tepui/lowering-passes';
import { createImage, createView, defaultSampler, formatInfo } from '@tepui/simulator';
import type { BlendEquation, BlendFactor, CompareOp, Descriptor, DrawOptions, Format, Image } from '@tepui/simulator';
import type { StencilFace, StencilOp, Swizzle, Wrap } from '@tepui/simulator';
import { Random, times } from '../../fuzz/random.js';
import { standIns, type RealFormats } from './stand-ins.js';

export const size = 8;

/** One draw over the whole framebuffer, half of which faces each way. */
export interface Scene extends Pick<DrawOptions, 'framebuffer' | 'color' | 'raster' | 'descriptors'> {
  /** The fragment shader's declarations and its `main`. It has the integers `x` and `y`, and writes `color`. */
  readonly shader: string;
  /** By how many of its own steps a channel may differ between two correct devices. */
  readonly tolerance: number;
  readonly realFormats?: RealFormats;
}

export interface StateCase {
  readonly name: string;
  /** Gives the same scene each time, in new images. */
  scene(): Scene;
}

// prettier-ignore
const compareOps: readonly CompareOp[] = [
  'never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always',
];
// prettier-ignore
const stencilOps: readonly StencilOp[] = [
  'keep', 'zero', 'replace', 'invert', 'increment-and-clamp', 'decrement-and-clamp', 'increment-and-wrap',
  'decrement-and-wrap',
];
const colorFactors = (['src', 'dst', 'constant', 'src1'] as const).flatMap((color) =>
  (['color', 'alpha'] as const).flatMap((part) => [`${color}-${part}`, `one-minus-${color}-${part}`] as const),
);
const factors: readonly BlendFactor[] = ['zero', 'one', 'src-alpha-saturate', ...colorFactors];
const linearTargets: readonly Format[] = ['rgba8unorm', 'bgra8unorm', 'b5g6r5unorm', 'r5g6b5unorm'];
const targets: readonly Format[] = [...linearTargets, 'rgba8srgb', 'bgra8srgb'];
/** Those that the TMU, the device interface and Mesa's driver all have. */
// prettier-ignore
const textures: readonly Format[] = [
  ...targets, 'argb4unorm', 'a1bgr5unorm', 'a1rgb5unorm', 'r8unorm', 'rg8unorm', 'depth16unorm',
];
const swizzles: readonly Swizzle[] = ['r', 'g', 'b', 'a', 'r', 'g', 'b', 'a', 'zero', 'one'];
const wraps: readonly Wrap[] = ['repeat', 'mirrored-repeat', 'clamp-to-edge', 'clamp-to-border'];

/** Takes each choice in turn, so that a few cases cover them all. */
const nth = <T>(choices: readonly T[], index: number) => choices[index % choices.length];

function noise(random: Random, format: Format, extent = size): Image {
  const image = createImage({ format, width: extent, height: extent });
  image.levels[0].set(image.levels[0].map(() => random.below(256)));
  return image;
}

/** Depths in quarters, so that some equal those that the shaders give. */
function depths(random: Random, extent = size): Image {
  const image = createImage({ format: 'depth32float', width: extent, height: extent });
  new Float32Array(image.levels[0].buffer).set(times(extent * extent, () => random.below(5) / 4));
  return image;
}

const framebufferOf = (color: Image) => ({ width: size, height: size, colors: [color] });

/** Some channels leave the range from 0 to 1. None lies near a tie between two steps of 5, 6 or 8 bits. */
const gradient = 'color = vec4(x - 1, y, (x + y) & 3, (x ^ y) - 2) / 3.0;';

function blending(random: Random, index: number, format = nth(targets, index)): Scene {
  const op = (turn: number) => nth(['add', 'subtract', 'add', 'reverse-subtract', 'min', 'add', 'max'] as const, turn);
  const color: BlendEquation = { op: op(index), source: nth(factors, index), destination: random.pick(factors) };
  const alpha: BlendEquation = { op: op(index + 3), source: random.pick(factors), destination: nth(factors, index) };
  return {
    shader: `layout(location = 0, index = 1) out vec4 second;
      void main() { if (x == y) discard; ${gradient} second = vec4(y, 7 - x, x, 7 - y) / 7.0; }`,
    framebuffer: framebufferOf(noise(random, format)),
    color: {
      targets: [{ blend: { color, alpha }, writeMask: random.chance(0.3) ? random.between(1, 14) : 15 }],
      blendConstants: [0.25, 1.5, 0.6, 0.4],
    },
    tolerance: 2,
  };
}

function logic(random: Random, index: number): Scene {
  // Thirds are whole steps at 6 and 8 bits, and a third of a step from one at 5.
  return {
    shader: `void main() { ${gradient} }`,
    framebuffer: framebufferOf(noise(random, random.pick(linearTargets))),
    color: { targets: [{ writeMask: random.pick([15, 15, 0b1101]) }], logicOp: nth(logicOps, index) },
    tolerance: 0,
  };
}

function stencil(random: Random, index: number): Scene {
  const face = (turn: number): StencilFace => ({
    compare: nth(compareOps, turn),
    reference: random.below(256),
    compareMask: random.pick([255, 3, 0x81]),
    writeMask: random.pick([255, 255, 15, 3, 1, 0x5a]),
    fail: random.pick(stencilOps),
    depthFail: random.pick(stencilOps),
    pass: nth(stencilOps, turn + (turn >> 3) + 1),
  });
  const front = face(index + 1);
  const values = noise(random, 'stencil8');
  // The ends of the range tell clamping from wrapping.
  values.levels[0].set(values.levels[0].map((value) => random.pick([0, 255, value, front.reference])));
  const early = index % 5 === 4 ? 'layout(early_fragment_tests) in;' : '';
  return {
    shader: `${early} void main() { if (x == y) discard; ${gradient} }`,
    framebuffer: { ...framebufferOf(noise(random, 'rgba8unorm')), depth: depths(random), stencil: values },
    raster: {
      depthTest: { compare: 'less', write: true },
      stencilTest: { front, back: index % 3 === 0 ? front : face(index + 4) },
    },
    tolerance: 0,
  };
}

function sampling(random: Random, image: Image, isLinear: boolean, compare: CompareOp = 'never'): Descriptor {
  const filter = isLinear ? 'linear' : 'nearest';
  const source = () => random.pick(swizzles);
  // What a border has in the channels that its format lacks differs between devices, so here it is what they read as.
  const channels = formatInfo(image.format).bits.length;
  const borderColor = [1, channels > 1 ? 0.2 : 0, channels > 2 ? 0.6 : 0, channels > 3 ? 0 : 1] as const;
  const wrap = [random.pick(wraps), random.pick(wraps), 'repeat'] as const;
  return {
    set: 0,
    binding: 0,
    index: 0,
    view: createView(image, { swizzle: [source(), source(), source(), source()] }),
    sampler: { ...defaultSampler, magFilter: filter, minFilter: filter, wrap, compare, borderColor },
  };
}

/** It runs a little past the edges of four texels, and never lies on a boundary between two. */
const coordinate = '(vec2(x, y) * 0.75 - 0.625) / 4.0';

function texture(random: Random, index: number, format = nth(textures, index)): Scene {
  // The TMU filters sRGB texels before the shader decodes them, and Mesa after.
  const isLinear = !format.endsWith('srgb') && random.chance(0.5);
  return {
    shader: `layout(binding = 0) uniform sampler2D image; void main() { color = texture(image, ${coordinate}); }`,
    framebuffer: framebufferOf(noise(random, 'rgba8unorm')),
    descriptors: [sampling(random, noise(random, format, 4), isLinear)],
    tolerance: 2,
  };
}

const depth = (random: Random, index: number): Scene => texture(random, index, 'depth16unorm');

function standInTexture(random: Random, index: number): Scene {
  const real = nth(Object.keys(standIns) as (keyof typeof standIns)[], index);
  return { ...texture(random, index, standIns[real][0]), realFormats: { texture: real } };
}

function standInTarget(random: Random, index: number): Scene {
  const real = nth(['rgbx8unorm', 'rgbx8srgb', 'bgrx8unorm', 'bgrx8srgb'] as const, index);
  return { ...blending(random, index, standIns[real][0]), realFormats: { color: real } };
}

function shadow(random: Random, index: number): Scene {
  const descriptor = sampling(random, depths(random, 4), random.chance(0.5), nth(compareOps, index));
  // The result of a comparison is the first channel alone, which a swizzle could make a constant.
  const view = descriptor.view && createView(descriptor.view.image);
  return {
    shader: `layout(binding = 0) uniform sampler2DShadow image;
      void main() { color = vec4(texture(image, vec3(${coordinate}, float((x + 2 * y) % 5) / 4.0))); }`,
    framebuffer: framebufferOf(noise(random, 'rgba8unorm')),
    descriptors: [{ ...descriptor, view }],
    tolerance: 1,
  };
}

/** Lookups in loops, and in branches that all, some or none of a thread's pixels take. The result is blended. */
function branching(random: Random): Scene {
  const lookUp = () => `textureLod(image, ${coordinate} + ${random.below(4) / 4}, 0.0)`;
  const condition = () =>
    random.pick([`y < ${random.below(9)}`, `x + y == ${random.below(15)}`, 'x > 3', 'sum.r > 9.0']);
  const statement = (depth: number, jump: string): string => {
    const block = (inner = jump) => times(random.between(1, 2), () => statement(depth + 1, inner)).join(' ');
    const kind = depth > 2 ? random.below(2) : random.between(Number(depth === 0) * 2, 5);
    if (kind === 0) return `sum += ${lookUp()} * ${lookUp()}.abgr;`;
    if (kind === 1) return `sum = sum.gbar * 0.5 + ${lookUp()};`;
    if (kind === 2) return `if (${condition()}) { ${block()} } else { ${block()} }`;
    if (kind === 3) return `if (${condition()}) { ${block()} if (x == y) ${jump}; }`;
    if (kind === 4) return `if (${condition()}) { ${block()} }`;
    return `for (int i = x & 3; i < 3; i++) { ${block(random.pick(['break', 'continue']))} }`;
  };
  const half: BlendEquation = { op: 'add', source: 'constant-alpha', destination: 'one-minus-constant-alpha' };
  return {
    shader: `layout(binding = 0) uniform sampler2D image;
      void main() { vec4 sum = vec4(0.5); ${times(3, () => statement(0, 'discard')).join('\n')} color = sum / 4.0; }`,
    framebuffer: framebufferOf(noise(random, 'bgra8unorm')),
    descriptors: [sampling(random, noise(random, 'rgba8unorm', 4), false)],
    color: { targets: [{ blend: { color: half, alpha: half } }], blendConstants: [0, 0, 0, 0.75] },
    tolerance: 2,
  };
}

const kinds = { blending, logic, stencil, texture, depth, standInTexture, standInTarget, shadow, branching };
const counts: Record<keyof typeof kinds, number> = {
  blending: 114,
  logic: 48,
  stencil: 64,
  texture: 78,
  depth: 24,
  standInTexture: 42,
  standInTarget: 38,
  shadow: 32,
  branching: 64,
};

export function stateCases(): StateCase[] {
  return Object.entries(kinds).flatMap(([kind, make]) =>
    times(counts[kind as keyof typeof kinds], (index) => ({
      name: `${kind} ${index}`,
      scene: () => make(new Random(index + 1), index),
    })),
  );
}
