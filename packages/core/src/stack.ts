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
  // V8's, if it runs out while it compiles a pattern, or while it destructures an array.
  /^Invalid regular expression: .*Stack overflow$/,
  /^undefined is not a function$/,
];

function isStackOverflow(error: unknown): boolean {
  if (!(error instanceof Error) || error instanceof CompileError) return false;
  return overflowMessages.some((message) => message.test(error.message)) || isStackOverflow(error.cause);
}
