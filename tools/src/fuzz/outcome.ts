import { CompileError, type Cause } from '@tepui/core';

/** How a task in a sandbox ends. A fault is a bug of ours, whatever the input was. */
export type Outcome<T> =
  | { readonly kind: 'done'; readonly value: T }
  | { readonly kind: 'refused'; readonly cause: Cause; readonly message: string }
  | { readonly kind: 'fault'; readonly message: string };

/** The exception, and the first place in a package that its stack shows. */
export function describeStack(stack: string): string {
  const [message, ...rest] = stack.split('\n');
  return `${message} ${rest.find((line) => /^\s+at .*packages/.test(line))?.trim() ?? ''}`.trim();
}

export function guarded<Argument, T>(task: (argument: Argument) => T | Promise<T>) {
  return async (argument: Argument): Promise<Outcome<T>> => {
    try {
      return { kind: 'done', value: await task(argument) };
    } catch (error) {
      if (!(error instanceof CompileError))
        return { kind: 'fault', message: describeStack(String((error as Partial<Error>).stack ?? error)) };
      const cause = error.diagnostics.find(({ severity }) => severity === 'error')?.cause ?? 'invalid';
      return { kind: 'refused', cause, message: error.message };
    }
  };
}
