/** From instructions and labels to bytes. All but branches are compacted where they can be. */
import { compact } from '../isa/compaction.js';
import { encode } from '../isa/encoding.js';
import type { Instruction } from '../isa/instruction.js';
import { Label, type Branch, type Item } from './control-flow.js';

export interface Assembled {
  readonly code: Uint8Array;
  readonly instructions: readonly Instruction[];
  /** The furthest that a branch goes, in bytes. */
  readonly longestJump: number;
}

export function assemble(items: readonly Item[]): Assembled {
  const placed: { item: Instruction | Branch; offset: number; words: Int32Array | undefined }[] = [];
  let size = 0;
  for (const item of items) {
    if (item instanceof Label) item.offset = size;
    else {
      const full = 'jip' in item ? undefined : encode(item);
      const words = full && (compact(full) ?? full);
      placed.push({ item, offset: size, words });
      size += words?.byteLength ?? 16;
    }
  }
  const code = new Int32Array(size / 4);
  let longestJump = 0;
  const distance = (from: number, label: Label | undefined): number => {
    const bytes = label ? label.offset - from : 0;
    longestJump = Math.max(longestJump, Math.abs(bytes));
    return bytes / 8;
  };
  const instructions = placed.map(({ item, offset, words }) => {
    const instr =
      'jip' in item ? withDistances(item.instr, distance(offset, item.jip), distance(offset, item.uip)) : item;
    code.set(words ?? encode(instr), offset / 4);
    return instr;
  });
  return { code: new Uint8Array(code.buffer), instructions, longestJump };
}

function withDistances(instr: Instruction, jip: number, uip: number): Instruction {
  const [first, second] = instr.sources;
  return { ...instr, sources: [first, { ...second, at: (uip << 16) | (jip & 0xffff) }] };
}
