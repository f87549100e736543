/** What the type of an image says, in SPIR-V's terms. */
import { CompileError, type ImageDim, type ImageType } from '@tepui/core';
import { baseTypes } from '@tepui/core/unstable';
import { enumValue, type Enumerant } from '@tepui/spirv';
import { isEnumerant } from '@tepui/spirv/unstable';
import type { Capability } from './module-builder.js';

/** Vulkan has no rectangle textures: their coordinates are normalized before they get here. */
export const imageDim: Readonly<Record<ImageDim, Enumerant<'Dim'>>> = {
  '1d': '1D',
  '2d': '2D',
  '3d': '3D',
  cube: 'Cube',
  rect: '2D',
  buffer: 'Buffer',
  subpass: 'SubpassData',
};

/** From GLSL's spelling: `rgb10_a2ui` is `Rgb10a2ui`. */
export function imageFormat(format: string | undefined): number {
  if (format === undefined) return enumValue('ImageFormat', 'Unknown');
  const name =
    format === 'rgb10_a2ui' ? 'Rgb10a2ui' : format.replace(/(?:^|_)(.)/g, (_, first: string) => first.toUpperCase());
  if (!isEnumerant('ImageFormat', name)) throw CompileError.of('invalid', `there is no image format '${format}'`);
  return enumValue('ImageFormat', name);
}

const basicFormats = /^(rgba(32f|16f|8|8_snorm|(32|16|8)u?i)|r32(f|u?i)|r64u?i)$/;

export function imageCapabilities(
  { dim, arrayed, multisampled, usage, texel }: ImageType,
  format?: string,
): Capability[] {
  const storage = usage === 'storage' && dim !== 'subpass';
  const needs: [boolean, Capability][] = [
    [dim === '1d', storage ? 'Image1D' : 'Sampled1D'],
    [dim === 'buffer', storage ? 'ImageBuffer' : 'SampledBuffer'],
    [dim === 'cube' && arrayed, storage ? 'ImageCubeArray' : 'SampledCubeArray'],
    [dim === 'subpass', 'InputAttachment'],
    [storage && multisampled, 'StorageImageMultisample'],
    [storage && multisampled && arrayed, 'ImageMSArray'],
    [format !== undefined && !basicFormats.test(format), 'StorageImageExtendedFormats'],
    [baseTypes[texel].bitSize === 64, 'Int64ImageEXT'],
  ];
  return needs.filter(([needed]) => needed).map(([, capability]) => capability);
}
