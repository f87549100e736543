/**
 * Texel and vertex formats. As in WebGPU, a name lists the channels from the lowest bits up, each run of them with its
 * width, and then how they are read. A texel is read as, and written from, four 32-bit components.
 */

/** How the bits of a channel are read. `srgb` is `unorm` with the sRGB curve on all but alpha. */
export type ChannelKind = 'unorm' | 'snorm' | 'uscaled' | 'sscaled' | 'uint' | 'sint' | 'float' | 'srgb';
export type Channels = 'r' | 'rg' | 'rgb' | 'rgba';

/** The format of a texel or a vertex attribute. A 64-bit channel is two 32-bit components, the low one first. */
export type Format =
  | `${Channels | 'bgr' | 'bgra'}8${Exclude<ChannelKind, 'float'>}`
  | `${Channels}16${Exclude<ChannelKind, 'srgb'>}`
  | `${Channels}32${'uint' | 'sint' | 'float'}`
  | `r64${'uint' | 'sint'}`
  | `${'rgb' | 'bgr'}10a2${Exclude<ChannelKind, 'float' | 'srgb'>}`
  | `${'gr4' | 'argb4' | 'abgr4' | 'r5g6b5' | 'b5g6r5' | 'bgr5a1' | 'a1rgb5' | 'a1bgr5'}unorm`
  | 'rg11b10ufloat'
  | 'depth16unorm'
  | 'depth24unorm'
  | 'depth32float'
  | 'stencil8';

/** What `formatInfo` returns. */
export interface FormatInfo {
  readonly kind: ChannelKind;
  /** The width of each channel, from the least significant bit up. A float of under 16 bits has no sign. */
  readonly bits: readonly number[];
  /** The component that each channel holds, from 0 for red. Absent if they are in order. */
  readonly order?: readonly number[];
  readonly bytes: number;
}

function describe(layout: string, kind: ChannelKind): FormatInfo {
  const runs = Array.from(layout.matchAll(/([rgba]+)(\d+)/g));
  const bits = runs.flatMap(([, letters, width]) => Array.from(letters, () => Number(width)));
  const order = runs.flatMap(([, letters]) => Array.from(letters, (letter) => 'rgba'.indexOf(letter)));
  const isInOrder = order.every((component, channel) => component === channel);
  return { kind, bits, order: isInOrder ? undefined : order, bytes: bits.reduce((sum, width) => sum + width) / 8 };
}

function allFormats(): Map<string, FormatInfo> {
  const fixed = ['unorm', 'snorm', 'uscaled', 'sscaled', 'uint', 'sint'] as const;
  const ofWidth = (width: number) => ['r', 'rg', 'rgb', 'rgba'].map((channels) => `${channels}${width}`);
  const families: [layouts: string[], kinds: readonly ChannelKind[]][] = [
    [
      [...ofWidth(8), 'bgr8', 'bgra8'],
      [...fixed, 'srgb'],
    ],
    [ofWidth(16), [...fixed, 'float']],
    [ofWidth(32), ['uint', 'sint', 'float']],
    [['rgb10a2', 'bgr10a2'], fixed],
    [['gr4', 'argb4', 'abgr4', 'r5g6b5', 'b5g6r5', 'bgr5a1', 'a1rgb5', 'a1bgr5'], ['unorm']],
  ];
  return new Map([
    ...families.flatMap(([layouts, kinds]) =>
      layouts.flatMap((layout) => kinds.map((kind) => [layout + kind, describe(layout, kind)] as const)),
    ),
    ['r64uint', describe('rg32', 'uint')],
    ['r64sint', describe('rg32', 'sint')],
    ['rg11b10ufloat', describe('rg11b10', 'float')],
    ['depth16unorm', describe('r16', 'unorm')],
    ['depth24unorm', { ...describe('r24', 'unorm'), bytes: 4 }],
    ['depth32float', describe('r32', 'float')],
    ['stencil8', describe('r8', 'uint')],
  ]);
}

let table: Readonly<Record<Format, FormatInfo>> | undefined;
const formats = () => (table ??= Object.fromEntries(allFormats()) as Record<Format, FormatInfo>);

/** How a format stores its channels. */
export function formatInfo(format: Format): FormatInfo {
  return formats()[format];
}

/** Whether the simulator knows this format. */
export function isFormat(name: string): name is Format {
  return Object.hasOwn(formats(), name);
}

export function isIntegerFormat({ kind }: FormatInfo): boolean {
  return kind === 'uint' || kind === 'sint';
}
