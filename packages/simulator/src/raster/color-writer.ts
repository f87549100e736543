/** Writes a batch's colours to one target: blended or combined bit by bit, converted, and masked. */
import { logicOps, type ColorTargetState } from '@tepui/lowering-passes';
import type { ColorState } from '../output-state.js';
import type { Image } from '../resources.js';
import { formatInfo, isIntegerFormat, type ChannelKind, type FormatInfo } from '../texture/formats.js';
import { clamp, Texel } from '../texture/texel.js';
import { secondSource, type FragmentBatch } from './batch.js';
import { blender } from './blend.js';

/** A fixed-point target clamps what is blended to its own range, which ends at 1. */
const leastValues: Partial<Record<ChannelKind, number>> = { unorm: 0, srgb: 0, snorm: -1 };

const copy = logicOps.indexOf('copy');

/** The bits of a texel that hold the components in `writeMask`. */
function writtenBits({ bits, order, bytes }: FormatInfo, writeMask: number): Uint8Array {
  const components = bits.flatMap((width, channel) => Array<number>(width).fill(order?.[channel] ?? channel));
  const mask = new Uint8Array(bytes);
  components.forEach((component, bit) => (mask[bit >> 3] |= ((writeMask >> component) & 1) << (bit & 7)));
  return mask;
}

/** Bit 0 of `truthTable` is the result where both bits are set, and bit 3 where neither is. */
function combineBits(truthTable: number, source: number, destination: number): number {
  const where = (row: number, bits: number): number => ((truthTable >> row) & 1 ? bits : 0);
  const [notSource, notDestination] = [~source, ~destination];
  return (
    where(0, source & destination) |
    where(1, source & notDestination) |
    where(2, notSource & destination) |
    where(3, notSource & notDestination)
  );
}

export class ColorWriter {
  private readonly format: FormatInfo;
  private readonly floats: Float32Array;
  private readonly texel = new Texel();
  /** Leaves in `texel` the blend of a lane's colour with the texel at a byte offset. */
  private readonly blend: ((lane: number, at: number) => void) | undefined;
  private readonly truthTable: number;
  /** Absent if a new texel simply replaces the old. */
  private readonly merge: { readonly mask: Uint8Array; readonly fresh: Uint8Array } | undefined;

  constructor(
    private readonly batch: FragmentBatch,
    private readonly image: Image,
    private readonly target: number,
    { targets, logicOp, blendConstants }: ColorState = { targets: [] },
  ) {
    const format = (this.format = formatInfo(image.format));
    const { blend, writeMask = 15 } = targets.at(target) ?? {};
    this.floats = new Float32Array(batch.colors.buffer);
    this.blend = blend && !logicOp && !isIntegerFormat(format) ? this.blending(blend, blendConstants) : undefined;
    this.truthTable = logicOp && format.kind !== 'float' && format.kind !== 'srgb' ? logicOps.indexOf(logicOp) : copy;
    const replaces = writeMask === 15 && this.truthTable === copy;
    this.merge = replaces ? undefined : { mask: writtenBits(format, writeMask), fresh: new Uint8Array(format.bytes) };
  }

  write(): void {
    const { batch, image, format, floats } = this;
    const { count, capacity, coverage } = batch;
    const bytes = image.levels[0];
    const first = this.target * 4 * capacity;
    // Nearly every pixel is drawn so, and the general conversion costs more than a short shader.
    const isCommon = !this.blend && !this.merge && (image.format === 'rgba8unorm' || image.format === 'bgra8unorm');
    const order = format.order ?? [0, 1, 2, 3];
    for (let lane = 0; lane < count; lane++) {
      let at = batch.firstSample(image, lane) * format.bytes;
      for (let samples = coverage[lane]; samples !== 0; samples >>= 1, at += format.bytes) {
        if (!(samples & 1)) continue;
        if (!isCommon) this.writeSample(lane, at);
        else
          for (let i = 0; i < 4; i++)
            bytes[at + i] = clamp(floats[first + order[i] * capacity + lane], 0, 1) * 255 + 0.5;
      }
    }
  }

  private writeSample(lane: number, at: number): void {
    const { texel, merge, format } = this;
    const { colors, capacity } = this.batch;
    const bytes = this.image.levels[0];
    if (this.blend) this.blend(lane, at);
    else for (let i = 0; i < 4; i++) texel.words[i] = colors[(4 * this.target + i) * capacity + lane];
    if (!merge) {
      texel.write(format, bytes, at);
      return;
    }
    texel.write(format, merge.fresh, 0);
    merge.mask.forEach((mask, i) => {
      bytes[at + i] = (bytes[at + i] & ~mask) | (combineBits(this.truthTable, merge.fresh[i], bytes[at + i]) & mask);
    });
  }

  private blending(equations: NonNullable<ColorTargetState['blend']>, constants: readonly number[] = [0, 0, 0, 0]) {
    const { format, floats, texel } = this;
    const { capacity } = this.batch;
    const least = leastValues[format.kind];
    const inRange = (value: number): number => (least === undefined ? value : clamp(value, least, 1));
    const stored = new Texel();
    const [src, src1] = [new Float32Array(4), new Float32Array(4)];
    const inputs = { src, src1, dst: stored.floats, constant: Float32Array.from(constants, inRange) };
    const [color, alpha] = [blender(equations.color, inputs), blender(equations.alpha, inputs)];
    return (lane: number, at: number): void => {
      stored.read(format, this.image.levels[0], at);
      for (let i = 0; i < 4; i++) {
        src[i] = inRange(floats[(4 * this.target + i) * capacity + lane]);
        src1[i] = inRange(floats[(4 * secondSource + i) * capacity + lane]);
      }
      for (let i = 0; i < 4; i++) texel.floats[i] = i < 3 ? color(i) : alpha(i);
    };
  }
}
