/** shader-db on VideoCore IV: each program compiles or is refused with a reason, and enough of the code is paired. */
import { runShaders } from '@tepui/shader-db';
import { join } from 'node:path';
import { corpusFiles, type Suite } from '../suite.js';

const every = 8;
/** Somewhat below what the manual states for the whole set, since a shard differs from it by chance. */
const leastCompiled = 0.7;
const leastPaired = 0.3;

function atLeast(name: string, share: number, goal: number) {
  return { name, failure: share >= goal ? undefined : `the share is ${share.toFixed(3)}, below ${goal.toFixed(3)}` };
}

export const vc4ShaderDb: Suite = {
  name: 'vc4-shader-db',
  async run({ corpus, sample }) {
    const files = sample(corpusFiles(corpus, 'shader-db', /\.shader_test$/), every);
    const records = await runShaders(
      files.map((file) => join(corpus, file)),
      { target: 'vc4' },
    );
    const errors = records.filter((record) => 'error' in record);
    const total = (figure: string) =>
      records.reduce((sum, record) => sum + ('statistics' in record ? record.statistics[figure] : 0), 0);
    return [
      ...errors.map(({ shader, error }) => ({
        name: `${shader} is refused with a reason`,
        failure: error.includes('error: VideoCore IV ') ? undefined : error,
      })),
      atLeast('programs that compile', 1 - errors.length / files.length, leastCompiled),
      atLeast(
        'ALU instructions that use both slots',
        1 - total('unpairedInstructions') / total('aluInstructions'),
        leastPaired,
      ),
    ];
  },
};
