import { excesses } from '../fuzz/excesses.js';
import { withReaders } from '../fuzz/mutate/command.js';
import type { Row } from './measure.js';

const allowedSeconds = 2;

/** The CPU time until input past each limit is refused, each in a new process with a 1 GB heap. */
export function limits(): Promise<Row[]> {
  return withReaders(async (readers) => {
    const now = async (): Promise<number> => {
      const outcome = await readers.call('cpuSeconds', undefined);
      return outcome.kind === 'done' ? outcome.value : NaN;
    };
    const rows: Row[] = [];
    for (const { what, error, job } of excesses) {
      await readers.restart();
      const start = await now();
      const outcome = await readers.call('read', job());
      const seconds = (await now()) - start;
      const message = outcome.kind === 'done' ? 'it was accepted' : outcome.message;
      const refused = outcome.kind === 'refused' && error.test(message);
      if (!refused) process.exitCode = 1;
      rows.push({
        measure: `Past the limit: ${what}`,
        ours: refused ? `${seconds.toFixed(2)} s` : `FAILED: ${message.split('\n')[0].slice(0, 120)}`,
        peer: `${allowedSeconds} s allowed`,
        ratio: seconds / allowedSeconds,
      });
    }
    return rows;
  });
}
