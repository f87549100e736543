/** The long part of a run over many files: this thread and some workers take them from one queue, with progress. */
import { setImmediate } from 'node:timers/promises';
import { withProgress } from '../progress.js';
import { translate, type Job, type Translation } from './translate.js';

/** This thread hands out work only between its own files, so a worker needs some in hand. */
const jobsForEachWorker = 3;

async function startWorkers(count: number) {
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename: new URL('./start.cjs', import.meta.url).href,
    name: 'translate',
    // Some of the caller's flags, such as --input-type, would stop a worker from starting.
    execArgv: [],
    minThreads: count,
    maxThreads: count,
    concurrentTasksPerWorker: jobsForEachWorker,
  });
  // A thread that dies at work rejects its jobs.
  return pool.on('error', () => undefined);
}

/** Completes `results`, which has those of the first jobs. */
export async function translateTheRest(jobs: readonly Job[], results: Translation[], workers: number): Promise<void> {
  const pool = workers > 0 ? await startWorkers(workers) : undefined;
  const here = (job: Job) => setImmediate().then(() => translate(job));
  // A job that fails in a worker runs again here, where a bug's report gets the files that it read.
  const there = (job: Job) => (pool ? (pool.run(job) as Promise<Translation>).catch(() => here(job)) : here(job));
  const takers = Array.from({ length: workers * jobsForEachWorker }, () => there).concat(here);

  let [next, done] = [results.length, results.length];
  try {
    await withProgress((report) => {
      const work = async (take: typeof here) => {
        while (next < jobs.length) {
          const index = next++;
          results[index] = await take(jobs[index]);
          done++;
          // Some builds fail on any text from the compiler.
          if (jobs[index].warnings) report(done, jobs.length);
        }
      };
      return Promise.all(takers.map(work));
    });
  } finally {
    next = jobs.length;
    await pool?.destroy();
  }
}
