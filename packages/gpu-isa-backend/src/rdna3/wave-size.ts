/** Which wave size each shader of a program runs in. */
import { CompileError, type Stage } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import type { Rdna3Options } from './abi.js';
import { gfx1100, gfx1100Wave64, type Chip } from './chip.js';

type Preference = Rdna3Options['waveSize'];

function refusal({ info: { file } }: Shader, message: string): CompileError {
  return CompileError.of('invalid', message, file === undefined ? undefined : { file, line: 0, column: 0 });
}

/** The shaders that run in one wave with this one, the last first. */
function mergedWith(shader: Shader, program: readonly Shader[]): Shader[] {
  const present = (...stages: Stage[]) => stages.flatMap((wanted) => program.filter(({ stage }) => stage === wanted));
  const groups = [present('tess-control', 'vertex'), present('geometry', 'tess-eval', 'vertex').slice(0, 2)];
  const isMerged = ([{ stage }]: Shader[]) => stage === 'tess-control' || stage === 'geometry';
  return groups.find((group) => group.includes(shader) && isMerged(group)) ?? [shader];
}

/** A size that the pipeline requires comes first. Then comes the driver's, unless it would leave a subgroup part full. */
export function waveSizeOf(shader: Shader, program: readonly Shader[], preference: Preference): number {
  const merged = mergedWith(shader, program);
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
  if (fills(size)) return size;
  throw refusal(
    shader,
    `for full subgroups the workgroup's width must be a multiple of ${size}, not ${workgroupSize?.[0]}`,
  );
}

export const chipFor = (shader: Shader, program: readonly Shader[], { waveSize }: Rdna3Options): Chip =>
  waveSizeOf(shader, program, waveSize) === 64 ? gfx1100Wave64 : gfx1100;
