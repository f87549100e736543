import { checkOptions, CompileError, type OptionShapes } from '@tepui/core';
import { Builder, chaseChannel, constantUint, defineIntrinsic, definePass, features, forEachInstr } from '@tepui/nir';
import { intrinsics, is, type Intrinsic, type Shader, type Value } from '@tepui/nir';
import { opcodeFeatures } from '../../shared/claims.js';
import { combine } from './combine.js';
import type { BlendInputs } from './equations.js';
import { colorTargetShape, logicOps, type BlendTarget } from './state.js';

/** What `lower-blend` leaves for the target. */
export const blendIntrinsics = /* @__PURE__ */ (() =>
  Object.freeze({
    /** The red, green, blue and alpha that the target holds at the fragment, with no sRGB curve undone. */
    loadDestination: defineIntrinsic('load_blend_destination', {
      result: [4, 32],
      indices: { location: 0 },
      effect: 'reads',
    }),
    /** The blend constants, not clamped. */
    loadConstants: defineIntrinsic('load_blend_constants', { result: [4, 32], effect: 'pure', divergence: 'uniform' }),
  }))();

/** For `lowerBlend`. */
export interface BlendOptions {
  /** By output location. An output with no target is left as it is. */
  readonly targets: readonly BlendTarget[];
}

type Store = Intrinsic<'store_output'>;

const targetShape = (): OptionShapes<BlendTarget> => ({
  ...colorTargetShape,
  'kind?': new Set(['unorm', 'snorm', 'srgb', 'float', 'uint', 'sint']),
  'bits?': ['count'],
  'logicOp?': new Set(logicOps),
});

/** The stores to each colour output, by its location. */
function colorStores({ entry }: Shader): Map<number, Store[]> {
  const stores = new Map<number, Store[]>();
  forEachInstr(entry, (store) => {
    if (!is(store, intrinsics.store_output) || store.data.builtin !== 'none') return;
    const offset = constantUint(store.src(1));
    if (offset === undefined || store.block.list !== entry.body) {
      const message = "'lower-blend' needs each colour to be written at a known location, outside branches and loops";
      throw CompileError.of('unsupported', message, store.location, "run 'lower-outputs-to-temporaries' first");
    }
    const location = store.data.location + offset;
    stores.set(location, [...(stores.get(location) ?? []), store]);
  });
  return stores;
}

/** The components of the first or the second colour, at 32 bits. Those that are never written are absent. */
function colorOf(b: Builder, stores: readonly Store[], index: number): (Value | undefined)[] {
  const color: (Value | undefined)[] = [];
  for (const store of stores.filter(({ data }) => data.index === index)) {
    const { component, writeMask, type } = store.data;
    b.channels(store.src(0)).forEach((value, i) => {
      const isWritten = (writeMask >> i) & 1 && chaseChannel(value, 0).value.kind !== 'undef';
      if (isWritten) color[component + i] = b.convert(value, type, type, 32);
    });
  }
  return color;
}

function lowerTarget(b: Builder, location: number, target: BlendTarget, stores: readonly Store[]): void {
  const [src, src1] = [0, 1].map((index) => colorOf(b, stores, index));
  if (src.length > 0 && target.writeMask !== 0) {
    const loaded: Partial<Record<'dst' | 'constant', Value>> = {};
    const raw: BlendInputs = (color, component) => {
      if (color === 'src' || color === 'src1') return { src, src1 }[color][component] ?? b.int(0);
      loaded[color] ??=
        color === 'dst'
          ? b.intrinsic(blendIntrinsics.loadDestination, [], { location })
          : b.intrinsic(blendIntrinsics.loadConstants);
      return b.channel(loaded[color], component);
    };
    const [first] = stores.filter(({ data }) => data.index === 0);
    const indices = { ...first.data, component: 0, writeMask: 15 };
    b.intrinsic(intrinsics.store_output, [b.vec(combine(b, target, raw)), first.src(1)], indices);
  }
  for (const store of stores) store.remove();
}

const defaults: BlendOptions = { targets: [] };

/**
 * For hardware that can read its colour targets, but not blend. Each colour output becomes one store of four
 * components, at the end of the shader, which the hardware need only clamp and convert to the target's format.
 */
export const lowerBlend = definePass({
  name: 'lower-blend',
  summary: 'Does blending, logic operations, write masks and sRGB encoding in the fragment shader.',
  defaults,
  looksFor: [intrinsics.store_output],
  rejects: [features.calls, features.returns, features.derefs.output],
  // prettier-ignore
  introduces: () => [
    features.vecs,
    ...opcodeFeatures('fadd', 'fsub', 'fmul', 'fmin', 'fmax', 'fsat', 'fpow', 'flt', 'bcsel', 'fround_even', 'f2i32',
      'i2f32', 'iand', 'ior', 'ixor', 'inot', 'ishl', 'ishr'),
  ],
  run(shader, { targets }) {
    if (shader.stage !== 'fragment' || targets.length === 0) return false;
    checkOptions(targets, [targetShape()], 'lower-blend.targets');
    const { version } = shader.entry;
    const b = new Builder(shader.entry);
    for (const [location, stores] of colorStores(shader)) {
      b.location = stores[0].location;
      if (location < targets.length) lowerTarget(b, location, targets[location], stores);
    }
    return shader.entry.version !== version;
  },
});
