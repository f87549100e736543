import { isIntegerFormat, type ChannelKind, type FormatInfo } from './formats.js';

/** Four 32-bit components, as a shader sees a texel, and their conversion from and to memory. */
export class Texel {
  readonly words = new Uint32Array(4);
  readonly ints = new Int32Array(this.words.buffer);
  readonly floats = new Float32Array(this.words.buffer);

  /** The view that holds the components of a format as numbers. */
  values({ kind }: FormatInfo): Uint32Array | Int32Array | Float32Array {
    return kind === 'uint' ? this.words : kind === 'sint' ? this.ints : this.floats;
  }

  /** Channels that the format lacks read as (0, 0, 0, 1). */
  read(format: FormatInfo, bytes: Uint8Array, offset: number): void {
    const { words, floats } = this;
    const { kind, bits, order } = format;
    words[1] = words[2] = 0;
    words[3] = isIntegerFormat(format) ? 1 : floatOne;
    for (let channel = 0, at = 0; channel < bits.length; at += bits[channel++]) {
      const width = bits[channel];
      const raw = readBits(bytes, offset + (at >> 3), at & 7, width);
      const component = order ? order[channel] : channel;
      if (width === 32 || kind === 'uint') words[component] = raw;
      else if (kind === 'sint') words[component] = signExtend(raw, width);
      else floats[component] = widen(kind, component, raw, width);
    }
  }

  /** Values are clamped to the format's range. */
  write(format: FormatInfo, bytes: Uint8Array, offset: number): void {
    const { bits, order } = format;
    for (let channel = 0, at = 0; channel < bits.length; at += bits[channel++]) {
      const width = bits[channel];
      const raw = width === 32 ? this.ints[channel] : this.narrow(format, order ? order[channel] : channel, width);
      writeBits(bytes, offset + (at >> 3), at & 7, width, raw);
    }
  }

  private narrow({ kind }: FormatInfo, channel: number, width: number): number {
    const max = (1 << width) - 1;
    const value = this.floats[channel];
    switch (kind) {
      case 'unorm':
        return Math.round(clamp(value, 0, 1) * max);
      case 'snorm':
        return Math.round(clamp(value, -1, 1) * (max >> 1));
      case 'srgb':
        return Math.round(clamp(channel === 3 ? value : toSrgb(value), 0, 1) * max);
      case 'uscaled':
        return Math.round(clamp(value, 0, max));
      case 'sscaled':
        return Math.round(clamp(value, ~(max >> 1), max >> 1));
      case 'uint':
        return Math.min(this.words[channel], max);
      case 'sint':
        return clamp(this.ints[channel], ~(max >> 1), max >> 1);
      case 'float':
        return encodeSmallFloat(value, width);
    }
  }
}

export const floatOne = 0x3f800000;

export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value;
}

function widen(kind: Exclude<ChannelKind, 'uint' | 'sint'>, component: number, raw: number, width: number): number {
  switch (kind) {
    case 'unorm':
      return raw / ((1 << width) - 1);
    case 'snorm':
      return Math.max(signExtend(raw, width) / ((1 << (width - 1)) - 1), -1);
    case 'srgb':
      return component === 3 ? raw / 255 : fromSrgb(raw / 255);
    case 'uscaled':
      return raw;
    case 'sscaled':
      return signExtend(raw, width);
    case 'float':
      return decodeSmallFloat(raw, width);
  }
}

const fromSrgb = (value: number): number => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const toSrgb = (value: number): number => (value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055);

function signExtend(raw: number, width: number): number {
  return (raw << (32 - width)) >> (32 - width);
}

function readBits(bytes: Uint8Array, offset: number, shift: number, width: number): number {
  let raw = 0;
  for (let bit = 0; bit < shift + width; bit += 8) raw |= bytes[offset + (bit >> 3)] << bit;
  return (raw >> shift) & (-1 >>> (32 - width));
}

function writeBits(bytes: Uint8Array, offset: number, shift: number, width: number, raw: number): void {
  const mask = (-1 >>> (32 - width)) << shift;
  for (let bit = 0; bit < shift + width; bit += 8) {
    const at = offset + (bit >> 3);
    bytes[at] = (bytes[at] & ~(mask >> bit)) | (((raw << shift) & mask) >> bit);
  }
}

/** The floats of 16, 11 and 10 bits all have a 5-bit exponent, with a bias of 15. Only the first has a sign. */
function mantissaBits(width: number): number {
  return width === 16 ? 10 : width - 5;
}

function decodeSmallFloat(raw: number, width: number): number {
  const precision = mantissaBits(width);
  const exponent = (raw >> precision) & 31;
  const fraction = (raw & ((1 << precision) - 1)) / (1 << precision);
  const sign = raw & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

function encodeSmallFloat(value: number, width: number): number {
  const precision = mantissaBits(width);
  const infinity = 31 << precision;
  if (Number.isNaN(value)) return infinity | (1 << (precision - 1));
  const negative = value < 0 || Object.is(value, -0);
  if (negative && width < 16) return 0;
  const magnitude = Math.min(Math.abs(value), 65536);
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), -14);
  const scaled = magnitude * 2 ** (precision - exponent);
  const mantissa = scaled % 2 === 0.5 ? Math.floor(scaled) : Math.round(scaled);
  // The mantissa's leading one carries into the exponent, which also covers denormals and rounding up.
  return (negative ? 0x8000 : 0) | (((exponent + 14) << precision) + mantissa);
}
