/** shader-db on Ivy Bridge: Intel's disassembler reads our code as we print it, and it is about as short as Mesa's. */
import { compile } from '@tepui/compiler';
import { parseShaderTest } from '@tepui/compiler/piglit';
import { i965 } from '@tepui/gpu-isa-backend/i965';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstDisagreement } from '../i965/gen4disasm.js';
import { attempt, corpusFiles, type Suite } from '../suite.js';

/** The columns of Mesa's table, after the file's name. */
const columns = [
  { name: 'vertex', stage: 'vertex', statistic: 'instructions' },
  { name: 'SIMD8', stage: 'fragment', statistic: 'instructions' },
  { name: 'SIMD16', stage: 'fragment', statistic: 'simd16Instructions' },
] as const;

/** By file. 0 stands for a kernel that Mesa did not make. */
function mesaCounts(corpus: string): Map<string, number[]> {
  const [, ...lines] = readFileSync(join(corpus, '../peers/i965-22.3.6-ivb.tsv'), 'utf8').trim().split('\n');
  return new Map(
    lines.map((line) => line.split('\t')).map(([file, ...counts]) => [`shader-db/${file}`, counts.map(Number)]),
  );
}

const geometricMean = (ratios: readonly number[]) =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

export const i965ShaderDb: Suite = {
  name: 'i965-shader-db',
  run({ corpus, scratch, sample }) {
    const mesa = mesaCounts(corpus);
    /** For each column and each kernel of Mesa's, our count divided by its own: 0 if we have no such kernel. */
    const ratios = columns.map((): number[] => []);
    const results = sample(corpusFiles(corpus, 'shader-db', /\.shader_test$/), 11).map((file) =>
      attempt(file, () => {
        const { sources, separable } = parseShaderTest(readFileSync(join(corpus, file), 'utf8'), file);
        const { shaders } = compile({ sources, separable, api: 'opengl', target: i965 });
        columns.forEach(({ stage, statistic }, i) => {
          const [theirs, ours] = [mesa.get(file)?.[i], shaders.find((shader) => shader.stage === stage)];
          if (theirs && ours) ratios[i].push((statistic in ours.statistics ? ours.statistics[statistic] : 0) / theirs);
        });
        const kernels = shaders.flatMap(({ code, launch }) =>
          launch.kernels.map(({ offset, size }) => code.subarray(offset, offset + size)),
        );
        const disagreement = firstDisagreement(kernels, scratch);
        if (disagreement) throw new Error(disagreement);
      }),
    );
    const made = ratios.map((list) => list.filter((ratio) => ratio > 0));
    columns.forEach(({ name }, i) => {
      console.log(
        `${name}: ${geometricMean(made[i]).toFixed(3)} of Mesa's instructions, in ${made[i].length} of its ${ratios[i].length} kernels`,
      );
    });
    return [
      ...results,
      ...[0, 1].map((i) =>
        attempt(`${columns[i].name} instructions`, () => assert(geometricMean(made[i]) <= 1.05, 'over 1.05 of Mesa')),
      ),
      attempt('SIMD16 kernels', () => assert(made[2].length >= 0.95 * ratios[2].length, "under 95% of Mesa's")),
    ];
  },
};
