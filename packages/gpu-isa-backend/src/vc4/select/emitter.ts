import type { SourceLocation } from '@tepui/core';
import { Cfg, Effect, MachineFunction, type MachineBlock } from '@tepui/gpu-isa-backend/machine';
import type { Uniform } from '../abi.js';
import type { WritePort } from '../isa/tables.js';
import {
  instrOf,
  operation,
  type Instr,
  type Opcode,
  type Operation,
  type Program,
  type Source,
} from '../operation.js';

/** Until scheduling chooses among the files and the accumulators, all values are of one kind. */
const anyRegister = { name: 'v', first: 0, count: 68, reserved: [], cfg: Cfg.logical, maxAlignment: 1, slack: 0 };

/**
 * Stands for an effect that later operations rely on, such as setting the flags or asking a TMU. It is a value that
 * takes no register: the operation with the effect defines it and the others use it, so dead-code removal keeps the
 * first exactly as long as one of the others stays.
 */
export type Token = number;

/** A condition on the flags. */
export interface Predicate {
  readonly condition: number;
  readonly flags: Token;
}

export class Emitter {
  readonly fn = new MachineFunction<Operation>([anyRegister], operation('nop', []));
  block = this.fn.addBlock();
  readonly loops: Program['loops'][number][] = [];
  readonly skips: Program['skips'][number][] = [];
  readonly switches: number[] = [];
  /** How many loops and skips the block is in. */
  depth = 0;
  /** Given to each new operation. */
  location: SourceLocation | undefined;
  private readonly uniforms = new Map<string, Uniform>();

  startBlock(): MachineBlock<Operation> {
    const next = this.fn.addBlock();
    this.block.linkTo(next, Cfg.logical);
    return (this.block = next);
  }

  switchThreads(): void {
    this.switches.push(this.block.index);
    this.startBlock();
  }

  uniform(entry: Uniform): Uniform {
    const key = Object.values(entry).join();
    if (!this.uniforms.has(key)) this.uniforms.set(key, entry);
    return this.uniforms.get(key) ?? entry;
  }

  constant(bits: number): Uniform {
    return this.uniform({ kind: 'constant', bits: bits | 0 });
  }

  emit(data: Operation, after?: Token): Instr {
    if (this.location) data.location = this.location;
    const instr = instrOf(data);
    if (after !== undefined) instr.uses.push(after);
    this.block.instrs.push(instr);
    return instr;
  }

  compute(opcode: Opcode, sources: Source[], rest?: Partial<Operation>, after?: Token): number {
    const result = this.fn.newValue(0);
    this.emit(operation(opcode, sources, { ...rest, result }), after);
    return result;
  }

  /** An operation with an effect, which is removed unless another names the returned token as its `after`. */
  start(data: Operation, after?: Token): Token {
    const token = this.fn.newValue(0);
    this.emit(data, after).defs.push(token);
    return token;
  }

  /** An operation that is never removed. */
  effect(data: Operation, after?: Token): void {
    this.emit(data, after).effects = Effect.writes;
  }

  write(port: WritePort, source: Source, predicate?: Predicate): void {
    const data = operation('mov', [source], { port });
    if (predicate) data.condition = predicate.condition;
    this.effect(data, predicate?.flags);
  }
}
