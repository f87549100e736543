import type { Bits, NumericType, SourceLocation } from '@tepui/core';
import type { Op } from '@tepui/spirv';

export type Operand = Node | number;

/** An instruction that refers to others directly. It gets an id, and is written, only if something needs it. */
export class Node {
  /** Set on a scalar, vector or matrix type. */
  numeric: NumericType | undefined = undefined;
  /** Set on a scalar or vector constant. */
  bits: readonly Bits[] | undefined = undefined;
  /** Set on an instruction of the function. */
  location: SourceLocation | undefined = undefined;
  id = 0;
  needed = false;
  /** On a type: the pointer to it that was last asked for. */
  pointer: Node | undefined = undefined;
  /** These three belong to the `NodeTable` that holds the node. */
  variant = '';
  hash = 0;
  sameBucket: Node | undefined = undefined;

  constructor(
    /** Unique in the module. */
    readonly serial: number,
    readonly op: Op,
    readonly type: Node | undefined,
    readonly operands: Operand[],
  ) {}

  /** The type of a value that is a scalar, a vector or a matrix. */
  get shape(): NumericType {
    const shape = this.type?.numeric;
    if (!shape) throw new TypeError(`the result of Op${this.op} is not numeric`);
    return shape;
  }

  /** Operand `index`, which must be no literal. */
  input(index: number): Node {
    const operand = this.operands[index];
    if (typeof operand === 'number') throw new TypeError(`operand ${index} of Op${this.op} is a literal`);
    return operand;
  }
}
