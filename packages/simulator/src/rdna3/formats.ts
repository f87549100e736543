/** The simulator's names for things, and the hardware's numbers for them. */
import type { FormatName } from '@tepui/gpu-isa-backend/rdna3-emulator';
import { Channel, formatNumber, Wrap as HardwareWrap } from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import { UnsupportedByDevice } from '../device.js';
import type { CompareOp, Swizzle, Wrap } from '../resources.js';
import { formatInfo, type ChannelKind, type Format, type FormatInfo } from '../texture/formats.js';

const kindNames = { unorm: 'UNORM', snorm: 'SNORM', uint: 'UINT', sint: 'SINT', float: 'FLOAT' } as const;

export function formatName(format: Format): `${string}_${(typeof kindNames)[ChannelKind]}` {
  const { bits, kind } = formatInfo(format);
  return `${bits.toReversed().join('_')}_${kindNames[kind]}`;
}

export function hardwareFormat(format: Format): FormatName {
  const name = formatName(format);
  if (formatNumber(name) < 0) throw new UnsupportedByDevice(`RDNA3 has no format ${format}`);
  return name as FormatName;
}

/** The layout of a hardware format, such as `2_10_10_10_UNORM`. */
export function describeFormat(name: string): FormatInfo {
  const [kindName, ...widths] = name.split('_').reverse();
  const bits = widths.map(Number);
  return { kind: nameOf(kindNames, kindName), bits, bytes: bits.reduce((sum, width) => sum + width) / 8 };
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
