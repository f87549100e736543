/**
 * The formats of VideoCore IV that Mesa's Vulkan driver lacks. An image of another format, with the same bits, stands
 * in for each. Our shader is compiled for the real format, and the judge is told by a swizzle what the bits mean.
 */
import { compile, type CompileOptions } from '@tepui/compiler';
import type { ColorFormat, Launch, TextureFormat, Vc4Options } from '@tepui/gpu-isa-backend/vc4';
import type { CompiledProgram, Format, Swizzle } from '@tepui/simulator';
import type { Scene } from './state-cases.js';

/** Which channel of the image is the real format's red, green, blue and alpha. */
type StandIn = readonly [image: Format, channels: Readonly<Partial<Record<Swizzle, Swizzle>>>];

const opaque = { a: 'one' } as const;

export const standIns = {
  rgbx8unorm: ['rgba8unorm', opaque],
  rgbx8srgb: ['rgba8srgb', opaque],
  bgrx8unorm: ['bgra8unorm', opaque],
  bgrx8srgb: ['bgra8srgb', opaque],
  abgr4unorm: ['argb4unorm', { r: 'b', b: 'r' }],
  bgra4unorm: ['argb4unorm', { r: 'g', g: 'r', b: 'a', a: 'b' }],
  // The TMU decodes the blocks, and the image has what it gives the shader.
  etc1: ['rgba8unorm', opaque],
} as const satisfies Partial<Record<TextureFormat, StandIn>>;

/** The formats that a scene's images stand in for. */
export interface RealFormats {
  readonly texture?: keyof typeof standIns;
  readonly color?: keyof typeof standIns & ColorFormat;
}

/** The device is told of the images' own formats, which the hardware cannot tell from the real ones. */
export function compileFor({ texture, color }: RealFormats, options: CompileOptions): CompiledProgram {
  const state = options.targetOptions as Vc4Options;
  const targetOptions: Vc4Options = {
    ...state,
    ...(color && { color: { ...state.color, format: color } }),
    ...(texture && { textures: [{ set: 0, binding: 0, ...state.textures?.[0], format: texture }] }),
  };
  const [told, real] = [state, targetOptions].map((each) =>
    compile({ ...options, target: 'vc4', targetOptions: each }),
  );
  const shaders = real.shaders.map((shader, i) => ({
    ...shader,
    launch: { ...(shader.launch as Launch), state: (told.shaders[i].launch as Launch).state },
  }));
  return { ...real, shaders };
}

/** Sets to 1 the alpha of a colour buffer that stands in for one with none. */
export function makeOpaque({ realFormats, framebuffer }: Scene): void {
  const [bytes] = framebuffer.colors[0].levels;
  for (let alpha = 3; realFormats?.color && alpha < bytes.length; alpha += 4) bytes[alpha] = 255;
}

/** The same draw, for a device that knows nothing of the real formats. */
export function forJudge(scene: Scene): Scene {
  const texture = scene.realFormats?.texture;
  const channels: StandIn[1] = texture ? standIns[texture][1] : {};
  makeOpaque(scene);
  const descriptors = scene.descriptors?.map(({ view, ...rest }) => {
    if (!view) return rest;
    const [r, g, b, a] = view.swizzle.map((source) => channels[source] ?? source);
    return { ...rest, view: { ...view, swizzle: [r, g, b, a] as const } };
  });
  return { ...scene, ...(descriptors && { descriptors }), realFormats: undefined };
}
