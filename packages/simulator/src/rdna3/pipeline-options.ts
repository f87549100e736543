/** What a driver tells the compiler of a pipeline's state. */
import type { Rdna3Options } from '@tepui/gpu-isa-backend/rdna3';
import type { PipelineState } from '../device.js';
import { takesSecondSource } from '../raster/blend.js';
import { swizzleOf } from './descriptors.js';
import { formatName } from './formats.js';

/** A descriptor cannot say that it steps by instance, so such attributes are compiled in, each with its own binding. */
function instancing({ attributes }: PipelineState): Rdna3Options {
  const vertexAttributes = attributes
    .filter(({ perInstance }) => perInstance)
    .map(({ location, format, divisor = 1 }) => {
      const swizzle = swizzleOf(format);
      return {
        location,
        binding: location,
        offset: 0,
        format: formatName(format),
        divisor,
        ...(swizzle && { swizzle }),
      };
    });
  return vertexAttributes.length > 0 ? { vertexAttributes } : {};
}

function colorTargets({ color, framebuffer }: PipelineState): Rdna3Options {
  if (!color) return {};
  const blends = framebuffer.colors.map((_, target) => color.targets.at(target)?.blend);
  return {
    colorFormats: framebuffer.colors.map(({ format }) => formatName(format)),
    blendedTargets: blends.flatMap((blend, target) => (blend ? [target] : [])),
    dualSource: takesSecondSource(Object.values(blends.at(0) ?? {})),
  };
}

export function pipelineOptions(state: PipelineState | undefined): Rdna3Options {
  const { sampleShading, alphaToCoverage = false } = state?.multisample ?? {};
  return {
    blendedTargets: [],
    alphaToCoverage,
    ...(sampleShading && { sampleShading }),
    ...(state?.topology === 'patches' && { patchControlPoints: state.patchVertices }),
    ...(state && { ...instancing(state), ...colorTargets(state) }),
  };
}
