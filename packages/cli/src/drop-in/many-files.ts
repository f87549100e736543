/** Translates many files. A thread must load the compiler and warm up by itself, so only a long run gets any. */
import { availableParallelism } from 'node:os';
import { translate, translateFromCache, type Job, type Translation } from './translate.js';

/** Of CPU time, which a busy machine does not stretch. */
const trialMilliseconds = 300;
const millisecondsForEachWorker = 1000;

function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** @param threads By default, as many as the time of the first files shows to pay. */
export async function translateAll(jobs: readonly Job[], threads?: number): Promise<Translation[]> {
  const hits: (Translation | undefined)[] = [];
  for (const job of jobs) hits.push(await translateFromCache(job));
  const misses = jobs.filter((_, index) => !hits[index]);
  const compiled = await compileAll(misses, threads);
  let next = 0;
  return hits.map((hit) => hit ?? compiled[next++]);
}

async function compileAll(jobs: readonly Job[], threads?: number): Promise<Translation[]> {
  if (jobs.length === 0) return [];
  // The first file is not timed, because it loads the compiler.
  const results = [await translate(jobs[0])];
  const start = cpuMilliseconds();
  const workersThatPay = () => {
    const spent = cpuMilliseconds() - start;
    const left = (spent / (results.length - 1)) * (jobs.length - results.length);
    return spent < trialMilliseconds ? 0 : Math.floor(left / millisecondsForEachWorker);
  };
  while (results.length < jobs.length) {
    const paying = workersThatPay();
    if (paying > 0 || (threads ?? 1) > 1) {
      const workers = threads === undefined ? Math.min(paying, availableParallelism() - 1) : threads - 1;
      const { translateTheRest } = await import('./threads.js');
      await translateTheRest(jobs, results, Math.min(workers, jobs.length - results.length));
    } else results.push(await translate(jobs[results.length]));
  }
  return results;
}
