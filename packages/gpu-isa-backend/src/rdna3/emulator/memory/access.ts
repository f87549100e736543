/** Loads, stores and atomics on LDS, buffers, global memory and scratch, and scalar loads. */
import {
  bufferDescriptor,
  Flag,
  has,
  Property,
  readField,
  resultWidth,
  VGPR0,
  type Element,
  type Instruction,
} from '../../isa/index.js';
import { Source } from '../alu/source.js';
import { hex, stop } from '../error.js';
import { copyLanes, laneCount, type Action, type Wave } from '../wave.js';
import {
  bufferAddress,
  bufferAddressing,
  globalAddressing,
  ldsAddressing,
  Places,
  scratchAddressing,
  type Addressing,
} from './addressing.js';
import { atomicOf } from './atomics.js';
import type { Memory } from './memory.js';

const halfShifts = { low: 0, high: 16 };

function read(memory: Memory, address: number, size: number, signed: boolean): number {
  const { view, address: start } = memory.regionAt(address, size);
  const at = address - start;
  if (size === 4) return view.getInt32(at, true);
  if (size === 2) return signed ? view.getInt16(at, true) : view.getUint16(at, true);
  return signed ? view.getInt8(at) : view.getUint8(at);
}

function write(memory: Memory, address: number, size: number, value: number): void {
  const { view, address: start } = memory.regionAt(address, size);
  if (size === 4) view.setInt32(address - start, value, true);
  else if (size === 2) view.setInt16(address - start, value, true);
  else view.setInt8(address - start, value);
}

/** Works out every address before it writes a register. `parts` fill consecutive registers. */
function loadAction({ dst }: Instruction, parts: readonly Addressing[], { bytes, type, half }: Element): Action {
  const signed = type === 'signed';
  const shift = half && halfShifts[half];
  const size = Math.min(bytes, 4);
  const allPlaces = parts.map(() => new Places());
  return (wave) => {
    const memories = parts.map((part, index) => part(wave, allPlaces[index]));
    const { exec } = wave;
    let register = dst - VGPR0;
    allPlaces.forEach(({ addresses, room, order }, index) => {
      for (let offset = 0; offset < bytes; offset += 4) {
        const { ints } = wave.vgprs[register++];
        for (let lane = 0; lane < laneCount; lane++) {
          if (!((exec >> lane) & 1)) continue;
          const address = addresses[lane] + offset;
          const value = offset + size <= room[lane] ? read(memories[index], address, size, signed) : 0;
          order?.loaded(wave.scoreboard, address);
          ints[lane] = shift === undefined ? value : (ints[lane] & ~(0xffff << shift)) | ((value & 0xffff) << shift);
        }
      }
    });
  };
}

function storeAction(data: number, addressing: Addressing, { bytes, half = 'low' }: Element): Action {
  const shift = halfShifts[half];
  const size = Math.min(bytes, 4);
  const places = new Places();
  return (wave) => {
    const memory = addressing(wave, places);
    const { exec } = wave;
    for (let lane = 0; lane < laneCount; lane++) {
      if (!((exec >> lane) & 1)) continue;
      for (let offset = 0; offset < bytes && offset + size <= places.room[lane]; offset += 4) {
        const address = places.addresses[lane] + offset;
        write(memory, address, size, wave.vgprs[data - VGPR0 + offset / 4].ints[lane] >> shift);
        places.order?.stored(wave.scoreboard, address);
      }
    }
  };
}

function laneValue(wave: Wave, code: number, lane: number, bytes: number): bigint {
  const word = (index: number): bigint => BigInt(wave.vgprs[code - VGPR0 + index].ints[lane] >>> 0);
  return bytes === 4 ? word(0) : word(0) | (word(1) << 32n);
}

function atomicAction(instruction: Instruction, addressing: Addressing, { bytes }: Element): Action {
  const { op, dst, src1, src2 } = instruction;
  const atomic = atomicOf(op);
  const comparand = op.atomic !== 'cmpswap' ? src1 : op.unit === 'ds' ? src2 : src1 + bytes / 4;
  const returned = resultWidth(instruction);
  const places = new Places();
  return (wave) => {
    const memory = addressing(wave, places);
    const results = wave.temporaries;
    for (let lane = 0; lane < laneCount; lane++) {
      results[0].ints[lane] = results[1].ints[lane] = 0;
      if (!((wave.exec >> lane) & 1) || places.room[lane] < bytes) continue;
      const address = places.addresses[lane];
      if (address % bytes !== 0) stop(`the atomic at ${hex(address)} is not aligned`);
      places.order?.loaded(wave.scoreboard, address);
      const { view, address: start } = memory.regionAt(address, bytes);
      const at = address - start;
      for (let word = 0; word < bytes / 4; word++) results[word].ints[lane] = view.getInt32(at + 4 * word, true);
      const old = bytes === 4 ? BigInt(view.getUint32(at, true)) : view.getBigUint64(at, true);
      const value = atomic(old, laneValue(wave, src1, lane, bytes), laneValue(wave, comparand, lane, bytes));
      if (bytes === 4) view.setInt32(at, Number(value), true);
      else view.setBigUint64(at, value, true);
    }
    for (let word = 0; word < returned; word++)
      copyLanes(wave.vgprs[dst - VGPR0 + word].ints, results[word].ints, wave.exec);
  };
}

function addressingOf(instruction: Instruction, { bytes }: Element): Addressing[] {
  const { op, offset } = instruction;
  if (op.format === 'MUBUF') return [bufferAddressing(instruction)];
  if (op.format === 'SCRATCH') return [scratchAddressing(instruction, bytes)];
  if (op.format !== 'DS') return [globalAddressing(instruction)];
  if (!has(op, Property.twoOffsets)) return [ldsAddressing(instruction, offset)];
  const step = has(op, Property.stride64) ? 64 * bytes : bytes;
  return [offset & 0xff, offset >> 8].map((units) => ldsAddressing(instruction, units * step));
}

export function untypedAction(instruction: Instruction): Action {
  const { op, flags } = instruction;
  if (flags & Flag.tfe) stop('the emulator does not model tfe on untyped accesses');
  const element = op.element ?? stop('the emulator does not model it');
  const parts = addressingOf(instruction, element);
  if (has(op, Property.load)) return loadAction(instruction, parts, element);
  if (has(op, Property.atomic)) return atomicAction(instruction, parts[0], element);
  const stores = parts.map((part, index) => storeAction(instruction.source(1 + index), part, element));
  return (wave) => stores.forEach((store) => store(wave));
}

export function scalarLoadAction(instruction: Instruction): Action {
  const { op, dst, src0, offset: constantOffset } = instruction;
  const count = resultWidth(instruction);
  const isBuffer = op.sources[0]?.dwords === 4;
  const scalarOffset = new Source(instruction, 1);
  if (isBuffer && constantOffset < 0) stop('a scalar buffer load takes no negative offset');
  return (wave) => {
    const { scalars } = wave;
    const { memory } = wave.surroundings.machine;
    const stride = isBuffer ? readField(scalars, bufferDescriptor.stride, src0) : 0;
    const limit = isBuffer ? Math.max(stride, 1) * readField(scalars, bufferDescriptor.records, src0) : Infinity;
    // The hardware drops the low two bits of the address.
    const offset = 4 * Math.floor((constantOffset + (scalarOffset.scalar(wave) >>> 0)) / 4);
    const address = bufferAddress(scalars, src0) - (scalars[src0] & 3) + offset;
    for (let word = 0; word < count; word++) {
      scalars[dst + word] = offset + 4 * (word + 1) <= limit ? memory.word(address + 4 * word) : 0;
    }
  };
}
