/** Image intrinsics, on the texture unit. */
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
  return action && textureStep(unit, (lane) => descriptors.view(image, lane), operation.result, action);
}

function imageAction(
  instr: IntrinsicInstr,
  operation: Operation,
  unit: TextureUnit,
  isHelper: (lane: number) => boolean,
): LaneAction | undefined {
  const { words } = unit.texel;
  const [coord, value] = [operation.source('coord'), operation.source('value')];
  const [lod, sample, data, compare] = ['lod', 'sample', 'data', 'compare'].map((name) => operation.source(name).at(0));
  const access = (lane: number, direction: 'load' | 'store'): void => {
    for (let axis = 0; axis < coord.length; axis++) unit.coordinate[axis] = coord[axis].int(lane);
    unit[direction](lod?.int(lane) ?? 0, sample?.int(lane) ?? 0);
  };

  if (is(instr, intrinsics.image_atomic)) {
    return (lane) => {
      access(lane, 'load');
      const old = words[0];
      words[0] = Number(applyAtomic(instr.data.atomic, 32, old, data?.uint(lane), compare?.uint(lane)));
      if (!isHelper(lane)) access(lane, 'store');
      words[0] = old;
    };
  }
  switch (instr.op) {
    case intrinsics.image_load:
    case intrinsics.image_sparse_load:
      return (lane) => access(lane, 'load');
    case intrinsics.image_store:
      return (lane) => {
        for (let c = 0; c < value.length; c++) words[c] = value[c].uint(lane);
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
