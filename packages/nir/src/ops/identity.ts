import type { Bits, BitSize } from '@tepui/core';
import type { AluOp } from './alu-op.js';
import { encodeFloat, encodeInt } from './scalars.js';
import { byAluOp } from './tables.js';

const signBit = (bitSize: BitSize) => 1n << BigInt(bitSize - 1);

// prettier-ignore
const identities = byAluOp<(bitSize: BitSize) => Bits>({
  fmul: (size) => encodeFloat(1, size), fmin: (size) => encodeFloat(Infinity, size), fmax: (size) => encodeFloat(-Infinity, size),
  imul: (size) => encodeInt(1, size), imin: (size) => encodeInt(signBit(size) - 1n, size), imax: (size) => encodeInt(signBit(size), size),
  iand: (size) => encodeInt(-1, size), umin: (size) => encodeInt(-1, size),
});

/** What a reduction with this opcode gives for no terms. */
export function identityOf(op: AluOp, bitSize: BitSize): Bits {
  return identities.get(op)?.(bitSize) ?? encodeInt(0, bitSize);
}
