/** Cooperative matrices, and tensor layouts and views. Each result is a snapshot in a variable of its own. */
import {
  intrinsics,
  type DerefInstr,
  type IndexTypes,
  type IntrinsicOp,
  type TensorSetting,
  type Value,
} from '@tepui/nir';
import { callbackName, cooperative, cooperativeFault } from '@tepui/nir/unstable';
import { enumValue, type Op } from '@tepui/spirv';
import type { Datum } from '../function/data.js';
import type { Frame, Handler, Handlers } from '../function/frame.js';
import { deref, pointerOperand, store, temporary, writable } from '../function/pointers.js';
import { accessed, afterMemoryOperands } from './memory.js';
import { conversions, elementwise } from './opcodes.js';

type Indices = Partial<IndexTypes>;

/** The validator's rules tell whether the operands fit. */
function checked(f: Frame, op: IntrinsicOp, sources: Value[], indices?: Indices): Value {
  const instr = f.b.intrinsic(op, sources, indices);
  const fault = cooperativeFault(instr);
  return fault ? f.source.invalid(fault) : instr;
}

/** An operand of any type, in a variable. */
function stored(f: Frame, index: number): DerefInstr {
  const { type, datum } = f.operand(index);
  if (datum.kind === 'snapshot') return deref(f, datum.pointer);
  const pointer = temporary(f, 'operand', type);
  store(f, pointer, datum);
  return deref(f, pointer);
}

const indicesFrom = (f: Frame, first: number): number[] => [...f.source.operands.keys()].slice(first);

function result(f: Frame, build: (destination: DerefInstr) => void): Datum {
  const pointer = temporary(f, 'result', f.resultType);
  build(deref(f, pointer));
  return { kind: 'snapshot', pointer };
}

const produce = (f: Frame, op: IntrinsicOp, operands: Value[], indices?: Indices): Datum =>
  result(f, (destination) => checked(f, op, [destination, ...operands], indices));

function callback(f: Frame, index: number): string {
  const callee = f.translation.callee(f.source.word(index), f.b.fn);
  f.source.check(callee.result !== undefined, 'the function must have a result');
  return callbackName(callee.fn);
}

function length(f: Frame): Value {
  const variable = temporary(f, 'measured', f.module.type(f.source.word(0)));
  return checked(f, intrinsics.cmat_length, [deref(f, variable)]);
}

function multiplyAdd(f: Frame, op: Op): Datum {
  const operands = [0, 1, 2].map((i) => stored(f, i));
  const saturating = enumValue('CooperativeMatrixOperands', 'SaturatingAccumulationKHR');
  const mask = f.source.operands.at(3) ?? 0;
  if (mask >= saturating * 2) f.source.unsupported('this operand of a cooperative matrix');
  // NVIDIA's first version takes the signs from the types.
  const types = [...operands.map(({ data }) => data.type), f.resultType.plain];
  const own = types.reduce(
    (bits, type, i) => bits | (Number(cooperative.isMatrix(type) && type.element.class === 'int') << i),
    0,
  );
  return produce(f, intrinsics.cmat_mul_add, operands, {
    signed: op.endsWith('NV') ? own : mask & ~saturating,
    saturate: mask >= saturating,
  });
}

/** Where a matrix starts, under the memory operands at `maskIndex`. */
function memory(f: Frame, maskIndex: number): { start: DerefInstr; access: number } {
  const pointer = accessed(f, pointerOperand(f, 0), maskIndex);
  return { start: deref(f, pointer), access: pointer.access };
}

function strideAndLayout(f: Frame, op: Op, first: number): Value[] {
  if (op.endsWith('NV')) return [f.word(first), f.b.b2i32(f.value(first + 1, 'bool', 1))];
  return [f.source.operands.length > first + 1 ? f.word(first + 1) : f.b.int(0), f.word(first)];
}

function load(f: Frame, op: Op): Datum {
  const { start, access } = memory(f, 3);
  return result(f, (matrix) =>
    checked(f, intrinsics.cmat_load, [start, matrix, ...strideAndLayout(f, op, 1)], { access }),
  );
}

function storeMatrix(f: Frame, op: Op): undefined {
  const { start, access } = memory(f, 4);
  checked(f, intrinsics.cmat_store, [writable(f, start), stored(f, 1), ...strideAndLayout(f, op, 2)], { access });
}

function tensorAccess(f: Frame, op: IntrinsicOp, matrix: DerefInstr): undefined {
  const { start, access } = memory(f, 3);
  let next = afterMemoryOperands(f, 3);
  const mask = f.source.word(next++);
  const view = mask & enumValue('TensorAddressingOperands', 'TensorView') ? [stored(f, next++)] : [];
  const decodes = (mask & enumValue('TensorAddressingOperands', 'DecodeFunc')) !== 0;
  f.source.check(!decodes || op === intrinsics.cmat_load_tensor, 'only a load can decode');
  checked(f, op, [start, matrix, stored(f, 2), ...view], { access, callback: decodes ? callback(f, next) : '' });
}

function loadTensor(f: Frame): Datum {
  const pointer = temporary(f, 'result', f.resultType);
  store(f, pointer, f.operand(1).datum);
  tensorAccess(f, intrinsics.cmat_load_tensor, deref(f, pointer));
  return { kind: 'snapshot', pointer };
}

const setting =
  (name: TensorSetting): Handler =>
  (f) =>
    produce(f, intrinsics.tensor_set, [stored(f, 0), ...indicesFrom(f, 1).map((i) => f.word(i))], { setting: name });

const create: Handler = (f) => produce(f, intrinsics.tensor_create, []);

export const cooperativeInstructions: Handlers = {
  CooperativeMatrixLengthKHR: length,
  CooperativeMatrixLengthNV: length,
  CooperativeMatrixLoadKHR: load,
  CooperativeMatrixLoadNV: load,
  CooperativeMatrixStoreKHR: storeMatrix,
  CooperativeMatrixStoreNV: storeMatrix,
  CooperativeMatrixMulAddKHR: multiplyAdd,
  CooperativeMatrixMulAddNV: multiplyAdd,
  CooperativeMatrixLoadTensorNV: loadTensor,
  CooperativeMatrixStoreTensorNV: (f) => tensorAccess(f, intrinsics.cmat_store_tensor, stored(f, 1)),
  CooperativeMatrixConvertNV: (f) => produce(f, intrinsics.cmat_convert, [stored(f, 0)]),
  CooperativeMatrixTransposeNV: (f) => produce(f, intrinsics.cmat_transpose, [stored(f, 0)]),
  CooperativeMatrixReduceNV: (f) =>
    produce(f, intrinsics.cmat_reduce, [stored(f, 0)], {
      across: cooperative.reductionsByMask.at(f.source.word(1)) ?? f.source.invalid('there is no such reduction'),
      callback: callback(f, 2),
    }),
  CooperativeMatrixPerElementOpNV: (f) =>
    produce(
      f,
      intrinsics.cmat_per_element,
      [0, ...indicesFrom(f, 2)].map((i) => stored(f, i)),
      { callback: callback(f, 1) },
    ),
  CreateTensorLayoutNV: create,
  CreateTensorViewNV: create,
  TensorLayoutSetDimensionNV: setting('dimensions'),
  TensorLayoutSetStrideNV: setting('strides'),
  TensorLayoutSliceNV: setting('slice'),
  TensorLayoutSetBlockSizeNV: setting('block-sizes'),
  TensorLayoutSetClampValueNV: setting('clamp-value'),
  TensorViewSetDimensionNV: setting('dimensions'),
  TensorViewSetStrideNV: setting('strides'),
  TensorViewSetClipNV: setting('clip'),
};

function convert(f: Frame, op: Op): Datum {
  const [from, to] = conversions[op] ?? [];
  const saturate = f.module.annotations
    .of(f.source.current?.id ?? 0)
    .has('SaturatedToLargestFloat8NormalConversionEXT');
  return produce(f, intrinsics.cmat_convert, [stored(f, 0)], {
    signed: (from === 'int' ? 1 : 0) | (to === 'int' ? 8 : 0),
    saturate,
  });
}

const arithmetic: Handler = (f, op) =>
  produce(
    f,
    intrinsics.cmat_alu,
    indicesFrom(f, 0).map((i) => stored(f, i)),
    { opcode: elementwise[op]?.op },
  );

/** What the instructions that are also for numbers do when their result is a cooperative matrix. */
export const onCooperativeMatrices: Handlers = {
  ...Object.fromEntries(Object.keys(conversions).map((op) => [op, convert])),
  ...Object.fromEntries(
    'FNegate FAdd FSub FMul FDiv SNegate IAdd ISub IMul SDiv UDiv'.split(' ').map((op) => [op, arithmetic]),
  ),
  Bitcast: (f) => produce(f, intrinsics.cmat_bitcast, [stored(f, 0)]),
  MatrixTimesScalar: (f) => produce(f, intrinsics.cmat_scale, [stored(f, 0), f.value(1)]),
  CompositeConstruct: (f) => produce(f, intrinsics.cmat_fill, [f.value(0)]),
};
