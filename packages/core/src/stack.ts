import { CompileError } from './diagnostics.js';

const tooDeep = () =>
  CompileError.of('limit', 'the shader nests too deeply for the stack', undefined, 'split its deepest expression');

/**
 * Runs a walk that recurses as deeply as its input nests. If the stack runs out, it throws what `refusal` gives. When
 * that is nothing, the input is not to blame, and the overflow is left to look like the bug that it is.
 */
export function withinStack<T>(walk: () => T, refusal: () => CompileError | undefined = tooDeep): T {
  try {
    return walk();
  } catch (error) {
    throw (isStackOverflow(error) && refusal()) || error;
  }
}

const overflowMessages = [
  /^Maximum call stack size exceeded/,
  // SpiderMonkey's.
  /^too much recursion/,
  // V8's, if it runs out while it compiles a pattern.
  /^Invalid regular expression: .*Stack overflow$/,
];

/**
 * V8 throws this `TypeError` if it runs out while it destructures an array. A bug such as `list.map(undefined)` gets
 * the same message, but from inside a built-in function, whose frame has no place in a file.
 */
const overflowInDestructuring = /^TypeError: undefined is not a function\n(?!.*\(<anonymous>\))/;

function isStackOverflow(error: unknown): boolean {
  if (!(error instanceof Error) || error instanceof CompileError) return false;
  if (overflowInDestructuring.test(error.stack ?? '')) return true;
  return overflowMessages.some((message) => message.test(error.message)) || isStackOverflow(error.cause);
}
