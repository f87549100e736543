import { SingleBar } from 'cli-progress';

/** Shows a task's progress on standard error: a bar on a terminal, and a line every ten seconds in a log. */
export async function withProgress<T>(task: (report: (done: number, total: number) => void) => Promise<T>): Promise<T> {
  const bar = new SingleBar({
    format: '[{bar}] {value}/{total}, {eta_formatted} left',
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
  });
  try {
    return await task((done, total) => (bar.isActive ? bar.update(done) : bar.start(total, done)));
  } finally {
    bar.stop();
  }
}
