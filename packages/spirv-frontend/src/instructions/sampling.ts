/** Sampling, fetching and gathering. */
import { Access, coordinateCount, type ImageType } from '@tepui/core';
import { baseTypes } from '@tepui/core/unstable';
import { decodeInt, type TexInfo, type TexOp, type TexSource, type Value } from '@tepui/nir';
import { evaluateSpecExpression } from '@tepui/nir/unstable';
import type { Op } from '@tepui/spirv';
import type { Datum, Handle } from '../function/data.js';
import type { Frame, Handlers } from '../function/frame.js';
import { deref } from '../function/pointers.js';
import {
  handleOperand,
  imageType,
  leading,
  readImageOperands,
  texelResult,
  texelType,
  type ImageOperands,
} from './image-operands.js';

type Sources = Partial<Record<TexSource, Value>>;

function infoOf(f: Frame, { image, sampler }: Handle): Partial<TexInfo> {
  const { dim, arrayed, multisampled, texel } = imageType(f, image, false);
  const access = (image.access | sampler.access) & Access.nonUniform;
  return { dim, arrayed, multisampled, type: baseTypes[texel].class, access };
}

function textureAndSampler(f: Frame, { image, sampler }: Handle): Sources {
  const { plain } = sampler.type;
  const hasSampler = plain.kind === 'sampler' || (plain.kind === 'image' && plain.usage === 'combined');
  f.source.check(hasSampler, 'this image has no sampler');
  const texture = deref(f, image);
  const isCombined = image.root === sampler.root && image.steps === sampler.steps;
  return { texture, sampler: isCombined ? texture : deref(f, sampler) };
}

function float(f: Frame, index: number, components?: number): Value {
  return f.b.convert(f.value(index, 'float', components), 'float', 'float', 32);
}

function signed(f: Frame, index: number, components?: number): Value {
  return f.b.convert(f.value(index, 'integer', components), 'int', 'int', 32);
}

function offsetOf(f: Frame, { dim }: ImageType, operands: ImageOperands): Value | undefined {
  const index = operands.ConstOffset ?? operands.Offset;
  return index === undefined ? undefined : leading(f, signed(f, index), coordinateCount(dim));
}

function gatherOffsets(f: Frame, operands: ImageOperands): number[] {
  const index = operands.ConstOffsets ?? operands.Offsets;
  if (index === undefined) return [];
  const { constants } = f.module;
  const scalars = constants.scalars(constants.get(f.source.word(index)));
  f.source.check(scalars.length === 8, 'a gather takes four offsets of two components');
  if (scalars.some(({ kind }) => kind !== 'literal')) f.source.unsupported('a specialization constant in this place');
  return scalars.map((scalar) => Number(decodeInt(evaluateSpecExpression(scalar), scalar.bitSize)));
}

function sample(f: Frame, op: Op): Datum {
  const [sparse, projective, compares, gathers] = ['Sparse', 'Proj', 'Dref', 'Gather'].map((part) => op.includes(part));
  const handle = handleOperand(f, 0);
  const image = imageType(f, handle.image, false);
  const operands = readImageOperands(f, compares || gathers ? 3 : 2);
  const optional = (index: number | undefined, components = 1): Value | undefined =>
    index === undefined ? undefined : float(f, index, components);
  const dimensions = coordinateCount(image.dim);
  const count = dimensions + (image.arrayed ? 1 : 0);
  const given = float(f, 1);
  const sources: Sources = {
    ...textureAndSampler(f, handle),
    coord: leading(f, given, count),
    projector: projective ? f.b.channel(leading(f, given, count + 1), count) : undefined,
    comparator: compares ? float(f, 2, 1) : undefined,
    offset: offsetOf(f, image, operands),
    bias: optional(operands.Bias),
    lod: optional(operands.Lod),
    min_lod: optional(operands.MinLod),
    ddx: optional(operands.Grad, dimensions),
    ddy: optional(operands.Grad && operands.Grad + 1, dimensions),
  };
  const levels = [sources.bias, sources.lod, sources.ddx].filter(Boolean).length;
  const gathersAtLevel = gathers && !sources.ddx && f.module.capabilities.has('ImageGatherBiasLodAMD');
  f.source.check(levels <= (gathers && !gathersAtLevel ? 0 : 1), 'these image operands exclude each other');
  f.source.check(
    gathersAtLevel || op.endsWith('ExplicitLod') === Boolean(sources.lod ?? sources.ddx),
    'Lod and Grad go with ExplicitLod',
  );
  f.source.check(!image.multisampled && image.dim !== 'buffer', 'this image can only be fetched from');
  const texOp: TexOp = gathers ? 'tg4' : sources.ddx ? 'txd' : sources.lod ? 'txl' : sources.bias ? 'txb' : 'tex';
  const info = { ...infoOf(f, handle), sparse, gatherOffsets: gatherOffsets(f, operands) };
  const components = (compares && !gathers ? 1 : 4) + (sparse ? 1 : 0);
  const build = (component = 0): Value => {
    f.source.check(component < 4, `there is no component ${component}`);
    return f.b.tex(texOp, sources, { ...info, component }, components);
  };
  const texel = gathers && !compares ? f.withImmediate('component', 2, build) : build();
  return texelResult(f, texel, texelType(f, image, sparse), sparse);
}

function hasLevels({ dim, multisampled }: ImageType): boolean {
  return dim !== 'buffer' && !multisampled;
}

function fetch(f: Frame, op: Op): Datum {
  const sparse = op === 'ImageSparseFetch';
  const handle = handleOperand(f, 0);
  const image = imageType(f, handle.image, false);
  const operands = readImageOperands(f, 2);
  f.source.check(image.multisampled === (operands.Sample !== undefined), 'Sample goes with a multisample image');
  const level = (): Value => (operands.Lod ? signed(f, operands.Lod, 1) : f.b.int(0));
  const sources: Sources = {
    texture: deref(f, handle.image),
    coord: leading(f, signed(f, 1), coordinateCount(image.dim) + (image.arrayed ? 1 : 0)),
    offset: offsetOf(f, image, operands),
    lod: hasLevels(image) ? level() : undefined,
    sample: operands.Sample ? f.word(operands.Sample) : undefined,
  };
  const value = f.b.tex(
    image.multisampled ? 'txf_ms' : 'txf',
    sources,
    { ...infoOf(f, handle), sparse },
    sparse ? 5 : 4,
  );
  return texelResult(f, value, texelType(f, image, sparse), sparse);
}

/** Asks about the sampled image that is the first operand. */
export function queryTexture(f: Frame, op: TexOp, components: number, level?: Value): Value {
  const handle = handleOperand(f, 0);
  const lod = op === 'txs' && hasLevels(imageType(f, handle.image, false)) ? (level ?? f.b.int(0)) : undefined;
  return f.b.tex(op, { texture: deref(f, handle.image), lod }, infoOf(f, handle), components);
}

function queryLod(f: Frame): Value {
  const handle = handleOperand(f, 0);
  const coord = leading(f, float(f, 1), coordinateCount(imageType(f, handle.image, false).dim));
  return f.b.tex('lod', { ...textureAndSampler(f, handle), coord }, infoOf(f, handle), 2);
}

// prettier-ignore
const samplingOps: readonly Op[] = [
  'ImageSampleImplicitLod', 'ImageSampleExplicitLod', 'ImageSampleDrefImplicitLod', 'ImageSampleDrefExplicitLod',
  'ImageSampleProjImplicitLod', 'ImageSampleProjExplicitLod', 'ImageSampleProjDrefImplicitLod',
  'ImageSampleProjDrefExplicitLod', 'ImageGather', 'ImageDrefGather',
  'ImageSparseSampleImplicitLod', 'ImageSparseSampleExplicitLod', 'ImageSparseSampleDrefImplicitLod',
  'ImageSparseSampleDrefExplicitLod', 'ImageSparseGather', 'ImageSparseDrefGather',
];

export const sampling: Handlers = {
  ...Object.fromEntries(samplingOps.map((op) => [op, sample])),
  ImageFetch: fetch,
  ImageSparseFetch: fetch,
  ImageQueryLod: queryLod,
  SampledImage: (f) => ({ kind: 'handle', image: handleOperand(f, 0).image, sampler: handleOperand(f, 1).sampler }),
  Image: (f) => handleOperand(f, 0),
};
