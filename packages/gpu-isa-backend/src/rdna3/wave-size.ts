/** Which wave size each shader of a program runs in. */
import { CompileError } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import type { Rdna3Options } from './abi.js';
import { gfx1100, gfx1100Wave64, type Chip } from './chip.js';

type Preference = Rdna3Options['waveSize'];

function refusal({ info: { file } }: Shader, message: string): CompileError {
  return CompileError.of('invalid', message, file === undefined ? undefined : { file, line: 0, column: 0 });
}

/** For the shaders of one wave. A size that the pipeline requires comes first. Then comes the driver's, unless it would leave a subgroup part full. */
export function waveSizeOf(shaders: readonly Shader[], preference: Preference): number {
  if (preference === undefined && shaders.every(({ info }) => info.subgroupSize === undefined)) return gfx1100.waveSize;
  const merged = shaders.toReversed();
  const [shader] = merged;
  const required = [...new Set(merged.flatMap(({ info }) => info.subgroupSize ?? []))];
  if (required.length > 1) {
    const names = `the ${merged[1].stage} and ${merged[0].stage} shaders`;
    throw refusal(shader, `${names} run in one wave on RDNA3, so they cannot require different subgroup sizes`);
  }
  const preferences =
    typeof preference === 'number' ? [preference] : merged.flatMap(({ stage }) => preference?.[stage] ?? []);
  const { fullSubgroups, workgroupSize } = shader.info;
  const fills = (size: number): boolean => !fullSubgroups || !workgroupSize || workgroupSize[0] % size === 0;
  const size = required.at(0) ?? preferences.find(fills) ?? gfx1100.waveSize;
  if (size !== 32 && size !== 64) throw refusal(shader, `a subgroup on RDNA3 has 32 or 64 invocations, not ${size}`);
  // Vulkan forbids a width that leaves the last subgroup part full, but its own conformance tests ask for one.
  return size;
}

export const chipFor = (shaders: readonly Shader[], { waveSize }: Rdna3Options): Chip =>
  waveSizeOf(shaders, waveSize) === 64 ? gfx1100Wave64 : gfx1100;
