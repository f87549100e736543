/** Where a fragment shader's colour exports go. */
import type { FragmentLaunch } from '@tepui/gpu-isa-backend/rdna3';
import { EmulationError } from '@tepui/gpu-isa-backend/rdna3-emulator';
import { ExportFormat } from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import { maxColorTargets } from '../raster/batch.js';

const nibble = (word: number, index: number): number => (word >>> (4 * index)) & 15;

/** The formats that the blender cannot take, or that have no alpha for it. */
const unblendable: readonly number[] = [
  ExportFormat.r32,
  ExportFormat.gr32,
  ExportFormat.unorm16,
  ExportFormat.snorm16,
];

/**
 * The target of each export: the Nth goes to the Nth that `CB_SHADER_MASK` enables. This refuses
 * an export that the hardware could not blend into one of the `blended` targets.
 */
export function exportTargets({ registers }: FragmentLaunch, blended: readonly number[]): number[] {
  const all = Array.from({ length: maxColorTargets }, (_, target) => target);
  const targets = all.filter((target) => nibble(registers.CB_SHADER_MASK, target) !== 0);
  targets.forEach((target, index) => {
    if (blended.includes(target) && unblendable.includes(nibble(registers.SPI_SHADER_COL_FORMAT, index)))
      throw new EmulationError(`target ${target} is blended, but its export format has no alpha or cannot be blended`);
  });
  return targets;
}
