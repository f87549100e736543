/** Constant data follows the code, which finds it from its own address: `s_getpc_b64`, then an addition. */
import { instructionOffsets, Instruction, op } from '../isa/index.js';

/**
 * In words: the data starts on a line of the scalar cache, and at least one line on. So the distance is never a number
 * that an assembler would make an inline constant.
 */
const line = 16;

/** Ends the list, and fills in each distance. Returns the words that follow the code. */
export function placeConstantData(list: Instruction[], data: readonly number[]): number[] {
  list.push(new Instruction(op.s_code_end));
  const offsets = instructionOffsets(list);
  const end = offsets[list.length];
  const start = line * (Math.ceil(end / line) + 1);
  list.forEach(({ op: opcode, dst }, index) => {
    if (opcode !== op.s_getpc_b64) return;
    let addition = index + 1;
    while (list[addition].op !== op.s_add_u32 || list[addition].src0 !== dst) addition++;
    list[addition].literal = 4 * (start - offsets[index + 1]);
  });
  return new Array<number>(start - end).fill(0).concat(data);
}

const wordsPerLine = 8;

export function printConstantData(words: readonly number[]): string {
  let text = '';
  for (let at = 0; at < words.length; at += wordsPerLine) {
    const items = words.slice(at, at + wordsPerLine).map((word) => `0x${word.toString(16)}`);
    text += `  .long ${items.join(', ')}\n`;
  }
  return text;
}
