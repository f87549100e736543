/** Joins scheduled blocks: branches and their delay slots, the uniform stream's rewinding, and the end of the thread. */
import type { Uniform } from './abi.js';
import { nop, type Instruction } from './isa/encoding.js';
import { addOps, conditions, delaySlots, fileMux, fileSize, instructionBytes } from './isa/tables.js';
import { readPorts, signals, writePorts } from './isa/tables.js';
import type { Program } from './operation.js';
import type { Issued } from './schedule/bundle.js';
import type { Occupancy } from './schedule/registers.js';

export interface Assembled {
  readonly instructions: readonly Instruction[];
  readonly uniforms: readonly Uniform[];
  /** By the instruction's index. One that has no entry changes nothing. */
  readonly live: ReadonlyMap<number, Occupancy>;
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
  const instructions: Instruction[] = [];
  const uniforms: Uniform[] = [];
  const live = new Map<number, Occupancy>();
  const emit = ({ instruction, uniform, live: after }: Issued) => {
    if (after) live.set(instructions.length, after);
    instructions.push(instruction);
    if (uniform) uniforms.push(uniform);
  };
  const starts: number[] = [];
  const ending = new Map(loops.map((loop) => [loop.last, loop]));
  let wordsAtLastBranch: number | undefined;

  blocks.forEach((block, index) => {
    starts.push(instructions.length);
    if (index > 0 && block.some(({ uniform }) => uniform)) seekUniforms(uniforms.length + 1).forEach(emit);
    const loop = ending.get(index);
    if (!loop) {
      block.forEach(emit);
      return;
    }
    const flagsSet = 1 + block.findLastIndex(({ instruction }) => instruction.setFlags);
    const branchAt = Math.max(flagsSet, block.length - delaySlots);
    block.slice(0, branchAt).forEach(emit);
    instructions.push(branchIfAny(loop.repeatIf, starts[loop.first] - instructions.length));
    for (let slot = 0; slot < delaySlots; slot++) emit(block.at(branchAt + slot) ?? idle);
    wordsAtLastBranch = uniforms.length;
  });
  // A loop that repeats finds the address just past its own words, even if no later block has any.
  if (wordsAtLastBranch === uniforms.length) uniforms.push(streamAddress);

  endThread(instructions, isFragment);
  return { instructions, uniforms, live };
}

function branchIfAny(condition: number, distance: number): Instruction {
  const flag = (condition - conditions.zs) >> 1;
  const immediate = (distance - 1 - delaySlots) * instructionBytes;
  const branchCondition = 4 * flag + 2 + (condition & 1);
  return { ...nop, signal: signals.branch, branchCondition, relative: 1, readA: 0, immediate };
}

/**
 * The signal rides on a fragment shader's write of its colour, unless that breaks a rule of the last three
 * instructions. It cannot ride on the write of depth, which comes first and so waits for the scoreboard.
 */
function endThread(instructions: Instruction[], isFragment: boolean): void {
  const last = instructions[instructions.length - 1];
  const forbiddenReads = [14, readPorts.unif.address, readPorts.vary.address];
  const canCarry =
    [last.addWrite, last.mulWrite].includes(writePorts.tlb_color.address) &&
    last.signal === signals.none &&
    Math.min(last.addWrite, last.mulWrite) >= fileSize &&
    !forbiddenReads.some((address) => address === last.readA || address === last.readB);
  if (canCarry) instructions.pop();
  const unlock = isFragment ? { ...nop, signal: signals.sbdone } : nop;
  instructions.push({ ...(canCarry ? last : nop), signal: signals.thrend }, nop, unlock);
}
