import type { Bits, BitSize } from '@tepui/core';
import type { IntrinsicInstr, TexInstr } from '../ir/instr.js';
import type { Column } from './column.js';
import type { DebugMessage } from './debug-printf.js';
import type { Lanes } from './machine.js';
import type { Place } from './places.js';
import type { AccelerationStructure } from './ray-traversal.js';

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
  /** What a deref source refers to. @internal */
  place(name: string): Place;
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
  /** The scene of a ray query, by its descriptor or its device address. Without one, the ray meets nothing. */
  accelerationStructure?(
    at: bigint | { set: number; binding: number; index: number },
  ): AccelerationStructure | undefined;
  /** Is given what `debugPrintfEXT` prints, once for each invocation that is no helper. */
  debugPrintf?(message: DebugMessage): void;
  /**
   * Called for each access out of bounds and each read of an inactive lane. It gives what is read. `isStray` says that
   * an index left its array, so that on hardware the access could reach anything.
   * @internal
   */
  undefinedBits?(bitSize: BitSize, isStray: boolean): Bits;
  /** Asked once for each intrinsic and texture instruction, before the interpreter tries it itself. */
  readonly implement?: (operation: Operation) => Step | undefined;
}
