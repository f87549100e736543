/** Where each lane of a memory instruction points. */
import {
  bufferDescriptor,
  Flag,
  hasScalarAddress,
  NONE,
  RangeCheck,
  readField,
  VGPR0,
  type Instruction,
} from '../../isa/index.js';
import { Source } from '../alu/source.js';
import type { StoreOrder } from '../checks/store-order.js';
import { stop } from '../error.js';
import { laneCount, poison, type Wave } from '../wave.js';
import { joinAddress, Memory } from './memory.js';

export class Places {
  readonly addresses = new Float64Array(laneCount);
  /** How many bytes are in range from each address. Beyond them, a load gives zero and a store is dropped. */
  readonly room = new Float64Array(laneCount).fill(Infinity);
  order: StoreOrder | undefined = undefined;
}

/** Fills in the places of the active lanes, and returns the address space that they are in. */
export type Addressing = (wave: Wave, places: Places) => Memory;

const zeros = new Int32Array(laneCount);
const lanesOf = (wave: Wave, code: number): Int32Array => (code === NONE ? zeros : wave.vgprs[code - VGPR0].ints);

function deviceMemory({ surroundings }: Wave, places: Places): Memory {
  places.order = surroundings.workgroup?.memoryOrder;
  return surroundings.machine.memory;
}

export function bufferAddress(scalars: Int32Array, descriptor: number): number {
  return joinAddress(scalars[descriptor], scalars[descriptor + 1]);
}

export function bufferAddressing(instruction: Instruction): Addressing {
  const { src0, src2: descriptor, flags, offset: constantOffset, op } = instruction;
  const indexCode = flags & Flag.idxen ? src0 : NONE;
  const offsetCode = flags & Flag.offen ? src0 + (flags & Flag.idxen ? 1 : 0) : NONE;
  const scalarOffset = new Source(instruction, 3);
  return (wave, places) => {
    const field = (name: keyof typeof bufferDescriptor) => readField(wave.scalars, bufferDescriptor[name], descriptor);
    const skipped = scalarOffset.scalar(wave) >>> 0;
    const base = bufferAddress(wave.scalars, descriptor) + skipped;
    const stride = field('stride');
    // A descriptor without a format is unbound.
    const records = field('format') === 0 && op.format !== 'MTBUF' ? 0 : field('records');
    const elementBytes = field('swizzle') === 0 || stride === 0 ? 0 : 2 << field('swizzle');
    const interleaved = 8 << field('indexStride');
    const laneStep = field('addLane');
    const declared = field('rangeCheck');
    const check = declared === RangeCheck.raw && elementBytes > 0 ? RangeCheck.indexAndOffset : declared;
    const [indices, offsets] = [lanesOf(wave, indexCode), lanesOf(wave, offsetCode)];
    for (let lane = 0; lane < laneCount; lane++) {
      const index = (indices[lane] + laneStep * (wave.firstLane + lane)) >>> 0;
      const offset = (offsets[lane] + constantOffset) >>> 0;
      if (check === RangeCheck.raw) places.room[lane] = records - skipped - offset;
      else if (check === RangeCheck.empty ? records === 0 : index >= records) places.room[lane] = 0;
      else places.room[lane] = check === RangeCheck.indexAndOffset ? stride - offset : Infinity;
      if (elementBytes === 0) {
        places.addresses[lane] = base + index * stride + offset;
      } else {
        const [indexLow, offsetLow] = [index % interleaved, offset % elementBytes];
        const block = (index - indexLow) * stride + (offset - offsetLow) * interleaved;
        places.addresses[lane] = base + block + indexLow * elementBytes + offsetLow;
      }
    }
    return deviceMemory(wave, places);
  };
}

/** Flat instructions reach only device memory here: no aperture is set up for LDS or scratch. */
export function globalAddressing(instruction: Instruction): Addressing {
  const { src0, src2, offset } = instruction;
  const hasBase = hasScalarAddress(instruction);
  return (wave, places) => {
    const base = offset + (hasBase ? bufferAddress(wave.scalars, src2) : 0);
    const [low, high] = [lanesOf(wave, src0), lanesOf(wave, hasBase ? NONE : src0 + 1)];
    for (let lane = 0; lane < laneCount; lane++) places.addresses[lane] = base + joinAddress(low[lane], high[lane]);
    return deviceMemory(wave, places);
  };
}

function allocateScratch(bytesPerLane: number, lanes: number): Memory {
  const memory = new Memory();
  memory.map(new Uint8Array(new Int32Array(Math.ceil(bytesPerLane / 4) * lanes).fill(poison).buffer));
  return memory;
}

export function scratchAddressing(instruction: Instruction, size: number): Addressing {
  const { src0, src2, offset } = instruction;
  const hasBase = hasScalarAddress(instruction);
  return (wave, places) => {
    const limit = wave.surroundings.scratchBytesPerLane;
    const base = offset + (hasBase ? wave.scalars[src2] : 0);
    const offsets = lanesOf(wave, src0);
    for (let lane = 0; lane < laneCount; lane++) {
      const address = (base + offsets[lane]) >>> 0;
      if ((wave.exec >> lane) & 1 && address + size > limit) {
        stop(`lane ${wave.firstLane + lane} touches byte ${address} of scratch memory, but has only ${limit}`);
      }
      places.addresses[lane] = (wave.firstLane + lane) * limit + address;
    }
    return (wave.scratch ??= allocateScratch(limit, wave.size));
  };
}

export function ldsAddressing({ src0 }: Instruction, offset: number): Addressing {
  return (wave, places) => {
    const { lds, ldsBytes, ldsOrder } = wave.surroundings.workgroup ?? stop('the wave has no LDS');
    const offsets = lanesOf(wave, src0);
    for (let lane = 0; lane < laneCount; lane++) {
      places.addresses[lane] = (offsets[lane] + offset) >>> 0;
      places.room[lane] = ldsBytes - places.addresses[lane];
    }
    places.order = ldsOrder;
    return lds;
  };
}
