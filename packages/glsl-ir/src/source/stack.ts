import { CompileError } from '@tepui/core';

/**
 * Runs a recursive walk. Source within the default nesting limit fits in Node's stack unless several kinds of nesting
 * pile up, but a caller may raise that limit, or have less stack left.
 */
export function withinStack<T>(walk: () => T): T {
  try {
    return walk();
  } catch (error) {
    if (!(error instanceof RangeError) || !error.message.includes('call stack')) throw error;
    throw CompileError.of(
      'limit',
      'the shader nests too deeply for the stack',
      undefined,
      'split its deepest expression',
    );
  }
}
