/** One process compiles shader after shader, as a driver's would. It must not grow, or remember. */
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { formats, mutator } from '../mutate/formats.js';
import type { Input } from '../mutate/inputs.js';
import { glslShaders } from '../mutate/samples.js';
import { Random } from '../random.js';
import { Sandbox } from '../sandbox.js';
import type * as tasks from './tasks.js';

export interface SoakOptions {
  readonly seed: number;
  readonly count: number;
  /** How many of the compilations are done again, each in a process of its own. */
  readonly fresh: number;
}

export interface SoakReport {
  readonly failures: number;
  /** After each tenth of the run. */
  readonly heldMegabytes: readonly number[];
  readonly problems: readonly string[];
}

/** From the middle of the run to its end. Before that, V8 is still adding compiled code. */
const mostGrowthMegabytes = 3;

/** Half of the shaders are valid, with names that no other has. The rest are damaged, and most of those fail. */
function jobs(): (seed: number) => { input: Input; target: string } {
  const valid = glslShaders();
  const mutantOf = mutator(formats.filter(({ name }) => ['glsl', 'spirv', 'nir'].includes(name)));
  return (seed) => {
    const random = new Random(~seed);
    if (random.chance(0.5)) return mutantOf(seed);
    const sample = random.pick(valid);
    const own = `\n#define SIZE${seed} ${1 + (seed % 30_000)}\nstruct S${seed} { float m${seed}[SIZE${seed}]; }; float f${seed}(S${seed} s) { return s.m${seed}[0]; }\n`;
    return { input: { ...sample, content: String(sample.content) + own }, target: random.pick(['rdna3', 'spirv']) };
  };
}

export function soak({ seed: first, count, fresh }: SoakOptions): Promise<SoakReport> {
  return Sandbox.with(join(import.meta.dirname, 'tasks.ts'), {}, async (compiler: Sandbox<typeof tasks>) => {
    const jobOf = jobs();
    const [problems, heldMegabytes] = [[] as string[], [] as number[]];
    const toRepeat = new Map<number, unknown>();
    const completes = (parts: number, done: number) => (done * parts) % count < parts;
    let failures = 0;
    for (let done = 1, seed = first; done <= count; done++, seed++) {
      const outcome = await compiler.call('digest', jobOf(seed));
      if (outcome.kind === 'refused') failures++;
      if (outcome.kind === 'fault') problems.push(`seed ${seed}: ${outcome.message}`);
      if (completes(fresh, done)) toRepeat.set(seed, outcome);
      if (!completes(10, done)) continue;
      const held = await compiler.call('heldBytes', undefined);
      heldMegabytes.push(held.kind === 'done' ? held.value / 2 ** 20 : NaN);
    }

    const growth = heldMegabytes[heldMegabytes.length - 1] - heldMegabytes[(heldMegabytes.length - 1) >> 1];
    if (!(growth <= mostGrowthMegabytes)) problems.push(`memory grew by ${growth.toFixed(1)} MB in the second half`);
    for (const [seed, outcome] of toRepeat) {
      await compiler.restart();
      if (!isDeepStrictEqual(await compiler.call('digest', jobOf(seed)), outcome))
        problems.push(`seed ${seed}: a fresh process gives something else`);
    }
    return { failures, heldMegabytes, problems };
  });
}
