/**
 * `tepui compile --batch`: a compiler that stays warm for a driver in another language. See docs/library.md.
 *
 * V8 ends the whole process when its heap is full, at times even if the heap is a worker thread's. So this process only
 * passes bytes on, and a child of it parses and compiles. If the child dies, one request fails and another child starts.
 */
import { CompileError } from '@tepui/core';
import { fork, type ChildProcess } from 'node:child_process';
import { write } from '../write/write.js';
import { linesOf } from './lines.js';
import { describeFailure, formatAnswer, type Reply } from './reply.js';

const maxRequestMiB = 256;

export async function runBatch(pluginUrls: readonly string[]): Promise<void> {
  const compiler = new CompilingProcess(pluginUrls);
  const tooLong = { status: 'bad-request', message: `the request is longer than the limit of ${maxRequestMiB} MiB` };
  async function* answers() {
    for await (const line of linesOf(process.stdin, maxRequestMiB * 2 ** 20)) {
      yield line === 'too long' ? formatAnswer(undefined, tooLong) : await compiler.ask(line);
    }
  }
  try {
    await write('-', answers());
  } finally {
    compiler.stop();
  }
}

class CompilingProcess {
  private child: ChildProcess | undefined;
  private pending: { id?: string; readonly settle: (answer: Uint8Array) => void } | undefined;

  constructor(private readonly pluginUrls: readonly string[]) {
    this.child = this.start();
  }

  ask(request: Uint8Array): Promise<Uint8Array> {
    return new Promise((settle) => {
      this.pending = { settle };
      (this.child ??= this.start()).send(request);
    });
  }

  stop(): void {
    if (this.child?.connected) this.child.disconnect();
  }

  private start(): ChildProcess {
    const script = new URL('./batch.worker.js', import.meta.url);
    // What a plug-in prints must not come between the answers.
    const child = fork(script, this.pluginUrls, { stdio: ['ignore', 2, 2, 'ipc'], serialization: 'advanced' });
    child.on('message', ({ id, fields }: Reply) => {
      if (fields) this.settle(fields);
      else if (this.pending) this.pending.id = id;
    });
    // A child that cannot be started or reached closes too.
    child.on('error', () => undefined);
    child.on('close', (status, signal) => {
      this.child = undefined;
      this.settle(describeFailure(causeOfDeath(status, signal)));
    });
    return child;
  }

  private settle(fields: Uint8Array | object): void {
    this.pending?.settle(formatAnswer(this.pending.id, fields));
    this.pending = undefined;
  }
}

/** How V8 ends a process that wants too much memory, how it does on Windows, and how the kernel does. */
const lackOfMemory = new Set(['SIGABRT', 'SIGTRAP', 134, 'SIGKILL']);

function causeOfDeath(status: number | null, signal: string | null): Error {
  const ending = `the compiling process ended with ${signal ?? `status ${String(status)}`}`;
  if (!lackOfMemory.has(signal ?? status ?? 0)) return new Error(ending);
  return CompileError.of('limit', 'the request needs more memory than there is', undefined, ending);
}
