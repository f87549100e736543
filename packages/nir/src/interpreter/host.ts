import type { IntrinsicInstr, TexInstr } from '../ir/instr.js';
import type { Column } from './column.js';
import type { Lanes } from './machine.js';

/** Runs one instruction for the active lanes. */
export type Step = (lanes: Lanes) => void;

/** A descriptor, whether the shader names it by a deref or by a `resource_index`. */
export interface Resource {
  readonly set: number;
  readonly binding: number;
  readonly index: Column;
}

/** An instruction with its operands. The columns stay the same from run to run; the arrays in them need not. */
export interface Operation {
  readonly instr: IntrinsicInstr | TexInstr;
  /** The components of a source, by the name that the opcode gives it. None if it is absent. */
  source(name: string): readonly Column[];
  resource(name: string): Resource;
  /** Ready for a step to write its active lanes, and no others. */
  readonly result: readonly Column[];
}

/** The world outside the shader. */
export interface Host {
  /** The bytes of a uniform, storage or counter buffer. Without any, loads give zero. */
  buffer?(set: number, binding: number, index: number): Uint8Array | undefined;
  pushConstants?(): Uint8Array | undefined;
  /** The bytes from a device address on. */
  memoryAt?(address: bigint): Uint8Array | undefined;
  /** Asked once for each intrinsic and texture instruction, before the interpreter tries it itself. */
  readonly implement?: (operation: Operation) => Step | undefined;
}
