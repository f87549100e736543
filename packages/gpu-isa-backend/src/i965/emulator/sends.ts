/** `send`, and the messages by which a thread hands on its results, meets its workgroup, and ends. */
import { IllegalCode, type Instruction } from '../isa/instruction.js';
import {
  barrierIdMask,
  barrierMessage,
  pixelMaskByte,
  PortMessage,
  TargetMode,
  Unit,
  urbChannelEnables,
} from '../isa/messages.js';
import { dataPortStep } from './data-port.js';
import { Message } from './message.js';
import { samplerStep } from './sampler.js';
import type { Step } from './state.js';

function urbWrite(message: Message): Step {
  const { header, body, bodyLength } = message;
  const isUsual = message.field('urbMessage') === 0 && message.field('interleave') === 1 && body > header;
  message.require(isUsual, 'only interleaved writes to the URB are modelled');
  message.require(bodyLength % 2 === 0, 'a write to the URB must have whole pairs of slots');
  message.require(message.field('complete') === message.field('end'), 'the last write must complete the entry');
  const first = 2 * message.field('urbOffset');
  return ({ words, active, host }) => {
    if (!host.writeUrb) throw new IllegalCode('this stage has no URB entry');
    message.require(words[header] === words[0] && words[header + 1] === words[1], 'the header lacks the handles');
    message.require((words[header + 5] & urbChannelEnables) === urbChannelEnables, 'the header disables channels');
    for (let vertex = 0; vertex < 2; vertex++) {
      for (let slot = 0, at = body + 4 * vertex; (active >> (4 * vertex)) & 1 && slot < bodyLength; slot++, at += 8)
        host.writeUrb(vertex, first + slot, words.subarray(at, at + 4));
    }
  };
}

function targetWrite(message: Message): Step {
  const [mode, hasHeader] = [message.field('targetMode'), message.field('header')];
  const isKnown = mode === TargetMode.simd8 || mode === TargetMode.simd16 || mode === TargetMode.dualSource;
  message.require(isKnown && message.field('portMessage') === PortMessage.targetWrite, 'the message is not modelled');
  const [stride, colors] = [mode === TargetMode.simd16 ? 16 : 8, mode === TargetMode.dualSource ? 2 : 1];
  // This header has two registers.
  const operands = (8 * (message.bodyLength - hasHeader)) / stride;
  message.require(message.instr.size === stride, 'the message is for another number of channels');
  message.require(operands === 4 * colors || operands === 4 * colors + 1, 'the message has the wrong length');
  message.require(!message.field('end') || message.field('lastTarget') === 1, 'the last write must say that it is');
  const [surface, first, hasDepth] = [message.field('surface'), message.body + 8 * hasHeader, operands > 4 * colors];
  return (thread) => {
    const { words, halves, host } = thread;
    if (!host.writeTarget) throw new IllegalCode('this stage has no render target');
    // Without a header the execution mask counts for nothing: every pixel that was dispatched is written.
    const mask = halves[(hasHeader ? 2 * message.header : 0) + pixelMaskByte / 2];
    if (hasHeader) message.require(words[message.header + 10] === words[10], "the header lacks the pixels' places");
    host.writeTarget({ surface, mask, words, first, stride, colors, hasDepth });
  };
}

function barrier(message: Message): Step {
  message.require(message.field('gatewayMessage') === barrierMessage, "the gateway's message is not modelled");
  return (thread) => {
    message.require(thread.words[message.header + 2] === (thread.words[2] & barrierIdMask), 'it names another barrier');
    thread.hasSignalledBarrier = true;
  };
}

function endOfThread(message: Message): Step {
  message.require(message.field('end') === 1, 'spawning a thread is not modelled');
  return ({ words }) =>
    message.require(words[message.header + 5] === words[5], 'the message does not name this thread');
}

const units: Record<number, ((message: Message) => Step) | undefined> = {
  [Unit.sampler]: samplerStep,
  [Unit.data]: dataPortStep,
  [Unit.urb]: urbWrite,
  [Unit.render]: targetWrite,
  [Unit.gateway]: barrier,
  [Unit.thread_spawner]: endOfThread,
};

export function sendStep(instr: Instruction): Step {
  const message = new Message(instr);
  const step = units[instr.function]?.(message);
  if (!step) throw new IllegalCode(`the shared function ${instr.function} is not modelled`);
  if (!message.field('end')) return step;
  return (thread) => {
    step(thread);
    thread.stop = 'ended';
  };
}

export const waitStep: Step = (thread) => {
  if (!thread.hasSignalledBarrier) throw new IllegalCode('nothing will end the wait');
  thread.hasSignalledBarrier = false;
  thread.stop = 'barrier';
};
