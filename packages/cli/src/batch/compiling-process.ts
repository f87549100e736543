/**
 * V8 ends the whole process when its heap is full, at times even if the heap is a worker thread's. So the command only
 * passes bytes on, and a child of it parses and compiles. If the child dies, one request fails and another child starts.
 */
import { CompileError } from '@tepui/core';
import { fork, type ChildProcess } from 'node:child_process';
import type { CacheSettings } from '../cache/settings.js';
import { describeFailure, formatAnswer, type Reply } from './reply.js';

export interface Setup {
  /** Their URLs. */
  readonly plugins: readonly string[];
  readonly cache?: CacheSettings;
}

export class CompilingProcess {
  private child: ChildProcess | undefined;
  private pending: { id?: string; readonly settle: (answer: Uint8Array) => void } | undefined;

  constructor(private readonly setup: Setup) {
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
    const child = fork(script, [JSON.stringify(this.setup)], {
      stdio: ['ignore', 2, 2, 'ipc'],
      serialization: 'advanced',
    });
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
