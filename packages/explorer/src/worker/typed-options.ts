/** The options that the user types, as `compile()` takes them. */
import { CompileError } from '@tepui/core';

/** Words such as `N=4`, `FAST` or `"TWICE(x)=(2 * (x))"`, with or without the `-D` of a command line. */
export function parseMacros(text = ''): Record<string, string> {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const definitions = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2').replace(/^-D/, ''));
  return Object.fromEntries(
    definitions
      .filter((definition) => definition !== '')
      .map((definition) => definition.split('='))
      .map(([name, ...value]) => [name, value.length > 0 ? value.join('=') : '1']),
  );
}

export function parseTargetOptions(text = ''): object {
  const refusal = (reason: string) => CompileError.of('invalid', `the target options must be a JSON object${reason}`);
  let options: unknown;
  try {
    options = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw refusal(`: ${(error as SyntaxError).message}`);
  }
  if (options instanceof Object && !Array.isArray(options)) return options;
  throw refusal('');
}
