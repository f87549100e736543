/** A `send`, taken apart for the shared function that it goes to. */
import { IllegalCode, type Instruction } from '../isa/instruction.js';
import { descriptorField, type DescriptorField, type SimdMode } from '../isa/messages.js';
import { enabledChannels, type Channels } from './state.js';

export class Message {
  /** Indices of words in the registers: the header, what follows it, and the response. */
  readonly header: number;
  readonly body: number;
  readonly response: number;
  /** In registers. */
  readonly bodyLength: number;
  readonly enabled: Channels;

  constructor(readonly instr: Instruction) {
    this.header = instr.sources[0].at / 4;
    this.body = this.header + 8 * this.field('header');
    this.response = instr.destination.at / 4;
    this.bodyLength = this.field('length') - this.field('header');
    this.enabled = enabledChannels(instr);
  }

  field(name: DescriptorField): number {
    return descriptorField(this.instr.sources[1].at, name);
  }

  require(isSo: boolean, rule: string): void {
    if (!isSo) throw new IllegalCode(rule);
  }

  /** The lengths must be those of so many operands and results. */
  requireShape(mode: SimdMode, operands: number, results: number): void {
    const registers = (count: number) => (mode === '4x2' ? Math.ceil(count / 4) : (count * mode) / 8);
    this.require(this.instr.size === (mode === 16 ? 16 : 8), 'the message is for another number of channels');
    this.require(this.bodyLength === registers(operands), 'the message has the wrong length');
    this.require(this.field('responseLength') === registers(results), 'the response has the wrong length');
  }
}

/** For a mode: how many invocations it has, and how far apart their words, and those of one's operands, are. */
export function spacing(mode: SimdMode): { count: number; step: number; wordOf: (operand: number) => number } {
  if (mode === '4x2') return { count: 2, step: 4, wordOf: (operand) => 8 * (operand >> 2) + (operand & 3) };
  return { count: mode, step: 1, wordOf: (operand) => operand * mode };
}
