import { checkOptions, CompileError, misfit, stages, type OptionRule, type OptionShapes } from '@tepui/core';
import { didYouMean } from '@tepui/core/unstable';
import { limitNames } from './builtins/constants.js';
import { extensionNames } from './language/extensions.js';
import type { GlslLinkOptions } from './link/link.js';
import type { GlslOptions, GlslSource } from './options.js';
import { versions } from './preprocessor/version.js';

const constants: OptionRule = (values: object, path) => {
  checkOptions(values, { '*': (value: unknown) => (Array.isArray(value) ? ['number'] : 'number') }, path);
  const stray = Object.keys(values).find((name) => !limitNames().has(name));
  if (stray === undefined) return;
  throw CompileError.of('invalid', `${path} has no '${stray}'`, undefined, didYouMean(stray, limitNames()));
};

/** A driver may offer extensions that we do not know, so only one of ours without its prefix is refused. */
const extension: OptionRule = (name: unknown, path) => {
  if (typeof name !== 'string') throw misfit(path, 'a string');
  if (name.startsWith('GL_') || ![...extensionNames()].includes(`GL_${name}`)) return;
  throw misfit(path, "a name with 'GL_'", `did you mean 'GL_${name}'?`);
};

export const sourceShapes: OptionShapes<GlslSource> = { name: 'string', text: 'string', 'stage?': new Set(stages) };

export const optionShapes: OptionShapes<GlslOptions> = {
  'stage?': new Set(stages),
  'api?': new Set(['opengl', 'vulkan']),
  'defines?': { '*': 'string' },
  'include?': 'function',
  'defaultVersion?': new Set(versions),
  'compatibility?': 'boolean',
  'extensions?': [extension],
  'constants?': constants,
  'limits?': { 'sourceLength?': 'number', 'tokens?': 'number', 'nesting?': 'number', 'includeDepth?': 'number' },
  'strict?': 'boolean',
};

export const linkOptionShapes: OptionShapes<GlslLinkOptions> = { 'separable?': new Set([true, false, 'program']) };

export const programOptionShapes = { ...optionShapes, ...linkOptionShapes, 'likelyApi?': optionShapes['api?'] };
