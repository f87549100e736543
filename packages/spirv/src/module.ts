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

const utf8 = new TextEncoder();

/** The words of a literal string: UTF-8, ended and padded by zeros. */
export function encodeString(text: string): number[] {
  const bytes = utf8.encode(text);
  const words = new Array<number>((bytes.length >> 2) + 1).fill(0);
  for (let i = 0; i < bytes.length; i++) words[i >> 2] = (words[i >> 2] | (bytes[i] << (8 * (i & 3)))) >>> 0;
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
