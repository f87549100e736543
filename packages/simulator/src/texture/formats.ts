/** Texel and vertex formats, under WebGPU's names. A texel is read as, and written from, four 32-bit components. */

/** How the bits of a channel are read. */
export type ChannelKind = 'unorm' | 'snorm' | 'uint' | 'sint' | 'float';
export type Channels = 'r' | 'rg' | 'rgb' | 'rgba';

/** The format of a texel or a vertex attribute. */
export type Format =
  | `${Channels}8${Exclude<ChannelKind, 'float'>}`
  | `${Channels}16${ChannelKind}`
  | `${Channels}32${'uint' | 'sint' | 'float'}`
  | 'rgb10a2unorm'
  | 'rgb10a2uint'
  | 'rg11b10ufloat'
  | 'depth16unorm'
  | 'depth32float';

/** What `formatInfo` returns. */
export interface FormatInfo {
  readonly kind: ChannelKind;
  /** The width of each channel, from the least significant bit up. A float of under 16 bits has no sign. */
  readonly bits: readonly number[];
  readonly bytes: number;
}

function describe(kind: ChannelKind, bits: number[]): FormatInfo {
  return { kind, bits, bytes: bits.reduce((sum, width) => sum + width) / 8 };
}

const kindsByWidth: readonly [number, ChannelKind[]][] = [
  [8, ['unorm', 'snorm', 'uint', 'sint']],
  [16, ['unorm', 'snorm', 'uint', 'sint', 'float']],
  [32, ['uint', 'sint', 'float']],
];

const formats = Object.fromEntries([
  ...['r', 'rg', 'rgb', 'rgba'].flatMap((channels) =>
    kindsByWidth.flatMap(([width, kinds]) =>
      kinds.map((kind) => [
        channels + String(width) + kind,
        describe(kind, Array<number>(channels.length).fill(width)),
      ]),
    ),
  ),
  ['rgb10a2unorm', describe('unorm', [10, 10, 10, 2])],
  ['rgb10a2uint', describe('uint', [10, 10, 10, 2])],
  ['rg11b10ufloat', describe('float', [11, 11, 10])],
  ['depth16unorm', describe('unorm', [16])],
  ['depth32float', describe('float', [32])],
]) as Readonly<Record<Format, FormatInfo>>;

/** How a format stores its channels. */
export function formatInfo(format: Format): FormatInfo {
  return formats[format];
}

/** Whether the simulator knows this format. */
export function isFormat(name: string): name is Format {
  return Object.hasOwn(formats, name);
}

export function isIntegerFormat({ kind }: FormatInfo): boolean {
  return kind === 'uint' || kind === 'sint';
}
