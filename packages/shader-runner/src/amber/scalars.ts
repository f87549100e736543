/** The numbers in a buffer: how they are written to it, and read back. */
import { formatInfo } from '@tepui/simulator';
import { Texel } from '@tepui/simulator/unstable';
import type { Literal } from './reader.js';

export interface Scalar {
  readonly kind: 'uint' | 'sint' | 'float';
  readonly bits: number;
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

const bytesOf = (view: DataView): Uint8Array => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
const texel = new Texel();

/** An integer wraps. A float is cut to 16 bits without rounding, as Amber does it. */
export function writeScalar(view: DataView, at: number, { kind, bits }: Scalar, value: Literal): void {
  if (kind !== 'float') {
    const whole = BigInt.asUintN(bits, BigInt(value));
    if (bits === 64) view.setBigUint64(at, whole, true);
    else for (let byte = 0; byte < bits / 8; byte++) view.setUint8(at + byte, Number(whole) >>> (8 * byte));
  } else if (bits === 64) {
    view.setFloat64(at, Number(value), true);
  } else if (bits === 32) {
    view.setFloat32(at, Number(value), true);
  } else {
    texel.floats[0] = Number(value);
    texel.words[0] &= -1 << 13;
    texel.write(formatInfo('r16float'), bytesOf(view), at);
  }
}

export function readScalar(view: DataView, at: number, { kind, bits }: Scalar): Literal {
  if (kind !== 'float') {
    let whole = 0n;
    for (let byte = bits / 8 - 1; byte >= 0; byte--) whole = (whole << 8n) | BigInt(view.getUint8(at + byte));
    return kind === 'sint' ? BigInt.asIntN(bits, whole) : whole;
  }
  if (bits > 16) return bits === 64 ? view.getFloat64(at, true) : view.getFloat32(at, true);
  texel.read(formatInfo('r16float'), bytesOf(view), at);
  return texel.floats[0];
}

/** An expected value, as it compares with what `readScalar` gives. */
export function asScalar({ kind, bits }: Scalar, value: Literal): Literal {
  if (kind === 'float') return bits === 64 ? Number(value) : Math.fround(Number(value));
  return kind === 'sint' ? BigInt.asIntN(bits, BigInt(value)) : BigInt.asUintN(bits, BigInt(value));
}
