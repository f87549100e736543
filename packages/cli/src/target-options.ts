import { displayName, fileError, readText } from './files.js';

/** What the file of `--target-options` holds, if that flag is given. */
export function readTargetOptions(file: string | undefined): Record<string, unknown> | undefined {
  if (file === undefined) return undefined;
  const text = readText(file);
  try {
    const options: unknown = JSON.parse(text);
    if (options instanceof Object && !Array.isArray(options)) return options as Record<string, unknown>;
  } catch (error) {
    throw fileError(displayName(file), (error as SyntaxError).message);
  }
  throw fileError(displayName(file), 'the options must be a JSON object');
}
