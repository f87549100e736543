/** Messages to the data cache: buffers, shared memory, atomics and scratch. Outside a buffer, reads give zero. */
import { IllegalCode } from '../isa/instruction.js';
import { atomics, PortMessage, scratchSurface, untypedModes } from '../isa/messages.js';
import { nameOf } from '../isa/opcodes.js';
import { spacing, type Message } from './message.js';
import type { Step, ThreadState } from './state.js';

const atomicMeanings: Record<keyof typeof atomics, (old: number, a: number, b: number) => number> = {
  iand: (old, a) => old & a,
  ior: (old, a) => old | a,
  ixor: (old, a) => old ^ a,
  xchg: (_, a) => a,
  iadd: (old, a) => old + a,
  imax: (old, a) => Math.max(old, a),
  imin: (old, a) => Math.min(old, a),
  umax: (old, a) => Math.max(old >>> 0, a >>> 0),
  umin: (old, a) => Math.min(old >>> 0, a >>> 0),
  cmpxchg: (old, expected, a) => (old === expected ? a : old),
};

function untyped(message: Message, isWrite: boolean): Step {
  const mode = untypedModes.at(message.field('untypedMode'));
  if (!mode || (isWrite && mode === '4x2')) throw new IllegalCode('Ivy Bridge has no such untyped message');
  const components = [0, 1, 2, 3].filter((c) => ((message.field('skippedChannels') >> c) & 1) === 0);
  message.requireShape(mode, isWrite ? 1 + components.length : 1, isWrite ? 0 : components.length);
  const { count, step, wordOf } = spacing(mode);
  const surface = message.field('surface');
  return (thread) => {
    const { words } = thread;
    const [memory, channels] = [thread.host.buffer(surface), message.enabled(thread)];
    for (let c = 0; c < count * step; c += step) {
      if (((channels >> c) & 1) === 0) continue;
      const address = words[message.body + c] >>> 2;
      for (let i = 0; i < components.length; i++) {
        const at = address + components[i];
        if (isWrite) memory[at] = words[message.body + wordOf(i + 1) + c];
        else words[message.response + wordOf(i) + c] = at < memory.length ? memory[at] : 0;
      }
    }
  };
}

function atomic(message: Message): Step {
  const name = nameOf(atomics, message.field('atomic'));
  if (!name) throw new IllegalCode(`the atomic operation ${message.field('atomic')} is not modelled`);
  const [size, returns] = [message.field('atomicSimd8') ? 8 : 16, message.field('atomicReturns')] as const;
  message.requireShape(size, name === 'cmpxchg' ? 3 : 2, returns);
  const surface = message.field('surface');
  return (thread) => {
    const { words } = thread;
    const [memory, channels] = [thread.host.buffer(surface), message.enabled(thread)];
    for (let c = 0, at = message.body; c < size; c++, at++) {
      if (((channels >> c) & 1) === 0) continue;
      const address = words[at] >>> 2;
      const old = address < memory.length ? memory[address] : 0;
      memory[address] = atomicMeanings[name](old, words[at + size], words[at + 2 * size]);
      if (returns) words[message.response + c] = old;
    }
  };
}

/** The header must pass on the thread's own scratch pointer, which is in g0.5. */
function scratchOf(message: Message, { words, scratch }: ThreadState, lastWord: number): Int32Array {
  message.require(words[message.header + 5] === words[5], 'the header does not point to scratch memory');
  message.require(lastWord >>> 0 < scratch.length, "the access is outside the thread's scratch memory");
  return scratch;
}

/** A word of scratch memory for each channel, at an index of its own. */
function scattered(message: Message, isWrite: boolean): Step {
  const size = message.field('scatteredSize') === 3 ? 16 : 8;
  message.require(
    message.field('surface') === scratchSurface && message.field('header') === 1,
    'it is modelled only for scratch',
  );
  message.requireShape(size, isWrite ? 2 : 1, isWrite ? 0 : 1);
  return (thread) => {
    const { words } = thread;
    const channels = message.enabled(thread);
    for (let c = 0; c < size; c++) {
      if (((channels >> c) & 1) === 0) continue;
      const index = words[message.header + 2] + words[message.body + c];
      if (isWrite) scratchOf(message, thread, index)[index] = words[message.body + size + c];
      else words[message.response + c] = scratchOf(message, thread, index)[index];
    }
  };
}

/** Whole registers of scratch memory. A read writes every channel, whether it is running or not. */
function scratchBlock(message: Message): Step {
  const [isWrite, first] = [message.field('scratchWrite'), 8 * message.field('scratchOffset')];
  const size = message.field('scratchSize') === 1 ? 16 : 8;
  message.require(message.field('header') === 1, 'the message needs a header');
  message.require(!isWrite || message.field('scratchByChannel') === 1, 'writes are modelled only by channel');
  message.requireShape(size, isWrite, 1 - isWrite);
  return (thread) => {
    const { words } = thread;
    const [scratch, channels] = [scratchOf(message, thread, first + size - 1), message.enabled(thread)];
    for (let c = 0; c < size; c++) {
      if (!isWrite) words[message.response + c] = scratch[first + c];
      else if ((channels >> c) & 1) scratch[first + c] = words[message.body + c];
    }
  };
}

const steps: Record<number, ((message: Message) => Step) | undefined> = {
  [PortMessage.untypedRead]: (message) => untyped(message, false),
  [PortMessage.untypedWrite]: (message) => untyped(message, true),
  [PortMessage.untypedAtomic]: atomic,
  [PortMessage.scatteredRead]: (message) => scattered(message, false),
  [PortMessage.scatteredWrite]: (message) => scattered(message, true),
  // Memory is always coherent here.
  [PortMessage.fence]: () => () => undefined,
};

export function dataPortStep(message: Message): Step {
  const make = message.field('scratch') ? scratchBlock : steps[message.field('portMessage')];
  if (!make) throw new IllegalCode(`the data port's message ${message.field('portMessage')} is not modelled`);
  return make(message);
}
