/** Which scalar registers are live, for a pass that walks physical code backwards. */
import type { Arena } from '../../machine/arena.js';
import type { LaneMask } from '../chip.js';
import { EXEC, isScalarRegister, isVgpr, NULL, SCC, type Instruction } from '../isa/index.js';
import { fallsThrough, targetOf, type Code } from './code.js';
import { isPlainVector, RegisterList } from './register-list.js';

const setWords = 4;
/** SCC takes the place of the null register. */
const bitOf = (code: number): number => (code === SCC ? NULL : code);

export class LiveScalars {
  /** Sets of bits: what is live at the current place, and what is written from there to the end of its block. */
  private readonly live: Int32Array;
  private readonly written: Int32Array;
  /** For each block, what is live at its start. */
  private readonly liveIn: Int32Array;
  private readonly registers = new RegisterList();

  /** What goes round loops is found here. For the rest, the pass calls `noteStartOf` as it goes. */
  constructor(
    private readonly code: Code,
    arena: Arena,
  ) {
    this.live = arena.table(setWords);
    this.written = arena.table(setWords);
    this.liveIn = arena.table(setWords * code.length);
    let firstHeader = code.length;
    for (let index = 0; index < code.length; index++) {
      const target = targetOf(code[index]);
      if (target >= 0 && target <= index) firstHeader = Math.min(firstHeader, target);
    }
    if (firstHeader < code.length) this.followLoops(firstHeader, arena);
  }

  /** Only the first sweep looks at instructions. Later ones carry on what a block does not write. */
  private followLoops(firstHeader: number, arena: Arena): void {
    const { code, live, written, liveIn } = this;
    const writtenIn = arena.table(setWords * code.length);
    for (let index = code.length - 1; index >= firstHeader; index--) {
      this.goToEndOf(index);
      for (let i = code[index].length - 1; i >= 0; i--) this.stepBack(code[index][i]);
      this.noteStartOf(index);
      for (let i = 0; i < setWords; i++) writtenIn[setWords * index + i] = written[i];
    }
    for (let grew = true; grew;) {
      grew = false;
      for (let index = code.length - 1; index >= firstHeader; index--) {
        this.goToEndOf(index);
        for (let i = 0, at = setWords * index; i < setWords; i++, at++) {
          const added = live[i] & ~writtenIn[at] & ~liveIn[at];
          liveIn[at] |= added;
          grew ||= added !== 0;
        }
      }
    }
  }

  has(code: number): boolean {
    const bit = bitOf(code);
    return ((this.live[bit >> 5] >> bit) & 1) !== 0;
  }

  hasMask(code: number, { words }: LaneMask): boolean {
    return this.has(code) || this.has(code + words - 1);
  }

  /** Whether the instruction writes registers, and none of them is live. */
  lacksResultsOf(instruction: Instruction): boolean {
    const { codes, length } = this.registers.writtenBy(instruction);
    for (let i = 0; i < length; i++) if (this.has(codes[i])) return false;
    return length > 0;
  }

  goToEndOf(block: number): void {
    const { live, written, liveIn, code } = this;
    const next = fallsThrough(code, block) ? block + 1 : -1;
    const target = targetOf(code[block]);
    for (let i = 0; i < setWords; i++) {
      live[i] = (next < 0 ? 0 : liveIn[setWords * next + i]) | (target < 0 ? 0 : liveIn[setWords * target + i]);
      written[i] = 0;
    }
  }

  /** Says that the current place is the start of a block. */
  noteStartOf(block: number): void {
    for (let i = 0; i < setWords; i++) this.liveIn[setWords * block + i] = this.live[i];
  }

  stepBack(instruction: Instruction): void {
    if (isPlainVector(instruction) && instruction.dual === undefined) {
      const { src0, src1, src2 } = instruction;
      this.add(EXEC);
      if (isScalarRegister(src0)) this.add(src0);
      if (isScalarRegister(src1)) this.add(src1);
      if (isScalarRegister(src2)) this.add(src2);
      return;
    }
    const { registers, live, written } = this;
    const { codes } = registers;
    for (let i = registers.writtenBy(instruction).length - 1; i >= 0; i--) {
      const bit = bitOf(codes[i]);
      if (isVgpr(bit)) continue;
      live[bit >> 5] &= ~(1 << bit);
      written[bit >> 5] |= 1 << bit;
    }
    for (let i = registers.readBy(instruction).length - 1; i >= 0; i--)
      if (!isVgpr(codes[i])) this.add(bitOf(codes[i]));
  }

  private add(bit: number): void {
    this.live[bit >> 5] |= 1 << bit;
  }
}
