/** The memory accesses that `lower-shared-reference` and `lower-ubo-reference` make. */
import { intrinsics, type Value } from '@tepui/nir';
import type { Intrinsic } from '../ir/index.js';
import { atomicOperation, atomicSources } from './builtins/atomics.js';
import type { FunctionContext } from './context.js';
import { evaluateOne } from './expressions.js';
import { noValue, numeric, type Columns } from './values.js';

export function evaluateIntrinsic(cx: FunctionContext, node: Intrinsic): Columns {
  const { b } = cx;
  const { operation, block, access, align } = node;
  const operands = node.operands.map((operand) => evaluateOne(cx, operand));
  const buffer: Value[] = [];
  if (block) {
    let deref = b.derefVar(cx.variable(block));
    while (deref.data.type.kind === 'array') deref = b.derefArray(deref, operands.splice(0, 1)[0]);
    buffer.push(deref);
  }
  if (operation === 'buffer-size') return [b.intrinsic(intrinsics.get_ssbo_size, buffer, { access })];

  const [offset, ...data] = operands;
  if (operation === 'store') {
    b.intrinsic(block ? intrinsics.store_ssbo : intrinsics.store_shared, [...data, ...buffer, offset], {
      access,
      align,
    });
    return noValue;
  }
  const type = numeric(node.type);
  if (operation === 'load') {
    const op = !block
      ? intrinsics.load_shared
      : block.storage === 'buffer'
        ? intrinsics.load_ssbo
        : intrinsics.load_ubo;
    return [b.intrinsic(op, [...buffer, offset], { access, align }, type.rows, type.bitSize)];
  }
  const atomic = atomicOperation(operation, type.class);
  const sources = [...buffer, offset, ...atomicSources(data)];
  const op = block ? intrinsics.ssbo_atomic : intrinsics.shared_atomic;
  return [b.intrinsic(op, sources, block ? { atomic, access } : { atomic }, 1, type.bitSize)];
}
