import { Cfg, Effect, MachineFunction, type MachineBlock } from '@tepui/gpu-isa-backend/machine';
import type { Uniform } from '../abi.js';
import type { WritePort } from '../isa/tables.js';
import { instrOf, operation, type Instr, type Operation, type Source } from '../operation.js';

/** Until scheduling chooses among the files and the accumulators, all values are of one kind. */
const anyRegister = { name: 'v', first: 0, count: 68, reserved: [], cfg: Cfg.logical, maxAlignment: 1, slack: 0 };

/** The flags, or a lookup under way, as a value that takes no register. Dead-code removal follows it. */
export type Token = number;

/** A condition on the flags. */
export interface Predicate {
  readonly condition: number;
  readonly flags: Token;
}

export class Emitter {
  readonly fn = new MachineFunction<Operation>([anyRegister], operation('nop', []));
  block = this.fn.addBlock();
  private readonly uniforms = new Map<string, Uniform>();

  startBlock(): MachineBlock<Operation> {
    const next = this.fn.addBlock();
    this.block.linkTo(next, Cfg.logical);
    return (this.block = next);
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
    const instr = instrOf(data);
    if (after !== undefined) instr.uses.push(after);
    this.block.instrs.push(instr);
    return instr;
  }

  compute(opcode: Operation['opcode'], sources: Source[], rest?: Partial<Operation>, after?: Token): number {
    const result = this.fn.newValue(0);
    this.emit(operation(opcode, sources, { ...rest, result }), after);
    return result;
  }

  /** An operation that matters only if its token is used. */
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
