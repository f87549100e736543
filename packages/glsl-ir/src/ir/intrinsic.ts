import type { Expression, ExpressionNode } from './expression.js';

/** A memory access at a byte offset, which only lowering passes make. */
export interface Intrinsic extends ExpressionNode<'intrinsic'> {
  readonly operands: Expression[];
}
