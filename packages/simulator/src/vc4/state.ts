/** The driver's part: from a draw's state to the options that compile it in, and the check that a program has it. */
import type { Reflection } from '@tepui/core';
import { buildStencilSetup, colorFormats, textureFormats } from '@tepui/gpu-isa-backend/vc4';
import type { ColorBuffer, ColorFormat, CompiledState, TextureFormat, TextureState } from '@tepui/gpu-isa-backend/vc4';
import { UnsupportedByDevice, type Descriptor, type PipelineState } from '../device.js';
import { spellSwizzle } from '../resources.js';
import { stale } from '../stale-program.js';

const isColorFormat = (format: string): format is ColorFormat => Object.hasOwn(colorFormats, format);
const isTextureFormat = (format: string): format is TextureFormat => Object.hasOwn(textureFormats, format);
const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export function stencilSetupOf({ raster, framebuffer }: PipelineState): Uint32Array {
  const test = framebuffer.stencil && raster?.stencilTest;
  return test ? buildStencilSetup(test.front, test.back) : new Uint32Array(0);
}

/** Nothing for a plain one. */
function colorBufferOf({ framebuffer, color }: PipelineState): ColorBuffer | undefined {
  const format = framebuffer.colors.at(0)?.format ?? 'rgba8unorm';
  const { blend, writeMask = 15 } = color?.targets.at(0) ?? {};
  const logicOp = color?.logicOp;
  const isPlain = format === 'rgba8unorm' && !blend && !logicOp && writeMask === 15;
  return isColorFormat(format) && !isPlain ? { format, blend, writeMask, logicOp } : undefined;
}

/** Nothing for a plain one. A format that the TMU lacks is converted: a depth to 24 bits, and a colour to 8. */
function textureStateOf({ set, binding, index, view, sampler }: Descriptor): TextureState | undefined {
  if (!view || !sampler) return undefined;
  const own = view.image.format;
  const swizzle = spellSwizzle(view);
  const common = { set, binding, index, swizzle };
  if (own.startsWith('depth')) {
    return { ...common, format: 'depth24unorm', compare: sampler.compare, depthFilter: sampler.magFilter };
  }
  const format = isTextureFormat(own) ? own : 'rgba8unorm';
  return format === 'rgba8unorm' && swizzle === 'rgba' ? undefined : { ...common, format };
}

export function stateOptions(state: PipelineState): CompiledState {
  const color = colorBufferOf(state);
  const stencilWords = stencilSetupOf(state).length;
  const textures = state.descriptors.flatMap((descriptor) => textureStateOf(descriptor) ?? []);
  return {
    ...(color && { color }),
    ...(stencilWords > 0 && { stencilWords }),
    ...(textures.length > 0 && { textures }),
  };
}

/** A program that knows nothing of its colour buffer can still overwrite one of four plain bytes. */
export function checkOutputState(state: PipelineState, compiled: CompiledState): void {
  const format = state.framebuffer.colors.at(0)?.format;
  if (format && !isColorFormat(format)) throw new UnsupportedByDevice(`VideoCore IV cannot draw to ${format}`);
  const wanted = colorBufferOf(state);
  const isReordered = !compiled.color && isSame(wanted, { format: 'bgra8unorm', writeMask: 15 });
  if (!isSame(wanted, compiled.color) && !isReordered) throw stale('this colour buffer and its blending');
  if (stencilSetupOf(state).length !== (compiled.stencilWords ?? 0)) throw stale('this stencil test');
}

/** What a program takes a texture for. Nothing if it knows nothing of it, and so expects plain colours. */
export function formatFor(descriptor: Descriptor, { textures = [] }: CompiledState, { resources }: Reflection) {
  const isHere = ({ set, binding }: Pick<Descriptor, 'set' | 'binding'>) =>
    set === descriptor.set && binding === descriptor.binding;
  const compiled = textures.find((it) => isHere(it) && (it.index ?? 0) === descriptor.index);
  const wanted = textureStateOf(descriptor);
  const isShadow = resources.find(isHere)?.type.includes('Shadow');
  const { swizzle = 'rgba', compare = 'less-equal', depthFilter = 'nearest' } = wanted ?? {};
  const needsState = isShadow && (swizzle !== 'rgba' || compare !== 'less-equal' || depthFilter !== 'nearest');
  if (compiled ? !isSame(compiled, wanted) : needsState) {
    throw stale(`the texture at set ${descriptor.set}, binding ${descriptor.binding}`);
  }
  return isShadow ? 'depth24unorm' : compiled?.format;
}
