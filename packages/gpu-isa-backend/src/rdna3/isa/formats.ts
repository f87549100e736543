/**
 * The numbers of buffer and image formats. A name lists its channels' widths from the highest bits down, so the first
 * channel of `2_10_10_10` has ten.
 */

const small = ['UNORM', 'SNORM', 'USCALED', 'SSCALED', 'UINT', 'SINT'] as const;
const half = [...small, 'FLOAT'] as const;
const wide = ['UINT', 'SINT', 'FLOAT'] as const;

function group<Widths extends string, Kind extends string>(widths: Widths, kinds: readonly Kind[]) {
  return kinds.map((kind) => `${widths}_${kind}` as const);
}

/** By number. */
export const bufferFormatNames = [
  'INVALID' as const,
  ...group('8', small),
  ...group('16', half),
  ...group('8_8', small),
  ...group('32', wide),
  ...group('16_16', half),
  ...group('10_11_11', ['FLOAT']),
  ...group('11_11_10', ['FLOAT']),
  ...group('10_10_10_2', ['UNORM', 'SNORM', 'UINT', 'SINT']),
  ...group('2_10_10_10', small),
  ...group('8_8_8_8', small),
  ...group('32_32', wide),
  ...group('16_16_16_16', half),
  ...group('32_32_32', wide),
  ...group('32_32_32_32', wide),
];

/** Images have the buffer formats, and more. */
export const imageFormatNames = [...bufferFormatNames, '8_SRGB' as const, '8_8_SRGB' as const, '8_8_8_8_SRGB' as const];

/** The name of a format that a descriptor can hold. */
export type FormatName = (typeof imageFormatNames)[number];

/** The widths of a format's channels, in bits. */
export const channelWidths = (name: string): number[] => name.split('_').slice(0, -1).map(Number);

/** The number of a format such as `32_32_FLOAT`, or -1 if the hardware lacks it. */
export function formatNumber(name: string): number {
  return (imageFormatNames as readonly string[]).indexOf(name);
}
