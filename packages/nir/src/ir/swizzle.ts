/** Which channel of a source feeds each of an ALU instruction's four: four bits each, the first lowest. */
export type Swizzle = number;

/** The swizzle `xyzw`. */
export const identitySwizzle: Swizzle = 0x3210;

/** The channel of the source that feeds `channel`. */
export function swizzleChannel(swizzle: Swizzle, channel: number): number {
  return (swizzle >> (channel * 4)) & 15;
}

/** The swizzle that reads these channels, in this order. */
export function swizzleOf(channels: readonly number[]): Swizzle {
  return channels.reduce((swizzle, channel, i) => swizzle | (channel << (i * 4)), 0);
}

/** The part of a swizzle that its first `count` channels use. The rest has no meaning. */
export function trimSwizzle(swizzle: Swizzle, count: number): Swizzle {
  return swizzle & ((1 << (count * 4)) - 1);
}
