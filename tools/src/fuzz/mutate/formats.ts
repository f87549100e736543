/** The kinds of file that Tepui reads, and the damaged one that each seed stands for. */
import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { corpusFiles } from '../../conformance/suite.js';
import { Random } from '../random.js';
import type { Input } from './inputs.js';
import { mailboxes } from './mail.js';
import { mutate } from './mutations.js';
import * as samples from './samples.js';
import type { Job, Reader } from './tasks.js';

export interface Format {
  readonly name: string;
  /** How many of twenty seeds are its own. */
  readonly share: number;
  readonly reader: Reader;
  readonly samples: () => Input[];
  /** Which files of a user's folder are further samples. */
  readonly files?: RegExp;
}

// prettier-ignore
export const formats: readonly Format[] = [
  { name: 'glsl', share: 4, reader: 'shader', samples: samples.glslShaders, files: /\.(vert|tes[ce]|geom|frag|comp)$/ },
  { name: 'preprocessor', share: 2, reader: 'preprocessor', samples: samples.macroShaders },
  { name: 'spirv', share: 4, reader: 'module', samples: samples.spirvModules, files: /\.spv$/ },
  { name: 'spirv-assembly', share: 2, reader: 'shader', samples: samples.spirvAssembly },
  { name: 'nir', share: 3, reader: 'shader', samples: samples.nirShaders },
  { name: 'pipeline', share: 1, reader: 'pipeline', samples: samples.pipelines },
  { name: 'test-file', share: 1, reader: 'test', samples: samples.testFiles },
  { name: 'test-commands', share: 1, reader: 'test', samples: samples.testCommands },
  { name: 'mail', share: 2, reader: 'mail', samples: mailboxes, files: /mail\/.*\.(mbox|mbx|eml|html|txt)$/ },
];

const largestSample = 6000;

function filesIn(folder: string, pattern: RegExp): Input[] {
  return corpusFiles(folder, '.', pattern)
    .map((path) => join(folder, path))
    .filter((path) => statSync(path).size <= largestSample)
    .map((path) => ({
      name: basename(path),
      content: path.endsWith('.spv') ? new Uint8Array(readFileSync(path)) : readFileSync(path, 'utf8'),
    }));
}

export interface Mutant extends Job {
  readonly format: string;
}

/** With a `folder`, half of the inputs of a format start from its files. */
export function mutator(chosen: readonly Format[], folder?: string): (seed: number) => Mutant {
  const slots = chosen.flatMap((format) => {
    const pools = [format.samples(), folder && format.files ? filesIn(folder, format.files) : []];
    const slot = { format, pools: pools.filter((pool) => pool.length > 0) };
    return Array.from({ length: format.share }, () => slot);
  });
  return (seed) => {
    const { format, pools } = slots[seed % slots.length];
    const random = new Random(seed);
    const input = mutate(random.pick(pools), random);
    return {
      format: format.name,
      reader: format.reader,
      input,
      target: random.pick(['rdna3', 'rdna3', 'spirv', 'spirv', 'vc4']),
    };
  };
}
