import { CompileError, type Cause } from '@tepui/core';
import { getSystemErrorMap } from 'node:util';

/** A fault in what the user gave us, or in a service that they named. */
export function inputError(place: string, message: string, cause: Cause = 'invalid'): CompileError {
  return CompileError.of(cause, message, { file: place, line: 0, column: 0 });
}

export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause === undefined ? error.message : `${error.message}: ${reasonOf(error.cause)}`;
}

/** For the `catch` of a promise that reads a file. */
export function unreadable(path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    throw inputError(path, `cannot read it: ${getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? reasonOf(error)}`);
  };
}
