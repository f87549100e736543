/** Joins scheduled blocks: branches and their delay slots, the uniform stream's rewinding, and the end of the thread. */
import type { Uniform } from './abi.js';
import { nop, type Instruction } from './isa/encoding.js';
import { addOps, conditions, delaySlots, fileMux, fileSize, instructionBytes } from './isa/tables.js';
import { readPorts, signals, writePorts, type WritePort } from './isa/tables.js';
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
/** Instructions between a write of the stream's address and the next read from it. */
const rewindLatency = 2;

function moveUniform(port: WritePort, word: number): Issued {
  const move = { addOp: addOps.or, addCondition: conditions.always, addA: fileMux.a, addB: fileMux.a };
  const instruction = { ...nop, ...move, readA: readPorts.unif.address, addWrite: writePorts[port].address };
  return { instruction, uniform: { kind: 'stream-address', word } };
}

/**
 * A loop that reads uniforms starts by setting the stream's address from the stream itself. That address stands both
 * before the loop's words and after them, where the way out of the loop skips it.
 */
export function assemble(blocks: readonly (readonly Issued[])[], { loops }: Program, isFragment: boolean): Assembled {
  const instructions: Instruction[] = [];
  const uniforms: Uniform[] = [];
  const live = new Map<number, Occupancy>();
  const emit = ({ instruction, uniform, live: after }: Issued) => {
    if (after) live.set(instructions.length, after);
    instructions.push(instruction);
    if (uniform) uniforms.push(uniform);
  };
  const open: { readonly start: number; readonly word: number | undefined }[] = [];
  const starting = new Map(loops.map((loop) => [loop.first, loop]));
  const ending = new Map(loops.map((loop) => [loop.last, loop]));

  blocks.forEach((block, index) => {
    const last = starting.get(index)?.last;
    if (last !== undefined) {
      const rewinds = blocks.slice(index, last + 1).some((body) => body.some(({ uniform }) => uniform));
      const word = rewinds ? uniforms.length + 1 : undefined;
      open.push({ start: instructions.length, word });
      if (word !== undefined) {
        emit(moveUniform('unif_addr', word));
        const firstRead = [...block, moveUniform('nop', 0)].findIndex(({ uniform }) => uniform);
        for (let i = firstRead; i < rewindLatency; i++) emit(idle);
      }
    }

    const repeatIf = ending.get(index)?.repeatIf;
    const loop = repeatIf === undefined ? undefined : open.pop();
    if (!loop || repeatIf === undefined) {
      block.forEach(emit);
      return;
    }
    const flagsSet = 1 + block.findLastIndex(({ instruction }) => instruction.setFlags);
    const branchAt = Math.max(flagsSet, block.length - delaySlots);
    block.slice(0, branchAt).forEach(emit);
    instructions.push(branchIfAny(repeatIf, loop.start - instructions.length));
    for (let slot = 0; slot < delaySlots; slot++) emit(block.at(branchAt + slot) ?? idle);
    if (loop.word !== undefined) emit(moveUniform('nop', loop.word));
  });

  endThread(instructions, isFragment);
  return { instructions, uniforms, live };
}

function branchIfAny(condition: number, distance: number): Instruction {
  const flag = (condition - conditions.zs) >> 1;
  const immediate = (distance - 1 - delaySlots) * instructionBytes;
  const branchCondition = 4 * flag + 2 + (condition & 1);
  return { ...nop, signal: signals.branch, branchCondition, relative: 1, readA: 0, immediate };
}

/** The signal rides on a fragment shader's last write, unless that breaks a rule of the last three instructions. */
function endThread(instructions: Instruction[], isFragment: boolean): void {
  const last = instructions[instructions.length - 1];
  const forbiddenReads = [14, readPorts.unif.address, readPorts.vary.address];
  const canCarry =
    isFragment &&
    last.signal === signals.none &&
    Math.min(last.addWrite, last.mulWrite) >= fileSize &&
    !forbiddenReads.some((address) => address === last.readA || address === last.readB);
  if (canCarry) instructions.pop();
  const unlock = isFragment ? { ...nop, signal: signals.sbdone } : nop;
  instructions.push({ ...(canCarry ? last : nop), signal: signals.thrend }, nop, unlock);
}
