import { CompileError } from '@tepui/core';

/** What the compiling process sends, each as JSON: a request's id if it has one, and then the rest of its answer. */
export interface Reply {
  readonly id?: string;
  readonly fields?: Uint8Array;
}

export function describeFailure(error: unknown): object {
  if (!(error instanceof CompileError)) return { status: 'bug', message: String(error) };
  return { status: 'error', message: error.message, diagnostics: error.diagnostics };
}

/** One line of output. */
export function formatAnswer(id: string | undefined, fields: Uint8Array | object): Uint8Array {
  const object = fields instanceof Uint8Array ? fields : Buffer.from(JSON.stringify(fields));
  return Buffer.concat([Buffer.from(id === undefined ? '{' : `{"id":${id},`), object.subarray(1), Buffer.from('\n')]);
}
