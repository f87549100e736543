/** Buffer loads and stores that convert a format. */
import {
  bufferDescriptor,
  bufferFormatNames,
  Channel,
  Flag,
  has,
  identityChannels,
  Property,
  readField,
  VGPR0,
  type Instruction,
} from '../../isa/index.js';
import { hex, stop } from '../error.js';
import { laneCount, type Action } from '../wave.js';
import { bufferAddressing, Places } from './addressing.js';

const floatOne = 0x3f800000;

const formatBytes = (name: string): number => name.split('_').reduce((sum, part) => sum + (Number(part) || 0), 0) / 8;

export function typedBufferAction(instruction: Instruction): Action {
  const { op, dst, src1, src2, bufferFormat, flags } = instruction;
  const loads = has(op, Property.load);
  const first = (loads ? dst : src1) - VGPR0;
  const count = (op.dst ?? op.sources[1])?.dwords ?? 0;
  const ownFormat = op.format === 'MTBUF';
  const addressing = bufferAddressing(instruction);
  const places = new Places();
  return (wave) => {
    const memory = addressing(wave, places);
    const format = bufferFormatNames[ownFormat ? bufferFormat : readField(wave.scalars, bufferDescriptor.format, src2)];
    const channels = ownFormat ? identityChannels : readField(wave.scalars, bufferDescriptor.channels, src2);
    const size = formatBytes(format);
    const one = format.endsWith('INT') ? 1 : floatOne;
    for (let lane = 0; lane < laneCount; lane++) {
      if (!((wave.exec >> lane) & 1)) continue;
      const address = places.addresses[lane];
      const region = size > 0 && size <= places.room[lane] ? memory.regionAt(address, size) : undefined;
      if (region && ownFormat && size < 12 && address % size !== 0)
        stop(`a typed access of ${size} bytes at ${hex(address)} is not aligned to its size, which can hang the GPU`);
      const textures = wave.surroundings.machine.textures ?? stop('it needs a texture unit, and the machine has none');
      const { texel } = textures;
      texel.fill(0);
      if (!loads) {
        for (let index = 0; index < count; index++) texel[index] = wave.vgprs[first + index].ints[lane];
        if (region) textures.writeElement(format, region.bytes, address - region.address);
        continue;
      }
      if (region) textures.readElement(format, region.bytes, address - region.address);
      for (let index = 0; index < count; index++) {
        const channel = (channels >> (3 * index)) & 7;
        wave.vgprs[first + index].ints[lane] = channel >= Channel.x ? texel[channel - Channel.x] : channel * one;
      }
      if (flags & Flag.tfe) wave.vgprs[first + count].ints[lane] = 0;
    }
  };
}
