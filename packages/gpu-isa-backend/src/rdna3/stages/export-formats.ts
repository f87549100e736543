/** Exports, and how a colour travels in one from a fragment shader to its target. */
import { ABSENT, Effect, type Operand } from '../../machine/index.js';
import type { Format } from '../abi.js';
import { channelWidths, ExportTarget, op, type ExportFormat } from '../isa/index.js';
import type { Builder, VectorOpcode } from '../select/builder.js';

export function emitExport(b: Builder, target: number, words: readonly Operand[], done: boolean): void {
  const channels = [ABSENT, ABSENT, ABSENT, ABSENT];
  for (let i = 0; i < words.length; i++) channels[i] = words[i];
  b.emit(op.exp, [], channels, { target, done, needsLanes: target === ExportTarget.prim }, Effect.writes);
}

export type ExportFormatName = Exclude<keyof typeof ExportFormat, 'none'>;

/** What the driver may do with a colour, besides writing it. */
export interface ColorUse {
  readonly blends: boolean;
  readonly needsAlpha: boolean;
}

export const isIntegerFormat = (format: Format): boolean => format.endsWith('INT');

/** The narrowest export format that loses nothing of a target's. The blender cannot take 16-bit normalized exports. */
export function exportFormatFor(format: Format, { blends, needsAlpha }: ColorUse): ExportFormatName {
  const widths = channelWidths(format);
  const bits = Math.max(...widths);
  if (bits <= 16 && isIntegerFormat(format)) return format.endsWith('UINT') ? 'uint16' : 'sint16';
  if (bits < 16 || (bits === 16 && format.endsWith('FLOAT'))) return 'float16';
  if (bits === 16 && !blends && format.endsWith('NORM')) return format.endsWith('UNORM') ? 'unorm16' : 'snorm16';
  const keepsAlpha = (blends || needsAlpha) && !isIntegerFormat(format);
  if (widths.length === 1) return keepsAlpha ? 'ar32' : 'r32';
  return widths.length === 2 && !keepsAlpha ? 'gr32' : 'abgr32';
}

/** What packs two channels into a word. */
const packers: Partial<Record<ExportFormatName, VectorOpcode>> = {
  float16: op.v_cvt_pk_rtz_f16_f32,
  unorm16: op.v_cvt_pk_norm_u16_f32,
  snorm16: op.v_cvt_pk_norm_i16_f32,
  uint16: op.v_cvt_pk_u16_u32,
  sint16: op.v_cvt_pk_i16_i32,
};
const someChannels: Partial<Record<ExportFormatName, readonly number[]>> = { r32: [0], gr32: [0, 1], ar32: [0, 3] };

export const channelsOf = (format: ExportFormatName): readonly number[] => someChannels[format] ?? [0, 1, 2, 3];

/** The operands of the export of four channels, of which any may be absent. */
export function exportWords(b: Builder, format: ExportFormatName, channels: readonly Operand[]): Operand[] {
  const packer = packers[format];
  if (!packer) return channelsOf(format).map((channel) => channels[channel]);
  const defined = channels.map((word) => (word === ABSENT ? b.zero : word));
  return [0, 2].map((i) => b.alu(packer, defined[i], defined[i + 1]));
}
