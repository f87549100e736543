import { CompileError } from '@tepui/core';
import type { Source } from '../options.js';

export type LanguageName = 'glsl' | 'spirv' | 'nir';

/** The first word of a SPIR-V module, in either byte order. Asking `@tepui/spirv` would load its whole grammar. */
const spirvMagic = ['3,2,35,7', '7,35,2,3'];

export function isBinary({ name, bytes }: Source): boolean {
  return bytes !== undefined && (spirvMagic.includes(bytes.subarray(0, 4).join()) || /\.spv$/i.test(name));
}

export function textOf({ name, text, bytes }: Source): string {
  const decoded = text ?? new TextDecoder().decode(bytes);
  // What the byte-order mark of UTF-16 decodes to.
  if (decoded.startsWith('\ufffd\ufffd')) {
    const location = { file: name, line: 0, column: 0 };
    throw CompileError.of('invalid', 'this is not UTF-8 text', location, 'if it is UTF-16, save it as UTF-8');
  }
  return decoded;
}

export function languageOf(source: Source): LanguageName {
  if (isBinary(source) || /\.spvasm$/i.test(source.name)) return 'spirv';
  if (source.nir || /\.nir$/i.test(source.name)) return 'nir';
  const start = source.text?.slice(0, 256) ?? new TextDecoder().decode(source.bytes?.subarray(0, 256));
  if (/^\s*nir \d/.test(start)) return 'nir';
  return /^\s*(?:; SPIR-V|OpCapability\b)/.test(start) ? 'spirv' : 'glsl';
}
