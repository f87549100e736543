/** Reads arguments in the style of C compilers, such as `-MF x` and `-fshader-stage=x`, which commander cannot. */
import { CompileError } from '@tepui/core';
import { readText } from '../files.js';
import { write } from '../write/write.js';

/**
 * The spellings, as the help shows them, say where a value goes: `-D<name>` has it joined, `--vn <name>` has it next,
 * and `-o <file>`, with one dash, has it in either place.
 */
export type Flag = readonly [spellings: string, help: string, apply: (value: string) => unknown];

export interface Grammar {
  readonly name: string;
  readonly flags: readonly Flag[];
  readonly addFile: (file: string) => unknown;
}

export const usageError = (message: string, hint?: string): CompileError =>
  CompileError.of('invalid', message, undefined, hint);

/** What `choices` has for a flag's value. */
export function choose<T>(what: string, value: string, choices: Readonly<Record<string, T>>): T {
  if (Object.hasOwn(choices, value)) return choices[value];
  throw usageError(`unsupported ${what} '${value}'`, `the choices are ${Object.keys(choices).join(', ')}`);
}

/** Applies the arguments in order. Gives false if they asked for the help or the version, which it has then printed. */
export async function readCommandLine(grammar: Grammar, args: readonly string[], version: string): Promise<boolean> {
  const answers: string[] = [];
  const flags: Flag[] = [
    ...grammar.flags,
    ['-v, --version', 'print the version', () => answers.push(`${grammar.name} ${version}\n`)],
    ['-h, --help', 'print this', () => answers.push(helpOf(grammar.name, flags))],
  ];
  const forms = flags.flatMap(formsOf);
  const words = withResponseFiles(args, { opened: 0 }).values();
  for (const word of words) {
    if (word === '-' || !word.startsWith('-')) {
      grammar.addFile(word);
      continue;
    }
    const form =
      forms.find(({ name }) => name === word) ?? forms.find(({ name, joined }) => joined && word.startsWith(name));
    if (!form) throw usageError(`unsupported option '${word}'`, `'${grammar.name} --help' lists the options`);
    const value = word.slice(form.name.length) || (form.next ? words.next().value : '');
    if (!value && (form.joined || form.next)) throw usageError(`'${word}' needs a value`);
    form.apply(value ?? '');
  }
  if (answers.length > 0) await write('-', answers[0]);
  return answers.length === 0;
}

function formsOf([spellings, , apply]: Flag) {
  return spellings.split(', ').map((spelling) => {
    const [name] = spelling.split(/ ?</);
    const next = spelling.includes(' <');
    return { name, next, joined: name !== spelling && !(next && name.startsWith('--')), apply };
  });
}

function helpOf(name: string, flags: readonly Flag[]): string {
  const rows = flags.map(([spellings, help]) => `  ${spellings.padEnd(30)} ${help}\n`);
  return `Usage: ${name} [option | file | @response-file]...\n\n${rows.join('')}`;
}

const mostResponseFiles = 1000;

function withResponseFiles(args: readonly string[], count: { opened: number }): string[] {
  return args.flatMap((arg) => {
    if (!/^@./.test(arg)) return arg;
    if (++count.opened > mostResponseFiles) {
      throw usageError(`more than ${mostResponseFiles} response files`, `does '${arg.slice(1)}' name itself?`);
    }
    return withResponseFiles(splitWords(readText(arg.slice(1)), arg), count);
  });
}

/** As in GCC's response files: either quote keeps spaces, and a backslash escapes any character, in quotes too. */
function splitWords(text: string, origin: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (const [piece] of text.matchAll(/\\?./gs)) {
    if (!quote && /^\s/.test(piece)) {
      if (word !== undefined) words.push(word);
      word = undefined;
      continue;
    }
    word ??= '';
    if (piece === quote) quote = undefined;
    else if (!quote && /^['"]/.test(piece)) quote = piece;
    else word += piece.slice(-1);
  }
  if (quote) throw usageError(`'${origin}' has a ${quote} that is not closed`);
  return word === undefined ? words : [...words, word];
}
