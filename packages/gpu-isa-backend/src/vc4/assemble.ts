/**
 * Joins scheduled blocks: branches and thread switches with their delay slots, the uniform stream's rewinding, and the
 * end of the thread.
 */
import type { Uniform } from './abi.js';
import { nop } from './isa/encoding.js';
import { addOps, conditions, delaySlots, fileMux, fileSize, instructionBytes } from './isa/tables.js';
import { readPorts, signals, switchDelaySlots, writePorts } from './isa/tables.js';
import { branchesOf, landingsOf, type Branch, type Program } from './operation.js';
import type { Issued } from './schedule/bundle.js';

export interface Assembled {
  readonly code: readonly Issued[];
  readonly uniforms: readonly Uniform[];
}

/** Linux refuses a branch before this instruction, as though another stood just before the program. */
const firstBranch = 2;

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

type Blocks = readonly (readonly Issued[])[];

/** The blocks that must set the stream's address: a landing, if a uniform is read before the next one. */
function seekingBlocks(blocks: Blocks, program: Program): Set<number> {
  const landings = landingsOf(program);
  const seeking = new Set<number>();
  let landing: number | undefined;
  blocks.forEach((block, index) => {
    if (landings.has(index)) landing = index;
    if (landing !== undefined && block.some(({ uniform }) => uniform)) seeking.add(landing);
  });
  return seeking;
}

export function assemble(blocks: Blocks, program: Program, isFragment: boolean): Assembled {
  const code: Issued[] = [];
  const uniforms: Uniform[] = [];
  const emit = (issued: Issued) => {
    code.push(issued);
    if (issued.uniform) uniforms.push(issued.uniform);
  };
  const starts: number[] = [];
  const jumps: { readonly at: number; readonly to: number; readonly branchCondition: number }[] = [];
  const branches = branchesOf(program);
  const seeking = seekingBlocks(blocks, program);
  const switches = new Set(program.switches);
  let wordsAtLastRepeat: number | undefined;

  blocks.forEach((block, index) => {
    starts.push(code.length);
    if (seeking.has(index)) seekUniforms(uniforms.length + 1).forEach(emit);
    const branch = branches.get(index);
    if (!branch) {
      const signal = index === program.switches.at(-1) ? signals.lthrsw : signals.thrsw;
      (switches.has(index) ? endInSwitch(block, signal) : block).forEach(emit);
      return;
    }
    // The block's last instructions fill the branch's delay slots, as far as they come after the flags that it tests.
    const flagsSet = 1 + block.findLastIndex(({ instruction }) => instruction.setFlags);
    const branchAt = Math.max(flagsSet, block.length - delaySlots, firstBranch - code.length);
    for (let at = 0; at < branchAt; at++) emit(block.at(at) ?? idle);
    jumps.push({ at: code.length, to: branch.to, branchCondition: branchConditionOf(branch) });
    emit(idle);
    for (let slot = 0; slot < delaySlots; slot++) emit(block.at(branchAt + slot) ?? idle);
    if (branch.to <= index) wordsAtLastRepeat = uniforms.length;
  });
  for (const { at, to, branchCondition } of jumps) {
    const immediate = (starts[to] - at - 1 - delaySlots) * instructionBytes;
    code[at] = { instruction: { ...nop, signal: signals.branch, branchCondition, relative: 1, readA: 0, immediate } };
  }
  // When the last loop repeats, its first block takes the stream's address from the word after the loop's own. So that
  // word must be there, even if no later block reads a uniform.
  if (wordsAtLastRepeat === uniforms.length) uniforms.push(streamAddress);

  endThread(code, isFragment);
  return { code, uniforms };
}

/** For each flag, `branchConditions` has four in a row: all lanes set, all clear, any set, and any clear. */
function branchConditionOf({ condition, lanes }: Branch): number {
  return 4 * ((condition - conditions.zs) >> 1) + (lanes === 'any' ? 2 : 0) + (condition & 1);
}

/**
 * A thread switches two instructions after the signal. That goes on the earliest of the block's last three that has no
 * signal of its own, and that no load from a TMU follows.
 */
function endInSwitch(block: readonly Issued[], signal: number): Issued[] {
  const loads: readonly number[] = [signals.ldtmu0, signals.ldtmu1];
  const lastLoad = block.findLastIndex(({ instruction }) => loads.includes(instruction.signal));
  let at = Math.max(lastLoad + 1, block.length - 1 - switchDelaySlots);
  while (at < block.length && block[at].instruction.signal !== signals.none) at++;
  const padded = Array.from({ length: at + 1 + switchDelaySlots }, (_, index) => block.at(index) ?? idle);
  return padded.with(at, { ...padded[at], instruction: { ...padded[at].instruction, signal } });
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
