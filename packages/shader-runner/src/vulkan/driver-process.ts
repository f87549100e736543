/** Keeps the driver in a child process, so that its crashing or hanging costs one job. */
import { fork, type ChildProcess } from 'node:child_process';
import type { Job, Outcome } from './job.js';

export class DriverProcess {
  private child: ChildProcess | undefined;

  /** `entry` is a module that answers each message, a `Job`, with an `Outcome`. */
  constructor(
    private readonly entry: URL,
    private readonly secondsAllowed: number,
  ) {}

  /** Runs one job at a time. Without one, it only opens the driver. */
  run(job: Job | undefined): Promise<Outcome> {
    const child = (this.child ??= fork(this.entry, { serialization: 'advanced', execArgv: [], stdio: 'ignore' }));
    return new Promise((resolve) => {
      const settle = (outcome: Outcome): void => {
        clearTimeout(timer);
        child.removeAllListeners('message').removeAllListeners('exit');
        resolve(outcome);
      };
      const abandon = (what: string): void => {
        child.kill('SIGKILL');
        if (this.child !== child) return;
        this.child = undefined;
        settle({ kind: 'failed', message: `the Vulkan driver ${what}` });
      };
      const timer = setTimeout(() => abandon(`gave no answer in ${this.secondsAllowed} s`), this.secondsAllowed * 1000);
      child.on('message', (outcome) => settle(outcome as Outcome));
      child.on('exit', (status, signal) => abandon(`crashed (${signal ?? `exit status ${status ?? 0}`})`));
      child.removeAllListeners('error').on('error', (error) => abandon(`could not be reached: ${error.message}`));
      child.send({ job });
    });
  }

  stop(): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }
}
