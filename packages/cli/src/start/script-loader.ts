/** Links the scripts that the build makes of our modules. Each is one function, of the type `Body`. */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CodeCache } from './code-cache.js';

type Require = (id: string) => unknown;
type Body = (require: Require, importLater: Require, importMetaUrl: string) => object;

const isScript = (id: string) => id.startsWith('./');

/** A script finds other files and packages as a module in `dist` would. */
export function scriptLoader(dist: string, cache: CodeCache): Require {
  const url = pathToFileURL(join(dist, 'index.js')).href;
  const requireOther = createRequire(url);
  const exportsById = new Map<string, object>();
  const importLater = async (id: string): Promise<unknown> => (isScript(id) ? load(id) : await import(id));

  function load(id: string): unknown {
    if (!isScript(id)) return requireOther(id);
    if (!exportsById.has(id)) {
      const body = cache.compile(join(dist, 'scripts', id)).runInThisContext() as Body;
      exportsById.set(id, body(load, importLater, url));
    }
    return exportsById.get(id);
  }
  return load;
}
