/** Building and taking apart vectors and aggregates. */
import { memberCount } from '@tepui/core';
import type { Value } from '@tepui/nir';
import { valueShape } from '@tepui/nir/unstable';
import { aggregate, type Datum } from '../function/data.js';
import type { Frame, Handlers, Typed } from '../function/frame.js';
import { compose, loadFromSnapshot, membersOf, step, store, temporary } from '../function/pointers.js';
import { mostScalarsInValue } from '../module/constants.js';
import { isSpecArray, isUncounted, memberOf, type SpirvType } from '../module/types.js';

function member(f: Frame, whole: Typed, index: number): Typed {
  const { type, datum } = whole;
  if (isUncounted(type) ? type.members.length === 0 : index >= memberCount(type.plain))
    f.source.invalid(`there is no member ${index}`);
  const part = memberOf(type, index);
  if (type.plain.kind === 'vector') return { type: part, datum: f.b.channel(f.leaf(datum, type), index) };
  if (datum.kind === 'snapshot') return { type: part, datum: loadFromSnapshot(f, step(f, datum.pointer, index)) };
  return { type: part, datum: membersOf(f, whole)[index] };
}

function insert(f: Frame, whole: Typed, path: readonly number[], part: Datum): Datum {
  if (path.length === 0) return part;
  const [index] = path;
  const old = member(f, whole, index);
  const changed = insert(f, old, path.slice(1), part);
  if (isUncounted(whole.type)) {
    const pointer = temporary(f, 'changed', whole.type);
    store(f, pointer, whole.datum);
    store(f, step(f, pointer, index), changed);
    return { kind: 'snapshot', pointer };
  }
  if (whole.type.plain.kind !== 'vector') return aggregate(membersOf(f, whole).with(index, changed));
  return f.b.vec(f.b.channels(f.leaf(whole.datum, whole.type)).with(index, f.leaf(changed, old.type)));
}

function construct(f: Frame): Datum {
  const { plain } = f.resultType;
  const { operands } = f.source;
  if (plain.kind !== 'vector') {
    if (operands.length !== memberCount(plain) && !isSpecArray(f.resultType)) f.mismatch();
    return compose(
      f,
      f.resultType,
      operands.map((id) => f.byId(id).datum),
    );
  }
  const parts = operands.map((_, i) => f.value(i));
  const count = parts.reduce((sum, part) => sum + part.components, 0);
  return count === plain.rows && parts.every(({ bitSize }) => bitSize === plain.bitSize)
    ? f.b.vec(parts)
    : f.mismatch();
}

function shuffle(f: Frame): Value {
  const { b } = f;
  const [first, second] = [f.value(0), f.value(1)];
  const indices = f.source.operands.slice(2);
  if (indices.length !== f.numericResult().rows || first.bitSize !== second.bitSize) f.mismatch();
  if (indices.every((index) => index < first.components)) return b.swizzle(first, indices);
  return b.vec(
    indices.map((index) => {
      if (index === 0xffffffff) return b.undef(1, first.bitSize);
      f.source.check(index < first.components + second.components, `there is no component ${index}`);
      return index < first.components ? b.channel(first, index) : b.channel(second, index - first.components);
    }),
  );
}

function select(f: Frame, condition: Value, type: SpirvType, x: Datum, y: Datum): Datum {
  const shape = valueShape(type.plain);
  if (condition.components !== 1 && condition.components !== shape?.components) f.mismatch();
  if (shape) return f.b.bcsel(condition, f.leaf(x, type), f.leaf(y, type));
  if (type.pointer ?? type.hasOpaque) f.source.unsupported('selecting between pointers, images or samplers');
  if (isUncounted(type)) {
    const pointer = temporary(f, 'selected', type);
    f.b.ifThen(
      condition,
      () => store(f, pointer, x),
      () => store(f, pointer, y),
    );
    return { kind: 'snapshot', pointer };
  }
  f.source.limit(type.scalars, mostScalarsInValue, 'the number of scalars in a value');
  const [xs, ys] = [x, y].map((datum) => membersOf(f, { type, datum }));
  return aggregate(xs.map((_, i) => select(f, condition, memberOf(type, i), xs[i], ys[i])));
}

/** Layout belongs to memory, and not to a value, so a logical copy changes nothing. */
const copy = (f: Frame): Datum => f.operand(0).datum;

export const composites: Handlers = {
  Undef: (f) => f.build({ type: f.resultType, value: 'undefined' }),
  CopyObject: copy,
  CopyLogical: copy,
  ExpectKHR: copy,
  AssumeTrueKHR: () => undefined,
  CompositeConstruct: construct,
  CompositeExtract: (f) =>
    f.source.operands.slice(1).reduce((whole, index) => member(f, whole, index), f.operand(0)).datum,
  CompositeInsert: (f) => insert(f, f.operand(1), f.source.operands.slice(2), f.operand(0).datum),
  VectorShuffle: shuffle,
  VectorExtractDynamic: (f) => f.b.extract(f.value(0), f.word(1)),
  VectorInsertDynamic: (f) => {
    const [vector, scalar] = [f.value(0), f.value(1, undefined, 1)];
    return vector.bitSize === scalar.bitSize ? f.b.insertAt(vector, f.word(2), scalar) : f.mismatch();
  },
  Select: (f) => select(f, f.value(0, 'bool'), f.resultType, f.operand(1).datum, f.operand(2).datum),
};
