/** A module as a flat list of instructions, which is what the reader gives and the writer takes. */
import type { Op } from './grammar.js';

/** One instruction, with its operands as raw words. */
export interface Instruction {
  readonly op: Op;
  /** The result type and the result id, or 0 where the instruction has none. */
  readonly type: number;
  readonly id: number;
  /** The words after those two. */
  readonly operands: readonly number[];
  /** Where the instruction starts in the binary that it was read from. */
  readonly word?: number;
}

/** A header, and a flat list of instructions. */
export interface Module {
  /** As the header has it: 0x10300 is version 1.3. */
  readonly version: number;
  readonly generator: number;
  /** Every id is less than this. */
  readonly bound: number;
  readonly instructions: readonly Instruction[];
}

export const magicNumber = 0x07230203;
export const headerWords = 5;
export const longestInstruction = 0xffff;
/** One of the specification's universal limits. */
export const highestBound = 0x3fffff;

const utf8 = new TextEncoder();
/** Reused by `encodeString`, since allocating a buffer costs ten times as much as encoding a name. */
const scratch = new Uint8Array(1024);

/** The words of a literal string: UTF-8, ended and padded by zeros. They are appended to `words`, which is returned. */
export function encodeString(text: string, words: number[] = []): number[] {
  const bytes = text.length * 3 <= scratch.length ? scratch : new Uint8Array(text.length * 3);
  const { written } = utf8.encodeInto(text, bytes);
  for (let start = 0; start <= written; start += 4) {
    let word = 0;
    for (let i = Math.min(start + 4, written) - 1; i >= start; i--) word = (word << 8) | bytes[i];
    words.push(word >>> 0);
  }
  return words;
}

/** The literal string at `start`, and the index of the word after it. Undefined if it has no end. */
export function decodeString(words: readonly number[], start: number): { text: string; end: number } | undefined {
  const bytes: number[] = [];
  for (let i = start; i < words.length; i++) {
    for (let shift = 0; shift < 32; shift += 8) {
      const byte = (words[i] >>> shift) & 0xff;
      if (byte === 0) return { text: new TextDecoder().decode(Uint8Array.from(bytes)), end: i + 1 };
      bytes.push(byte);
    }
  }
  return undefined;
}
