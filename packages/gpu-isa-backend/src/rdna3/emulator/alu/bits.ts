/** Bit operations that the scalar and vector units share. */

export const trailingZeros = (value: number): number => (value === 0 ? -1 : 31 - Math.clz32(value & -value));
export const leadingZeros = (value: number): number => (value === 0 ? -1 : Math.clz32(value));
export const leadingSigns = (value: number): number => leadingZeros(value ^ (value >> 31));
export const signExtend = (value: number, width: number): number => (value << (32 - width)) >> (32 - width);
export const bitMask = (width: number, offset: number): number => ~(-1 << width) << offset;

export function reverseBits(value: number): number {
  let result = 0;
  for (let bit = 0; bit < 32; bit++) result = (result << 1) | ((value >> bit) & 1);
  return result;
}

export function extractUnsigned(value: number, offset: number, width: number): number {
  return width >= 32 ? value >>> offset : (value >>> offset) & bitMask(width, 0);
}

export function extractSigned(value: number, offset: number, width: number): number {
  return width === 0 ? 0 : signExtend(value >> offset, Math.min(width, 32));
}

/** The high word of the product of two 32-bit numbers, each signed or unsigned. */
export function multiplyHigh(a: number, b: number): number {
  return Math.floor((a * Math.floor(b / 0x10000) + Math.floor((a * (b & 0xffff)) / 0x10000)) / 0x10000);
}

/** Sets all four bits of each quad that has any. */
export function wholeQuads(lanes: number): number {
  return Math.imul((lanes | (lanes >> 1) | (lanes >> 2) | (lanes >> 3)) & 0x11111111, 15);
}
