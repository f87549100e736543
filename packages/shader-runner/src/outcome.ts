/** A test is skipped if it needs what the compiler or the device does not support. */
export type TestStatus = 'pass' | 'fail' | 'skip';

/** How a test ended. */
export interface TestOutcome {
  readonly status: TestStatus;
  /** Why it failed or was skipped. */
  readonly message?: string;
}

/** Ends the running test as failed. */
export class TestFailure extends Error {
  override readonly name = 'TestFailure';
}

/** Ends the running test as skipped. The message names the feature that it needs. */
export class TestSkip extends Error {
  override readonly name = 'TestSkip';
}
