/** What each atomic stores. */
import type { Atomic as Operation, Opcode } from '../../isa/index.js';
import { bitsOfSingle, doubleFromWords, singleFromBits, wordOfDouble } from '../alu/floats.js';
import { maximum, minimum } from '../alu/functions.js';
import { stop } from '../error.js';

/** All are unsigned, and the result may be out of range. */
export type Atomic = (old: bigint, data: bigint, comparand: bigint) => bigint;

const integerAtomics: Record<Operation, Atomic> = {
  add: (old, data) => old + data,
  sub: (old, data) => old - data,
  rsub: (old, data) => data - old,
  inc: (old, data) => (old >= data ? 0n : old + 1n),
  dec: (old, data) => (old === 0n || old > data ? data : old - 1n),
  min: (old, data) => (data < old ? data : old),
  max: (old, data) => (data > old ? data : old),
  and: (old, data) => old & data,
  or: (old, data) => old | data,
  xor: (old, data) => old ^ data,
  swap: (_, data) => data,
  cmpswap: (old, data, comparand) => (old === comparand ? data : old),
};

const floatAtomics: Partial<Record<Operation, (old: number, data: number) => number>> = {
  add: (old, data) => old + data,
  min: minimum,
  max: maximum,
};

function onFloats(compute: (old: number, data: number) => number, bits: number): Atomic {
  if (bits === 32) {
    return (old, data) => BigInt(bitsOfSingle(compute(singleFromBits(Number(old)), singleFromBits(Number(data)))));
  }
  const decode = (value: bigint): number => doubleFromWords(Number(value & 0xffffffffn), Number(value >> 32n));
  return (old, data) => {
    const result = compute(decode(old), decode(data));
    return (BigInt(wordOfDouble(result, 1)) << 32n) | BigInt(wordOfDouble(result, 0) >>> 0);
  };
}

export function atomicOf({ atomic: operation, element }: Opcode, bytes = element?.bytes ?? 0): Atomic {
  if (!operation || !element) stop('the emulator does not model it');
  const bits = 8 * bytes;
  if (element.type === 'float')
    return onFloats(floatAtomics[operation] ?? stop('the emulator does not model it'), bits);
  const atomic = integerAtomics[operation];
  if (element.type !== 'signed') return atomic;
  return (old, data) => atomic(BigInt.asIntN(bits, old), BigInt.asIntN(bits, data), 0n);
}
