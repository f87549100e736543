/** The opcodes that the target's passes add to NIR. Those of the ALU have their sources in the hardware's order. */
import { decodeFloat, defineAluOp, defineIntrinsic, encodeFloat } from '@tepui/nir';

const field = (raised: number, count: number, signed: boolean): number =>
  count === 0 ? 0 : signed ? raised >> (32 - count) : raised >>> (32 - count);

export const ownAlu = {
  /** The multiplier reads only the low half of its second source. */
  mul16: defineAluOp('i965_mul16', 'u32 u32 -> u32', (a, b) => Math.imul(a, b & 0xffff)),
  lzd: defineAluOp('i965_lzd', 'u32 -> u32', (a) => Math.clz32(a)),
  /** A count of 32 is 0, here and in the next two. */
  ubfe: defineAluOp('i965_ubfe', 'u32 u32 u32 -> u32', (count, offset, a) =>
    field((a >>> offset) << -count, count & 31, false),
  ),
  ibfe: defineAluOp('i965_ibfe', 'u32 u32 i32 -> i32', (count, offset, a) =>
    field((a >> offset) << -count, count & 31, true),
  ),
  bfi1: defineAluOp('i965_bfi1', 'u32 u32 -> u32', (count, offset) => ((1 << count) - 1) << offset),
  bfi2: defineAluOp(
    'i965_bfi2',
    'u32 u32 u32 -> u32',
    (mask, insert, base) => ((insert << (31 - Math.clz32(mask & -mask))) & mask) | (base & ~mask),
  ),
  toHalf: defineAluOp('i965_to_half', 'f32 -> u32', (a) => Number(encodeFloat(a, 16))),
  fromHalf: defineAluOp('i965_from_half', 'u32 -> f32', (a) => decodeFloat(a & 0xffff, 16)),
};

const word = [1, 32] as const;

export const ownIntrinsics = {
  /** The number of the channel in its thread. */
  channelIndex: defineIntrinsic('i965_channel_index', { result: word, effect: 'pure' }),
  /** The bitwise or of a word over the running channels. */
  orChannels: defineIntrinsic('i965_or_channels', {
    sources: ['value'],
    result: word,
    effect: 'reads',
    convergent: true,
  }),
  /** Stands for the weights `centre + shift`. Kept apart, a shift of zero gives exactly what the centre does. */
  shiftedWeights: defineIntrinsic('i965_shifted_weights', {
    sources: ['centre', 'shift'],
    result: [2, 32],
    effect: 'pure',
  }),
  /** The pushed words of that name, for x and y. */
  samplePositions: defineIntrinsic('i965_sample_positions', { result: [2, 32], effect: 'pure' }),
};

export const opcodes = [...Object.values(ownAlu), ...Object.values(ownIntrinsics)];
