/** `tepui compile --batch`: a compiler that stays warm for a driver in another language. See docs/batch.md. */
import { PassThrough } from 'node:stream';
import { write } from '../write/write.js';
import { CompilingProcess, type Setup } from './compiling-process.js';
import { linesOf } from './lines.js';
import { formatAnswer } from './reply.js';

const maxRequestMiB = 256;
const tooLong = { status: 'bad-request', message: `the request is longer than the limit of ${maxRequestMiB} MiB` };

export async function runBatch(setup: Setup, jobs = 1): Promise<void> {
  const compilers = [new CompilingProcess(setup)];
  const idle = [...compilers];
  const running = new Set<Promise<void>>();
  const answers = new PassThrough({ objectMode: true });

  async function serve(line: Uint8Array | 'too long'): Promise<void> {
    // The one that worked last is the warmest, and another starts only when all are busy.
    let compiler = idle.pop();
    if (!compiler) compilers.push((compiler = new CompilingProcess(setup)));
    const answer = line === 'too long' ? formatAnswer(undefined, tooLong) : await compiler.ask(line);
    idle.push(compiler);
    await new Promise((taken) => answers.write(answer, taken));
  }

  async function serveAll(): Promise<void> {
    for await (const line of linesOf(process.stdin, maxRequestMiB * 2 ** 20)) {
      const task: Promise<void> = serve(line).finally(() => running.delete(task));
      running.add(task);
      if (running.size === jobs) await Promise.race(running);
    }
    await Promise.all(running);
    answers.end();
  }

  try {
    await Promise.all([write('-', answers), serveAll()]);
  } finally {
    process.stdin.destroy();
    for (const compiler of compilers) compiler.stop();
  }
}
