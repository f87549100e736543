import { spawnSync } from 'node:child_process';

export interface BenchContext {
  /** The folder that holds `corpus` and `peers`. */
  readonly shared: string;
  /** Lists this many of the worst cases too. */
  readonly worst: number;
  /** Another checkout of Tepui, built, to compare with. */
  readonly baseline?: string;
}

export interface Row {
  readonly measure: string;
  readonly ours: string;
  readonly peer?: string;
  readonly ratio?: number;
  /** The ratio, or else our figure, under `--fast-math`. */
  readonly withFastMath?: string;
}

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
export const geometricMean = (values: readonly number[]) => Math.exp(sum(values.map(Math.log)) / values.length);

/** Of the whole process, so the garbage collector's and the JIT's threads count too. */
export function cpuMilliseconds(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** V8 optimises a large program slowly, so rounds go on until a stretch of this long brings no real gain. */
const steadyMilliseconds = 12_000;
const realGain = 0.97;

/** The best time, as the peers take theirs, but of whole rounds: that way garbage collection is never left out. */
export function warmMilliseconds(work: () => void): number {
  let best = Infinity;
  for (let steady = 0; steady < steadyMilliseconds;) {
    const time = cpuMilliseconds(work);
    steady = time < realGain * best ? 0 : steady + time;
    best = Math.min(best, time);
  }
  return best;
}

export function timeRow(measure: string, ours: number, peer: number): Row {
  return { measure, ours: `${ours.toFixed(1)} ms`, peer: `${peer.toFixed(1)} ms`, ratio: ours / peer };
}

/** Runs a module in a new Node process, which must succeed. Returns its output and its wall time. */
export function inNewProcess(
  script: string,
  nodeFlags: readonly string[] = [],
): { output: string; milliseconds: number } {
  const start = performance.now();
  const child = spawnSync(process.execPath, [...nodeFlags, '--input-type=module'], { input: script, encoding: 'utf8' });
  if (child.status !== 0) throw new Error(`a measured process failed:\n${child.stderr}`);
  return { output: child.stdout, milliseconds: performance.now() - start };
}
