/** Runs jobs in a worker, one at a time. Only the newest job is answered, and none can hold up the next for long. */
import type { Job } from '../state/state.js';
import type { Answer, Question } from '../worker/report.js';

/** A new worker starts cold, so an outdated job gets this long to finish. */
export const graceMs = 400;
/** A run takes far longer than compiling, so it waits for a pause in typing. */
export const pauseMs = 300;
export const timeLimitMs = 20_000;

type Thread = Pick<Worker, 'postMessage' | 'terminate' | 'onmessage' | 'onerror'>;

/** What became of the newest job. */
export type Outcome = Answer | { readonly failure: string };

export class CompilerClient {
  private thread: Thread | undefined;
  private busy = false;
  /** The newest job, while the worker is busy with an older one. */
  private waiting: Job | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly spawn: () => Thread,
    private readonly deliver: (outcome: Outcome) => void,
  ) {}

  submit(job: Job): void {
    if (!this.busy) {
      this.waiting = undefined;
      this.ask({ compile: job });
      return;
    }
    if (!this.waiting) this.after(graceMs, () => this.stop('It was overtaken.'));
    this.waiting = job;
  }

  /** Ends the worker. The next job starts another. */
  close(): void {
    clearTimeout(this.timer);
    if (this.thread) Object.assign(this.thread, { onmessage: null, onerror: null }).terminate();
    this.thread = undefined;
    this.busy = false;
  }

  private ask(question: Question): void {
    this.busy = true;
    (this.thread ??= this.connect()).postMessage(question);
    this.after(timeLimitMs, () => this.stop(`Stopped after ${timeLimitMs / 1000} seconds. Does a loop never end?`));
  }

  private connect(): Thread {
    const thread = this.spawn();
    thread.onmessage = ({ data }: MessageEvent<Answer>) => this.finish(data);
    thread.onerror = ({ message }) => this.stop(`The compiler's worker failed: ${message || 'it could not start'}.`);
    return thread;
  }

  private finish(outcome: Outcome): void {
    const { waiting } = this;
    clearTimeout(this.timer);
    this.busy = false;
    this.waiting = undefined;
    if (waiting) {
      this.ask({ compile: waiting });
      return;
    }
    if ('report' in outcome) this.after(outcome.report.code.length > 0 ? pauseMs : 0, () => this.ask('run'));
    this.deliver(outcome);
  }

  private stop(failure: string): void {
    this.close();
    this.finish({ failure });
  }

  private after(ms: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, ms);
  }
}
