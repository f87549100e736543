/** Image intrinsics, on the texture unit. */
import type { Bits } from '@tepui/core';
import { imageOps, intrinsics, is, isOneOf, type IntrinsicInstr } from '@tepui/nir';
import { applyAtomic, type Operation, type Step } from '@tepui/nir/interpreter';
import { TextureUnit } from '../texture/unit.js';
import type { DescriptorTable } from '../descriptor-table.js';
import { textureStep, type LaneAction } from './textures.js';

/** Helper lanes leave images as they are. */
export function imageStep(
  instr: IntrinsicInstr,
  operation: Operation,
  descriptors: DescriptorTable,
  isHelper: (lane: number) => boolean,
): Step | undefined {
  if (instr.op === intrinsics.is_sparse_texels_resident) return () => operation.result[0].fill(1);
  if (!isOneOf(instr, imageOps)) return undefined;
  const unit = new TextureUnit();
  const image = operation.resource('image');
  const action = imageAction(instr, operation, unit, isHelper);
  const findView = (lane: number) => descriptors.view(image, lane);
  return action && (instr.bitSize === 64 ? wideStep : textureStep)(unit, findView, operation.result, action);
}

/** A 64-bit format has one channel, which the unit takes for two of 32 bits. */
const wideChannel = (unit: TextureUnit): BigUint64Array => new BigUint64Array(unit.texel.words.buffer, 0, 1);

const wideStep: typeof textureStep = (unit, findView, result, action) => {
  const red = wideChannel(unit);
  return ({ list, count }) => {
    for (const lane of list.subarray(0, count)) {
      const view = findView(lane);
      red[0] = 0n;
      if (view) {
        unit.bind(view);
        action(lane, view);
      }
      result.forEach((column, c) => column.setBits(lane, c === 0 ? red[0] : BigInt(c === 3)));
    }
  };
};

function imageAction(
  instr: IntrinsicInstr,
  operation: Operation,
  unit: TextureUnit,
  isHelper: (lane: number) => boolean,
): LaneAction | undefined {
  const { words } = unit.texel;
  const wide = wideChannel(unit);
  const setChannel = (channel: number, bits: Bits): void => {
    if (typeof bits === 'number') words[channel] = bits;
    else if (channel === 0) wide[0] = bits;
  };
  const [coord, value] = [operation.source('coord'), operation.source('value')];
  const [lod, sample, data, compare] = ['lod', 'sample', 'data', 'compare'].map((name) => operation.source(name).at(0));
  const access = (lane: number, direction: 'load' | 'store'): void => {
    for (let axis = 0; axis < coord.length; axis++) unit.coordinate[axis] = coord[axis].int(lane);
    unit[direction](lod?.int(lane) ?? 0, sample?.int(lane) ?? 0);
  };

  if (is(instr, intrinsics.image_atomic)) {
    return (lane) => {
      access(lane, 'load');
      const old = instr.bitSize === 64 ? wide[0] : words[0];
      setChannel(0, applyAtomic(instr.data.atomic, instr.bitSize, old, data?.bits(lane), compare?.bits(lane)));
      if (!isHelper(lane)) access(lane, 'store');
      setChannel(0, old);
    };
  }
  switch (instr.op) {
    case intrinsics.image_load:
    case intrinsics.image_sparse_load:
      return (lane) => access(lane, 'load');
    case intrinsics.image_store:
      return (lane) => {
        for (let c = 0; c < value.length; c++) setChannel(c, value[c].bits(lane));
        if (!isHelper(lane)) access(lane, 'store');
      };
    case intrinsics.image_size:
      return (lane) => unit.size(lod?.int(lane) ?? 0);
    case intrinsics.image_samples:
      return (_, view) => (words[0] = view.image.samples);
    default:
      return undefined;
  }
}
