/**
 * Structured control flow. A channel that branches stops, and waits for the thread to reach the place where it goes on.
 * The thread itself jumps only when no channel is left to run, or to repeat a loop.
 */
import { IllegalCode, jumpsOf, type Instruction } from '../isa/instruction.js';
import { predicateOf, type Step, type ThreadState } from './state.js';

/** @param indexAt The index of the instruction at a distance from this one, whose own is `index`. */
export function branchStep(instr: Instruction, index: number, indexAt: (distance: number) => number): Step {
  const { opcode } = instr;
  const [jip, uip] = jumpsOf(instr);
  const target = indexAt(jip);
  const passes = predicateOf(instr);
  const wait = (thread: ThreadState, channels: number, place: number): void => {
    thread.waiting[place] |= channels;
    thread.active &= ~channels;
  };
  if ((opcode === 'while') !== target <= index) throw new IllegalCode('the branch goes the wrong way');
  if (opcode === 'while') {
    let trips = 0;
    return (thread) => {
      wait(thread, thread.active & ~passes(thread), index + 1);
      if (thread.active === 0) return;
      thread.next = target;
      if (++trips % 1024 === 0) thread.stop = 'turn';
    };
  }
  // The UIP of a `break` is the loop's `while`, and its channels go on after that.
  const resume = ['break', 'cont', 'halt'].includes(opcode) ? indexAt(uip) + Number(opcode === 'break') : target;
  const flip = opcode === 'if' ? 0xffff : 0;
  return (thread) => {
    if (opcode !== 'endif') wait(thread, thread.active & (passes(thread) ^ flip), resume);
    if (thread.active !== 0 || thread.waiting[index + 1] !== 0) return;
    for (let skipped = index + 1; skipped < target; skipped++)
      if (thread.waiting[skipped]) throw new IllegalCode('the jump passes channels that are waiting');
    thread.next = target;
  };
}
