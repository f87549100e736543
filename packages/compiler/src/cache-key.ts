import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { checkOptions, CompileError, type Step } from '@tepui/core';
import { buildId as coreBuildId } from '@tepui/core/unstable';
import { printShader } from '@tepui/nir';
import { buildId } from './build-id.js';
import { checkCompileOptions } from './check-options.js';
import { everything, passCatalogue } from './compile.js';
import { includedFiles } from './included-files.js';
import { isBinary, textOf } from './languages/detect.js';
import { checkGlslOptions } from './languages/glsl.js';
import type { CompileOptions, Source } from './options.js';

/**
 * A SHA-256, in hexadecimal, of all that decides what `compile(options)` returns: the sources with what they include,
 * the pipeline, the options, and the build of the compiler, and the versions of its plug-ins.
 *
 * What a callback or a pass or target of the caller's own does cannot be seen from outside. Options that hold one need
 * a `salt`, which the caller changes whenever that behaviour changes.
 */
export function cacheKey(options: CompileOptions, salt?: string): string {
  checkCompileOptions(options, everything.targets);
  checkGlslOptions(options);
  if (salt !== undefined) checkOptions(salt, 'string', 'the salt');
  const {
    sources,
    include,
    aroundPhase,
    aroundPass,
    runEveryPass,
    afterPhase,
    validate,
    plugins,
    passes,
    beforeLink,
    target = 'rdna3',
    ...rest
  } = options;
  const known = new Map(passCatalogue(plugins).passes.map(({ passName, defaults }) => [passName, defaults]));
  const opaque = (what: string) => {
    if (salt === undefined) throw CompileError.of('invalid', `a cache key needs a salt to stand for ${what}`);
    return what;
  };
  const describeStep = (step: Step): unknown => {
    if ('repeat' in step) return step.repeat.map(describeStep);
    const defaults = new Map<string, unknown>(
      Object.entries(known.get(step.name) ?? [opaque(`the pass '${step.name}'`)]),
    );
    return [
      step.name,
      Object.fromEntries(Object.entries(step.options).filter(([key, value]) => value !== defaults.get(key))),
    ];
  };
  const described = {
    builds: [buildId, coreBuildId].map((idOf) => idOf() ?? buildId()),
    salt,
    options: rest,
    sources: sources.map((source) => ({
      ...source,
      text: undefined,
      bytes: undefined,
      nir: undefined,
      content: contentOf(source),
    })),
    included: includedFiles(options),
    plugins: plugins?.map(({ name, version }) => [name, version ?? opaque(`the version of '${name}'`)]),
    target: typeof target === 'string' ? target : opaque(`the target '${target.name}'`),
    passes: typeof passes === 'string' ? passes : passes?.map(describeStep),
    beforeLink: beforeLink?.map(describeStep),
  };
  const canonical = JSON.stringify(described, (key, value: unknown) => {
    if (typeof value === 'function') return opaque(`the callback '${key}'`);
    if (typeof value === 'bigint' || typeof value === 'number') return [Object.is(value, -0) ? '-0' : String(value)];
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    if (value instanceof Map || value instanceof Set) return Array.from<unknown>(value);
    if (value instanceof RegExp) return String(value);
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
  return bytesToHex(sha256(canonical));
}

function contentOf(source: Source): object {
  if (source.nir) return { nir: printShader(source.nir, { locations: true }) };
  return source.bytes && isBinary(source) ? { binary: bytesToHex(sha256(source.bytes)) } : { text: textOf(source) };
}
