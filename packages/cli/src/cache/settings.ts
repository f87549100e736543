/** Where the cache on disk is and how large it may grow, from flags or else from the environment. */
import { CompileError } from '@tepui/core';

export interface CacheFlags {
  readonly cacheDir?: string;
  readonly cacheSize?: string;
}

export interface CacheSettings {
  readonly folder: string;
  readonly mostBytes: number;
  /** Stands for the code of the plug-ins. */
  readonly salt?: string;
}

export const cacheHelp = {
  dir: 'keep results in this folder, and use them again (default: $TEPUI_CACHE_DIR)',
  size: "that folder's limit, such as 500M (default: $TEPUI_CACHE_SIZE, or 1G)",
};

const bytesByUnit: Record<string, number> = { K: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };

/** Nothing if no folder is given, or its name is empty. */
export function cacheSettings({ cacheDir, cacheSize }: CacheFlags): CacheSettings | undefined {
  const folder = cacheDir ?? process.env.TEPUI_CACHE_DIR;
  if (!folder) return undefined;
  const size = cacheSize ?? process.env.TEPUI_CACHE_SIZE ?? '';
  const [, count, unit] = /^([1-9]\d*)([KMG])$/.exec(size.toUpperCase() || '1G') ?? [];
  if (!count) {
    const hint = 'give a whole number and K, M or G, such as 500M';
    throw CompileError.of('invalid', `the cache's size cannot be '${size}'`, undefined, hint);
  }
  return { folder, mostBytes: Number(count) * bytesByUnit[unit] };
}
