/**
 * The intrinsics of cooperative matrices and tensor addressing. Matrices, layouts and views are named by derefs, and a
 * `destination` may also be an operand. `memory` is the array element at which a matrix starts, in a buffer or in shared
 * memory. It stays a deref when other accesses are lowered.
 */

const needs = 'cooperative matrices';

const together = { needs, convergent: true, derefs: ['memory', 'a', 'b', 'c', 'tensor', 'view'] } as const;
/** It only writes its first source. */
const writes = { ...together, memory: { space: 'deref', action: 'write' } } as const;
const acts = { ...together, effect: 'writes' } as const;

const addressed = { shapes: { stride: [1, 32], layout: [1, 32] }, indices: { access: 0 } } as const;

// prettier-ignore
export const cooperativeRows = {
  /** How many elements this invocation holds. Only the type of `source` counts. */
  cmat_length: { sources: ['source'], result: [1, 32], effect: 'pure', needs },
  cmat_fill: { sources: ['destination', 'scalar'], ...writes },
  /** Applies the ALU opcode to each element: a negation, sum, difference, product or quotient. */
  cmat_alu: { sources: ['destination', 'a', 'b?'], indices: { opcode: 'fadd' }, ...writes },
  cmat_scale: { sources: ['destination', 'a', 'scalar'], ...writes },
  /** Changes the type of the elements, the use, or both. Bit 0 of `signed` is for `a`, and bit 3 for the result. */
  cmat_convert: { sources: ['destination', 'a'], indices: { signed: 0, saturate: false }, ...writes },
  cmat_bitcast: { sources: ['destination', 'a'], ...writes },
  cmat_transpose: { sources: ['destination', 'a'], ...writes },
  /** `a` times `b`, plus `c`. The bits of `signed` say which of those, and of the result, hold signed integers. */
  cmat_mul_add: { sources: ['destination', 'a', 'b', 'c'], indices: { signed: 0, saturate: false }, ...writes },
  /** `layout` is a constant: 0 for rows and 1 for columns, which are `stride` elements of the array apart. */
  cmat_load: { sources: ['memory', 'destination', 'stride', 'layout'], ...addressed, ...acts },
  cmat_store: { sources: ['memory', 'source', 'stride', 'layout'], ...addressed, ...writes },
  /** Clipped elements stay as they are. A `callback` decodes each from the address of its block and two coordinates. */
  cmat_load_tensor: { sources: ['memory', 'destination', 'tensor', 'view?'], indices: { access: 0, callback: '' }, ...acts },
  cmat_store_tensor: { sources: ['memory', 'source', 'tensor', 'view?'], indices: { access: 0 }, ...writes },
  /** The `callback` combines the elements of each `row`, `column` or `2x2` square, or of the whole `matrix`. */
  cmat_reduce: { sources: ['destination', 'a'], indices: { across: 'row', callback: '' }, ...acts },
  /** The `callback` takes a row, a column, that element of `a`, and the `operands`. Of a matrix it takes that element. */
  cmat_per_element: { sources: ['destination', 'a', 'operands...'], indices: { callback: '' }, ...acts },
  /** A new tensor layout or view. */
  tensor_create: { sources: ['destination'], ...writes, convergent: false },
  /** A copy with other `dimensions`, `strides`, `block-sizes`, `clamp-value` or `clip`, or a `slice` of it. */
  tensor_set: { sources: ['destination', 'source', 'words...'], indices: { setting: 'dimensions' }, ...writes, convergent: false },
} as const;
