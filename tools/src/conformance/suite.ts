import { readdirSync } from 'node:fs';
import { join } from 'node:path';

/** A set of checks that need the corpus or an outside program. Its known failures are in `known-failures/NAME.txt`. */
export interface Suite {
  readonly name: string;
  /** One result for each case that ran. A missing oracle is an exception, never a pass. */
  run(context: SuiteContext): CaseResult[] | Promise<CaseResult[]>;
}

export interface SuiteContext {
  /** The corpus folder. */
  readonly corpus: string;
  /** An empty folder, removed afterwards. */
  readonly scratch: string;
  /** The fixed shard that CI runs, one item in `every`; with `--full`, all items. */
  readonly sample: <T>(items: readonly T[], every: number) => T[];
}

export interface CaseResult {
  /** The same on every machine: for a corpus file, its path in the corpus. */
  readonly name: string;
  /** Why it did not pass. */
  readonly failure?: string;
}

/** The files below `folder` of the corpus whose paths match, sorted, as paths in the corpus. */
export function corpusFiles(corpus: string, folder: string, pattern: RegExp): string[] {
  const files = readdirSync(join(corpus, folder), { recursive: true, encoding: 'utf8' });
  return files
    .map((file) => join(folder, file))
    .filter((file) => pattern.test(file))
    .sort();
}

/** Runs one case, which fails by throwing. */
export function attempt(name: string, check: () => void): CaseResult {
  try {
    check();
    return { name };
  } catch (error) {
    return { name, failure: error instanceof Error ? error.message : String(error) };
  }
}

/** A program of SPIRV-Tools: under `$SPIRV_TOOLS_PREFIX` if that is set, and otherwise from the path. */
export function spirvTool(name: string): string {
  const prefix = process.env.SPIRV_TOOLS_PREFIX;
  return prefix ? join(prefix, 'bin', name) : name;
}
