/** The text that builds take from a shader compiler: a module as numbers, and a rule for Make. */
import { fileError } from '../files.js';

/** A module's words in hexadecimal with commas between them, as in a C initialiser. */
export function hexWords(code: Uint8Array, perLine: number, indent = ''): string {
  const view = new DataView(code.buffer, code.byteOffset, code.byteLength);
  return Array.from({ length: code.length / 4 }, (_, index) => {
    const lead = index % perLine > 0 ? '' : index > 0 ? `\n${indent}` : indent;
    const word = view.getUint32(4 * index, true);
    return `${lead}0x${word.toString(16).padStart(8, '0')}`;
  }).join(',');
}

/** A file's name as Make, Ninja and CMake read it. The colon of a drive letter stays as it is. */
export function escapeForMake(file: string): string {
  if (/[\r\n]/.test(file)) throw fileError(file, 'a dependency file cannot hold a name with a line break');
  return file.replace(/(\\*)([ \t#]|(?<!^[a-z](?=:[\\/])):)/gi, '$1$1\\$2').replaceAll('$', '$$$$');
}

/** `target` goes in as it is, since `-MT` gives it in Make's own syntax. */
export const makeRule = (target: string, files: readonly string[]): string =>
  `${[`${target}:`, ...files.map(escapeForMake)].join(' ')}\n`;
