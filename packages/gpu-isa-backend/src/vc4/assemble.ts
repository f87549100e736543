/** Joins scheduled blocks: branches and their delay slots, the uniform stream's rewinding, and the end of the thread. */
import type { Uniform } from './abi.js';
import { nop, type Instruction } from './isa/encoding.js';
import { addOps, conditions, delaySlots, fileMux, fileSize, instructionBytes } from './isa/tables.js';
import { readPorts, signals, writePorts } from './isa/tables.js';
import type { Program } from './operation.js';
import type { Issued } from './schedule/bundle.js';

export interface Assembled {
  readonly code: readonly Issued[];
  readonly uniforms: readonly Uniform[];
}

const idle: Issued = { instruction: nop };
const streamAddress: Uniform = { kind: 'stream-address', word: 0 };

/**
 * A branch leaves the uniform stream at a word that depends on the path, so each later block that reads uniforms first
 * sets the stream's address. Linux accepts just this form: the offset of the block's own words, as an immediate, plus
 * the next uniform. That works from any predecessor, because the words of every such block start with the stream's
 * address. No accumulator is live between blocks, so r0 is free.
 */
function seekUniforms(word: number): Issued[] {
  const always = { ...nop, addCondition: conditions.always };
  const load = { ...always, signal: signals.loadImmediate, addWrite: writePorts.r0.address, immediate: 4 * word };
  const operands = { addA: 0, addB: fileMux.a, readA: readPorts.unif.address };
  const add = { ...always, ...operands, addOp: addOps.add, addWrite: writePorts.unif_addr.address };
  return [{ instruction: load }, { instruction: add, uniform: streamAddress }];
}

export function assemble(blocks: readonly (readonly Issued[])[], { loops }: Program, isFragment: boolean): Assembled {
  const code: Issued[] = [];
  const uniforms: Uniform[] = [];
  const emit = (issued: Issued) => {
    code.push(issued);
    if (issued.uniform) uniforms.push(issued.uniform);
  };
  const starts: number[] = [];
  const ending = new Map(loops.map((loop) => [loop.last, loop]));
  let wordsAtLastBranch: number | undefined;

  blocks.forEach((block, index) => {
    starts.push(code.length);
    if (index > 0 && block.some(({ uniform }) => uniform)) seekUniforms(uniforms.length + 1).forEach(emit);
    const loop = ending.get(index);
    if (!loop) {
      block.forEach(emit);
      return;
    }
    // The block's last instructions fill the branch's delay slots, as far as they come after the flags that it tests.
    const flagsSet = 1 + block.findLastIndex(({ instruction }) => instruction.setFlags);
    const branchAt = Math.max(flagsSet, block.length - delaySlots);
    block.slice(0, branchAt).forEach(emit);
    emit({ instruction: branchIfAny(loop.repeatIf, starts[loop.first] - code.length) });
    for (let slot = 0; slot < delaySlots; slot++) emit(block.at(branchAt + slot) ?? idle);
    wordsAtLastBranch = uniforms.length;
  });
  // When the last loop repeats, its first block takes the stream's address from the word after the loop's own. So that
  // word must be there, even if no later block reads a uniform.
  if (wordsAtLastBranch === uniforms.length) uniforms.push(streamAddress);

  endThread(code, isFragment);
  return { code, uniforms };
}

/** For each flag, `branchConditions` has four in a row: all lanes set, all clear, any set, and any clear. */
function branchIfAny(condition: number, distance: number): Instruction {
  const flag = (condition - conditions.zs) >> 1;
  const immediate = (distance - 1 - delaySlots) * instructionBytes;
  const branchCondition = 4 * flag + 2 + (condition & 1);
  return { ...nop, signal: signals.branch, branchCondition, relative: 1, readA: 0, immediate };
}

/**
 * A thread ends two instructions after the signal `thrend`. A fragment shader's write of its colour carries that signal
 * itself, unless it does what the last three instructions may not: write to a file, or read a uniform, a varying or
 * register 14. The write of depth never does, since as the first access to the tile buffer it waits for the scoreboard.
 */
function endThread(code: Issued[], isFragment: boolean): void {
  const last = code[code.length - 1].instruction;
  const forbiddenReads = [14, readPorts.unif.address, readPorts.vary.address];
  const canCarry =
    [last.addWrite, last.mulWrite].includes(writePorts.tlb_color.address) &&
    last.signal === signals.none &&
    Math.min(last.addWrite, last.mulWrite) >= fileSize &&
    !forbiddenReads.some((address) => address === last.readA || address === last.readB);
  const carrier = (canCarry ? code.pop() : undefined) ?? idle;
  const unlock = isFragment ? { ...nop, signal: signals.sbdone } : nop;
  code.push({ ...carrier, instruction: { ...carrier.instruction, signal: signals.thrend } }, idle, {
    instruction: unlock,
  });
}
