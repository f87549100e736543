/** What each atomic stores. */
import { bitsOfSingle, doubleFromWords, singleFromBits, wordOfDouble } from '../alu/floats.js';
import { maximum, minimum } from '../alu/functions.js';
import { stop } from '../error.js';

/** All are unsigned, and the result may be out of range. */
export type Atomic = (old: bigint, data: bigint, comparand: bigint) => bigint;

const integerAtomics: Partial<Record<string, Atomic>> = {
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

const floatAtomics: Partial<Record<string, (old: number, data: number) => number>> = {
  add: (old, data) => old + data,
  min: minimum,
  max: maximum,
};

// prettier-ignore
const synonyms: Partial<Record<string, string>> = {
  storexchg: 'swap', cmpstore: 'cmpswap', smin: 'min', smax: 'max', umin: 'min', umax: 'max',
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

/** From a name such as `ds_min_rtn_i32`, `buffer_atomic_add_f32` or `image_atomic_smax`. */
export function atomicOf(name: string, bits: number): Atomic {
  const [written, type = ''] = name.replace(/^[a-z]+_(atomic_)?|_rtn/g, '').split('_');
  const stem = synonyms[written] ?? written;
  if (type.startsWith('f')) return onFloats(floatAtomics[stem] ?? stop('the emulator does not model it'), bits);
  const atomic = integerAtomics[stem] ?? stop('the emulator does not model it');
  if (!type.startsWith('i') && !written.startsWith('sm')) return atomic;
  return (old, data) => atomic(BigInt.asIntN(bits, old), BigInt.asIntN(bits, data), 0n);
}
