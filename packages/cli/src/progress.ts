import { SingleBar } from 'cli-progress';
import { standardStream } from './standard-streams.js';

type Report = (done: number, total: number, remark?: string) => void;

const quietMs = 10_000;

/** Shows a task's progress on standard error: a bar on a terminal, and in a log a line every ten seconds. */
export async function withProgress<T>(task: (report: Report) => Promise<T>): Promise<T> {
  const stream = standardStream('stderr');
  const bar = new SingleBar({
    stream,
    format: '[{bar}] {value}/{total}{remark}, {eta_formatted} left',
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: quietMs,
  });
  const showFrom = performance.now() + (stream.isTTY ? 0 : quietMs);
  try {
    return await task((done, total, remark = '') => {
      if (bar.isActive) bar.update(done, { remark });
      else if (performance.now() >= showFrom) bar.start(total, done, { remark });
    });
  } finally {
    bar.stop();
  }
}
