/** Sampling, gathers, fetches and texture queries. */
import { coordinateCount } from '@tepui/core';
import { decodeFloat, texSource, type TexInstr, type TexSource } from '@tepui/nir';
import { hasDerivatives } from '@tepui/nir/unstable';
import type { Operand } from '../../machine/index.js';
import { findSampling, op, Property } from '../isa/index.js';
import type { Instr, LaneAccess } from '../ssa/instr.js';
import { VGPR } from '../ssa/program.js';
import type { Builder } from './builder.js';
import { float32, withSign } from './float-sequences.js';
import { emitImage, loadFormatted, makeSparse, narrowTexels, querySamples, querySize, widened } from './images.js';
import type { Selection } from './selection.js';

type Words = readonly Operand[];

function sourceWords(s: Selection, instr: TexInstr, name: TexSource, type: 'float' | 'int' = 'float'): Words {
  const value = texSource(instr, name);
  return value ? widened(s, value, type) : [];
}

export function selectTexture(s: Selection, instr: TexInstr): Words {
  const { b } = s;
  const shape = instr.data;
  const image = sourceWords(s, instr, 'texture');
  switch (instr.op) {
    case 'txs':
      return querySize(s, shape, image, sourceWords(s, instr, 'lod', 'int').at(0) ?? b.zero);
    case 'texture_samples':
      return querySamples(s, image);
    case 'query_levels': {
      const levels = b.values(VGPR, 1);
      emitImage(s, op.image_get_resinfo, levels, 8, { shape, image, addresses: [b.zero] });
      return levels;
    }
    default: {
      const result = b.values(VGPR, instr.components);
      const load = (instr.op === 'txf' || instr.op === 'txf_ms' ? fetch : sample)(s, instr, image, result);
      if (shape.sparse) makeSparse(s, load);
      return narrowTexels(s, result, instr, shape.type === 'float');
    }
  }
}

function fetch(s: Selection, instr: TexInstr, image: Words, result: number[]): Instr<LaneAccess> {
  const { b } = s;
  const shape = instr.data;
  const channels = result.length - Number(shape.sparse);
  const offsets = sourceWords(s, instr, 'offset', 'int');
  const addresses = sourceWords(s, instr, 'coord', 'int').map((word, i) =>
    i < offsets.length ? b.either(op.s_add_u32, op.v_add_nc_u32, offsets[i], word) : word,
  );
  if (shape.dim === 'buffer') return loadFormatted(s, result, channels, image, addresses[0]);
  const lod = shape.multisampled ? [] : sourceWords(s, instr, 'lod', 'int').filter((word) => word !== b.zero);
  addresses.push(...sourceWords(s, instr, 'sample', 'int'), ...lod);
  return emitImage(s, lod.length > 0 ? op.image_load_mip : op.image_load, result, (1 << channels) - 1, {
    shape,
    image,
    addresses,
  });
}

function sample(s: Selection, instr: TexInstr, image: Words, result: number[]): Instr<LaneAccess> {
  const { b } = s;
  const info = instr.data;
  const source = (name: TexSource): Words => sourceWords(s, instr, name);
  const gradients = source('ddx').concat(source('ddy'));
  if (
    source('projector').length > 0 ||
    info.gatherOffsets.length > 0 ||
    (info.dim === 'cube' && gradients.length > 0)
  ) {
    const passes = 'lower-texture-projection, lower-gather-offsets and lower-texture-gradients';
    throw s.unsupported('this form of sampling', instr, `${passes} must run first`);
  }
  const offsets = sourceWords(s, instr, 'offset', 'int');
  const offset = offsets.some((word) => word !== b.zero) ? [packOffsets(b, offsets)] : [];
  const [bias, comparator, minLod] = [source('bias'), source('comparator'), source('min_lod')];
  const isExplicit = instr.op === 'txl' || source('lod').length > 0;
  const hasNoLevel = instr.op === 'tg4' ? bias.length === 0 : instr.op === 'tex' && !hasDerivatives(s.shader);
  const lod = source('lod').filter((word) => word !== b.zero);

  const given = (words: Words, property: number): number => (words.length > 0 ? property : 0);
  const properties =
    (instr.op === 'tg4' ? Property.gather : 0) |
    (isExplicit || hasNoLevel || gradients.length > 0 ? 0 : Property.derivatives) |
    given(comparator, Property.compare) |
    given(gradients, Property.gradients) |
    given(lod, Property.lod) |
    given(bias, Property.bias) |
    given(minLod, Property.lodClamp) |
    given(offset, Property.texelOffset);
  const opcode = instr.op === 'lod' ? op.image_get_lod : findSampling(properties);
  if (!opcode) throw s.unsupported('this combination of sampling operands', instr);

  // A query of the level has no layer.
  const shape = instr.op === 'lod' ? { ...info, arrayed: false } : info;
  const addresses = offset.concat(bias, comparator, gradients, coordinates(b, source('coord'), shape), lod, minLod);
  const channels = result.length - Number(info.sparse);
  const dmask = instr.op === 'tg4' ? 1 << (comparator.length > 0 ? 0 : info.component) : (1 << channels) - 1;
  return emitImage(s, opcode, result, dmask, { shape, image, sampler: source('sampler').slice(-4), addresses });
}

/** Six bits of each offset, in a byte each. */
function packOffsets(b: Builder, offsets: Words): Operand {
  const known = offsets.reduce((sum, word, i) => sum | (((b.bitsOf(word) ?? 0) & 63) << (8 * i)), 0);
  return offsets.reduce((packed, word, i) => {
    if (b.bitsOf(word) !== undefined) return packed;
    const shifted = b.either(op.s_lshl_b32, op.v_lshlrev_b32, b.field(word, 0, 6), b.constant(8 * i));
    return b.either(op.s_or_b32, op.v_or_b32, packed, shifted);
  }, b.constant(known));
}

function wholeLayer(b: Builder, layer: Operand): Operand {
  const bits = b.bitsOf(layer);
  return bits !== undefined && Number.isInteger(decodeFloat(bits >>> 0, 32)) ? layer : b.alu(op.v_rndne_f32, layer);
}

/** The hardware truncates a layer, and takes a cube's coordinates on a face, from 1 to 2, with 8 faces to a layer. */
function coordinates(b: Builder, words: Words, { dim, arrayed }: TexInstr['data']): Words {
  const count = coordinateCount(dim);
  const layer = arrayed ? [wholeLayer(b, words[count])] : [];
  if (dim !== 'cube') return [...words.slice(0, count), ...layer];
  const [major, across, down, face] = [op.v_cubema_f32, op.v_cubesc_f32, op.v_cubetc_f32, op.v_cubeid_f32].map(
    (opcode) => b.alu(opcode, words[0], words[1], words[2]),
  );
  const scale = b.alu(op.v_rcp_f32, withSign(b, [major], 32, 'abs')[0]);
  const onFace = [across, down].map((word) => b.alu(op.v_fma_f32, word, scale, float32(b, 1.5)));
  if (!arrayed) return [...onFace, face];
  return [...onFace, b.alu(op.v_fma_f32, b.alu(op.v_max_f32, b.zero, layer[0]), float32(b, 8), face)];
}
