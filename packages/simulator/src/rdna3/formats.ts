/** The simulator's names for things, and the hardware's numbers for them. */
import type { Format as CompilerFormat } from '@tepui/gpu-isa-backend/rdna3';
import type { FormatName } from '@tepui/gpu-isa-backend/rdna3-emulator';
import { Channel, formatNumber, Wrap as HardwareWrap } from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import { UnsupportedByDevice } from '../device.js';
import type { CompareOp, Swizzle, Wrap } from '../resources.js';
import { formatInfo, type ChannelKind, type Format, type FormatInfo } from '../texture/formats.js';

const nameWith = <Kind extends ChannelKind>(bits: readonly number[], kind: Kind) =>
  `${bits.toReversed().join('_')}_${kind.toUpperCase() as Uppercase<Kind>}` as const;

/** What the compiler is told of an attribute or a colour target. To it, sRGB is like any normalized format. */
export function formatName(format: Format): CompilerFormat {
  const { bits, kind } = formatInfo(format);
  return nameWith(bits, kind === 'srgb' ? 'unorm' : kind);
}

/** The chip has no 24-bit depth, so a driver that offers it keeps it in floats. */
export function hardwareFormat(format: Format, use: 'buffer' | 'image'): FormatName {
  const { bits, kind } = formatInfo(format === 'depth24unorm' ? 'depth32float' : format);
  const name = nameWith(bits, kind);
  if (formatNumber(name) < 0 || (use === 'buffer' && kind === 'srgb'))
    throw new UnsupportedByDevice(`RDNA3 has no ${use} format ${format}`);
  return name as FormatName;
}

/** The layout of a hardware format, such as `2_10_10_10_UNORM`. */
export function describeFormat(name: string): FormatInfo {
  const [kindName, ...widths] = name.split('_').reverse();
  const bits = widths.map(Number);
  return {
    kind: kindName.toLowerCase() as ChannelKind,
    bits,
    order: undefined,
    bytes: bits.reduce((sum, width) => sum + width) / 8,
  };
}

export const channelNumbers: Readonly<Record<Swizzle, number>> = {
  r: Channel.x,
  g: Channel.y,
  b: Channel.z,
  a: Channel.w,
  zero: Channel.zero,
  one: Channel.one,
};

export const wrapNumbers: Readonly<Record<Wrap, number>> = {
  repeat: HardwareWrap.repeat,
  'mirrored-repeat': HardwareWrap.mirror,
  'clamp-to-edge': HardwareWrap.edge,
  'mirror-clamp-to-edge': HardwareWrap.mirrorOnceEdge,
  'clamp-to-border': HardwareWrap.border,
};

// prettier-ignore
export const compareNumbers: Readonly<Record<CompareOp, number>> = {
  never: 0, less: 1, equal: 2, 'less-equal': 3, greater: 4, 'not-equal': 5, 'greater-equal': 6, always: 7,
};
export const filterNumbers = { nearest: 0, linear: 1 } as const;
export const mipFilterNumbers = { none: 0, nearest: 1, linear: 2 } as const;

/** The `borderType` that takes the colour from the driver's table. */
export const borderFromTable = 3;

/** Looks a value up backwards in one of the tables above. */
export function nameOf<Name extends string>(
  table: Readonly<Record<Name, number | string>>,
  value: number | string,
): Name {
  const name = (Object.keys(table) as Name[]).find((candidate) => table[candidate] === value);
  if (name === undefined) throw new UnsupportedByDevice(`the texture unit has no mode ${value}`);
  return name;
}
