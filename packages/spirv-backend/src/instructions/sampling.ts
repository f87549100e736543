/** Texture instructions. */
import { numericType } from '@tepui/core';
import { texSourcesOf, type TexInstr, type Value } from '@tepui/nir';
import { hasDerivatives, specExpressionOf } from '@tepui/nir/unstable';
import type { Op } from '@tepui/spirv';
import type { Emitter } from '../function/emitter.js';
import type { Node } from '../module/node.js';
import { shapeOf } from '../module/types.js';
import {
  derive,
  imageOperands,
  loadHandle,
  texelInstruction,
  withoutSampler,
  type ImageOperands,
} from './image-operands.js';

export function sampledImage(e: Emitter, access: number, texture: Value, sampler = texture): Node {
  const image = loadHandle(e, texture, access);
  const isCombined = image.node.type?.op === 'TypeSampledImage';
  if (isCombined && (sampler.kind !== 'deref' || sampler.data.type.kind !== 'sampler')) return image.node;
  const alone = withoutSampler(e, image);
  const state = loadHandle(e, sampler, access);
  const type = e.types.sampledImage(alone.type ?? alone);
  return derive(e, image.nonUniform || state.nonUniform, 'SampledImage', type, [alone, state.node]).node;
}

function offsets(e: Emitter, { op, data: { gatherOffsets } }: TexInstr, offset: Value | undefined): ImageOperands {
  if (gatherOffsets.length > 0) {
    e.module.require('ImageGatherExtended');
    const type = { kind: 'array', element: numericType('int', 2), length: 4, stride: 0 } as const;
    return [
      [
        'ConstOffsets',
        e.types.initializer(
          type,
          gatherOffsets.map((value) => value >>> 0),
        ),
      ],
    ];
  }
  if (!offset) return [];
  const node = e.value(offset, 'int');
  if (!node.bits && op !== 'tg4') {
    // Vulkan lets only a gather compute its offset, so one made of specialization constants must stay a constant.
    const components = Array.from({ length: offset.components }, (_, i) => specExpressionOf(offset, i) ?? []).flat();
    if (components.length === offset.components) return [['ConstOffset', e.context.specConstants.vector(components)]];
  }
  if (!node.bits) e.module.require('ImageGatherExtended');
  return [[node.bits ? 'ConstOffset' : 'Offset', node]];
}

function sample(e: Emitter, instr: TexInstr): Node {
  const { op, data } = instr;
  const sources = texSourcesOf(instr);
  const { texture = instr, sampler, coord = instr, projector, comparator } = sources;
  const float = (value: Value | undefined): Node | undefined => value && e.value(value, 'float');
  let coordinate = e.value(coord, 'float');
  if (projector) coordinate = e.gather([...e.components(coordinate), [e.value(projector, 'float'), 0]]);
  const lacksDerivatives = !hasDerivatives(e.context.shader) && (op === 'tex' || op === 'txb');
  const lod =
    float(sources.lod) ??
    (lacksDerivatives ? (float(sources.bias) ?? e.types.splat(numericType('float'), 0)) : undefined);
  if (sources.min_lod) e.module.require('MinLod');
  const options = imageOperands([
    ['Bias', lod ? undefined : float(sources.bias)],
    ['Lod', lod],
    ['Grad', float(sources.ddx), float(sources.ddy)],
    ...offsets(e, instr, sources.offset),
    ['MinLod', float(sources.min_lod)],
  ]);
  const extra = float(comparator) ?? (op === 'tg4' ? e.types.int(data.component) : undefined);
  const operands = [sampledImage(e, data.access, texture, sampler), coordinate, ...(extra ? [extra] : []), ...options];
  const [compares, level] = [comparator ? 'Dref' : '', (lod ?? sources.ddx) ? 'Explicit' : 'Implicit'];
  const name = op === 'tg4' ? `Image${compares}Gather` : `ImageSample${projector ? 'Proj' : ''}${compares}${level}Lod`;
  const isSingle = comparator !== undefined && op !== 'tg4';
  const texel = texelInstruction(e, name as Op, data.sparse, shapeOf(data.type, 32, isSingle ? 1 : 4), operands);
  if (!isSingle || instr.components < 4) return texel;
  // GLSL 1.10's `shadow2D`, under the default depth texture mode, luminance.
  return e.gather([texel, texel, texel, e.types.splat(texel.shape, 1)].map((node) => [node, 0]));
}

export function emitTex(e: Emitter, instr: TexInstr): Node {
  const { op, data } = instr;
  if (op !== 'txf' && op !== 'txf_ms' && !(op in queries)) return sample(e, instr);
  const { texture = instr, sampler, coord = instr, lod, offset, sample: index } = texSourcesOf(instr);
  if (op === 'lod') {
    e.module.require('ImageQuery');
    const operands = [sampledImage(e, data.access, texture, sampler), e.value(coord, 'float')];
    return e.append('ImageQueryLod', e.types.numeric(numericType('float', 2)), operands);
  }
  const hasLevels = data.dim !== 'buffer' && !data.multisampled;
  const level = hasLevels ? (lod ? e.index(lod) : e.types.int(0)) : undefined;
  const image = withoutSampler(e, loadHandle(e, texture, data.access));
  const query = queries[op];
  if (query) {
    e.module.require('ImageQuery');
    const type = e.types.numeric(numericType('int', instr.components));
    return op === 'txs' && level ? e.append('ImageQuerySizeLod', type, [image, level]) : e.append(query, type, [image]);
  }
  const options = imageOperands([['Lod', level], ...offsets(e, instr, offset), ['Sample', index && e.index(index)]]);
  return texelInstruction(e, 'ImageFetch', data.sparse, shapeOf(data.type, 32, 4), [image, e.index(coord), ...options]);
}

const queries: Readonly<Partial<Record<TexInstr['op'], Op>>> = {
  txs: 'ImageQuerySize',
  lod: 'ImageQueryLod',
  query_levels: 'ImageQueryLevels',
  texture_samples: 'ImageQuerySamples',
};
