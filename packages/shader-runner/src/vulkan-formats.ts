/** Vulkan's names for formats, such as `A2B10G10R10_UNORM_PACK32`, and the device interface's for the same. */
import type { Format } from '@tepui/simulator';
import { isFormat } from '@tepui/simulator/unstable';

/** What the name of a format says of it. */
export interface VulkanFormat {
  /** The width of each channel, from the lowest bits up. Of depth with stencil, only the depth's. */
  readonly bits: readonly number[];
  /** `UNORM`, `SINT`, `SFLOAT` and so on. */
  readonly kind: string;
  /** Whether the channels share one integer. */
  readonly isPacked: boolean;
  /** Absent if devices have no such format. */
  readonly format?: Format;
  /** Whether stencil values go with the depths. */
  readonly hasStencil?: boolean;
}

const depth16: VulkanFormat = { bits: [16], kind: 'UNORM', isPacked: false, format: 'depth16unorm' };
const depth24: VulkanFormat = { bits: [32], kind: 'UNORM', isPacked: false, format: 'depth24unorm' };
const depth32: VulkanFormat = { bits: [32], kind: 'SFLOAT', isPacked: false, format: 'depth32float' };
const depthAndStencil: Readonly<Record<string, VulkanFormat>> = {
  D16_UNORM: depth16,
  X8_D24_UNORM_PACK32: depth24,
  D32_SFLOAT: depth32,
  D16_UNORM_S8_UINT: { ...depth16, hasStencil: true },
  D24_UNORM_S8_UINT: { ...depth24, hasStencil: true },
  D32_SFLOAT_S8_UINT: { ...depth32, hasStencil: true },
  S8_UINT: { bits: [8], kind: 'UINT', isPacked: false, format: 'stencil8' },
};

const colorName = /^((?:[RGBA]\d\d?){1,4})_([US](?:NORM|SCALED|INT|FLOAT)|SRGB)(?:_PACK(8|16|32))?$/;

export function parseVulkanFormat(name: string): VulkanFormat | undefined {
  if (Object.hasOwn(depthAndStencil, name)) return depthAndStencil[name];
  const match = colorName.exec(name);
  if (!match) return undefined;
  const [kind, isPacked] = [match[2], match.at(3) !== undefined];
  const channels = Array.from(match[1].matchAll(/(\D)(\d+)/g), ([, letter, width]) => ({ letter, width: +width }));
  // A packed format is named from its highest bits down.
  if (isPacked) channels.reverse();
  const layout = channels.map(({ letter, width }, i) =>
    channels.at(i + 1)?.width === width ? letter : `${letter}${width}`,
  );
  const format = (layout.join('') + kind.replace('SFLOAT', 'FLOAT')).toLowerCase();
  const bits = channels.map(({ width }) => width);
  if (isFormat(format)) return { bits, kind, isPacked, format };
  return !isPacked && bits.every((width) => width === 64) ? { bits, kind, isPacked } : undefined;
}
