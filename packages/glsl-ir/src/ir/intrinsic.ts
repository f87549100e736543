import type { Expression, ExpressionNode } from './expression.js';
import type { Variable } from './variable.js';

/**
 * A memory access at a byte offset, which only lowering passes make. It moves a scalar or a vector that is not boolean.
 *
 * Its operands are a `uint` index for each array dimension of `block`; then, but for `buffer-size`, the `uint` offset;
 * then the value of a store, or the arguments of an atomic function that follow its first.
 */
export interface Intrinsic extends ExpressionNode<'intrinsic'> {
  /** An atomic operation is named as its built-in function is. */
  readonly operation: 'load' | 'store' | 'buffer-size' | `atomic${string}`;
  /** A uniform or buffer block. Without one, the access is to shared memory. */
  readonly block: Variable | undefined;
  /** A set of `Access` bits. */
  readonly access: number;
  /** A power of two that divides the offset. */
  readonly align: number;
  readonly operands: Expression[];
}
