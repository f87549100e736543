/** Cooperative matrices, and tensor layouts and views. */
import { numericType, type NumericType, type Type } from '@tepui/core';
import { baseTypeOf } from '@tepui/core/unstable';
import {
  accessOf,
  alu,
  asDeref,
  FloatControls,
  type AluName,
  type Intrinsic,
  type IntrinsicInstr,
  type TensorSetting,
  type Value,
} from '@tepui/nir';
import { callbackOf, cooperative, specExpressionOf } from '@tepui/nir/unstable';
import { enumValue, type Op } from '@tepui/spirv';
import { loadWhole, storeWhole } from '../function/abstract-values.js';
import { callbackNode } from '../function/callbacks.js';
import { isFloat } from '../function/code.js';
import type { Emitter } from '../function/emitter.js';
import { placeOf, pointerTo } from '../function/pointers.js';
import type { Node, Operand } from '../module/node.js';
import type { EmitIntrinsic, Intrinsics } from './intrinsic.js';
import { memoryOperands } from './memory-model.js';
import { coreOps } from './opcodes.js';

const typeOf = (deref: Value): Type => asDeref(deref).data.type;

function matrixOf(deref: Value): cooperative.MatrixType {
  const type = typeOf(deref);
  if (!cooperative.isMatrix(type)) throw new TypeError('expected a cooperative matrix');
  return type;
}

const vendorOf = (deref: Value) => (matrixOf(deref).name === 'cooperative-matrix' ? 'KHR' : 'NV');

const loadAll = (e: Emitter, instr: IntrinsicInstr, first = 1): Node[] =>
  instr
    .sources()
    .slice(first)
    .map((deref) => loadWhole(e, deref));

/** Gives the result of one instruction to a destination. */
function produce(e: Emitter, destination: Value, op: Op, operands: Operand[]): Node {
  const node = e.append(op, e.types.data(typeOf(destination), false), operands);
  storeWhole(e, destination, node);
  return node;
}

function arithmetic(e: Emitter, instr: IntrinsicInstr, op: Op, operands: Operand[]): Node {
  const node = produce(e, instr.src(0), op, operands);
  if (instr.controls & FloatControls.exact) e.module.decorate(node, 'NoContraction');
  return node;
}

const scalarOf = (e: Emitter, instr: IntrinsicInstr): Node =>
  e.value(instr.src(instr.srcCount - 1), matrixOf(instr.src(0)).element.class);

const fill: EmitIntrinsic = (e, instr) => {
  const scalar = scalarOf(e, instr);
  if (!scalar.bits) return produce(e, instr.src(0), 'CompositeConstruct', [scalar]);
  return storeWhole(
    e,
    instr.src(0),
    e.module.unique('ConstantComposite', e.types.abstract(matrixOf(instr.src(0))), [scalar]),
  );
};

/** Undefined if the bits stay as they are. */
function conversionOf(
  to: NumericType,
  from: NumericType,
  { signed, saturate }: Intrinsic<'cmat_convert'>['data'],
): Op | undefined {
  if (isFloat(from.class) && isFloat(to.class)) return from.base === to.base && !saturate ? undefined : 'FConvert';
  if (isFloat(from.class)) return signed & 8 ? 'ConvertFToS' : 'ConvertFToU';
  if (isFloat(to.class)) return signed & 1 ? 'ConvertSToF' : 'ConvertUToF';
  return from.bitSize === to.bitSize ? undefined : signed & 1 ? 'SConvert' : 'UConvert';
}

/** One instruction changes the values and the use. Only a cast can then change the sign of the type. */
const convert: EmitIntrinsic<Intrinsic<'cmat_convert'>> = (e, instr) => {
  const [to, from] = instr.sources().map(matrixOf);
  const withElement = (element: Type) => e.types.abstract({ ...to, element });
  const op = conversionOf(to.element, from.element, instr.data);
  const changesUse = to.parameters.length > 3 && withElement(from.element).input(4) !== e.types.abstract(from).input(4);
  if (changesUse) e.module.require('CooperativeMatrixConversionsNV');

  let value = loadWhole(e, instr.src(1));
  if (op) {
    const needsUnsigned = op === 'UConvert' || op === 'ConvertFToU';
    value = e.append(
      op,
      withElement(needsUnsigned ? numericType(baseTypeOf('uint', to.element.bitSize)) : to.element),
      [value],
    );
    if (instr.data.saturate) e.module.decorate(value, 'SaturatedToLargestFloat8NormalConversionEXT');
  } else if (changesUse) {
    value = e.append('CooperativeMatrixConvertNV', withElement(from.element), [value]);
  }
  const type = e.types.abstract(to);
  return storeWhole(e, instr.src(0), value.type === type ? value : e.append('Bitcast', type, [value]));
};

const multiplyAdd: EmitIntrinsic<Intrinsic<'cmat_mul_add'>> = (e, instr) => {
  const { signed, saturate } = instr.data;
  const vendor = vendorOf(instr.src(0));
  const mask = signed | (saturate ? enumValue('CooperativeMatrixOperands', 'SaturatingAccumulationKHR') : 0);
  return arithmetic(e, instr, `CooperativeMatrixMulAdd${vendor}`, [
    ...loadAll(e, instr),
    ...(mask && vendor === 'KHR' ? [mask] : []),
  ]);
};

/** The pointer to where a matrix starts, and the memory operands. */
function memoryOf(e: Emitter, instr: IntrinsicInstr, action: 'read' | 'write'): { pointer: Node; operands: Operand[] } {
  const access = accessOf(instr);
  const place = placeOf(e, asDeref(instr.src(0)), access);
  // A device address must state an alignment, which is that of the scalars if nothing better is known.
  const target = place.target.numeric ? place.target : e.types.data(matrixOf(instr.src(1)).element, true);
  return { pointer: pointerTo(e, place), operands: memoryOperands(e, { ...place, target }, access, action) };
}

function strideAndLayout(e: Emitter, instr: IntrinsicInstr): Node[] {
  const stride = e.index(instr.src(2), 'uint');
  const layout = specExpressionOf(instr.src(3)) ?? e.context.unsupported('a matrix layout that is no constant');
  const { specConstants } = e.context;
  if (vendorOf(instr.src(1)) === 'KHR') return [specConstants.expression(layout), stride];
  if (layout.kind === 'literal') return [stride, e.types.constant(numericType('bool'), [Number(layout.value !== 0)])];
  return [
    stride,
    specConstants.expression({
      kind: 'op',
      op: 'ine',
      bitSize: 1,
      operands: [layout, { kind: 'literal', bitSize: 32, value: 0 }],
    }),
  ];
}

function callbackOperand(e: Emitter, instr: IntrinsicInstr): Node[] {
  const fn = callbackOf(instr);
  return fn ? [callbackNode(e, fn)] : [];
}

function tensorOperands(e: Emitter, instr: IntrinsicInstr, action: 'read' | 'write'): Operand[] {
  const { pointer, operands } = memoryOf(e, instr, action);
  const [matrix, layout, ...view] = loadAll(e, instr);
  const decoder = callbackOperand(e, instr);
  e.module.require('CooperativeMatrixTensorAddressingNV');
  if (decoder.length > 0) e.module.require('CooperativeMatrixBlockLoadsNV');
  const mask =
    view.length * enumValue('TensorAddressingOperands', 'TensorView') +
    decoder.length * enumValue('TensorAddressingOperands', 'DecodeFunc');
  return [pointer, matrix, layout, ...(operands.length > 0 ? operands : [0]), mask, ...view, ...decoder];
}

const settingOps: Readonly<Record<TensorSetting, readonly [layout: Op, view?: Op]>> = {
  dimensions: ['TensorLayoutSetDimensionNV', 'TensorViewSetDimensionNV'],
  strides: ['TensorLayoutSetStrideNV', 'TensorViewSetStrideNV'],
  slice: ['TensorLayoutSliceNV'],
  'block-sizes': ['TensorLayoutSetBlockSizeNV'],
  'clamp-value': ['TensorLayoutSetClampValueNV'],
  clip: ['TensorViewSetClipNV'],
};

const isView = (deref: Value) => cooperative.isTensor(typeOf(deref), 'tensor-view');

export const cooperativeIntrinsics: Intrinsics = {
  cmat_length: (e, instr) =>
    e.compute(
      `CooperativeMatrixLength${vendorOf(instr.src(0))}`,
      numericType('uint'),
      e.types.abstract(matrixOf(instr.src(0))),
    ),
  cmat_fill: fill,
  cmat_alu: (e, instr) =>
    arithmetic(e, instr, coreOps.get(alu[instr.data.opcode as AluName]) ?? 'Nop', loadAll(e, instr)),
  cmat_scale: (e, instr) => arithmetic(e, instr, 'MatrixTimesScalar', [loadWhole(e, instr.src(1)), scalarOf(e, instr)]),
  cmat_convert: convert,
  cmat_bitcast: (e, instr) => produce(e, instr.src(0), 'Bitcast', loadAll(e, instr)),
  cmat_transpose(e, instr) {
    e.module.require('CooperativeMatrixConversionsNV');
    return produce(e, instr.src(0), 'CooperativeMatrixTransposeNV', loadAll(e, instr));
  },
  cmat_mul_add: multiplyAdd,
  cmat_load(e, instr) {
    const { pointer, operands } = memoryOf(e, instr, 'read');
    return produce(e, instr.src(1), `CooperativeMatrixLoad${vendorOf(instr.src(1))}`, [
      pointer,
      ...strideAndLayout(e, instr),
      ...operands,
    ]);
  },
  cmat_store(e, instr) {
    const { pointer, operands } = memoryOf(e, instr, 'write');
    return e.effect(`CooperativeMatrixStore${vendorOf(instr.src(1))}`, [
      pointer,
      loadWhole(e, instr.src(1)),
      ...strideAndLayout(e, instr),
      ...operands,
    ]);
  },
  cmat_load_tensor: (e, instr) =>
    produce(e, instr.src(1), 'CooperativeMatrixLoadTensorNV', tensorOperands(e, instr, 'read')),
  cmat_store_tensor: (e, instr) => e.effect('CooperativeMatrixStoreTensorNV', tensorOperands(e, instr, 'write')),
  cmat_reduce(e, instr) {
    e.module.require('CooperativeMatrixReductionsNV');
    const operands = [
      ...loadAll(e, instr),
      cooperative.reductionsByMask.indexOf(instr.data.across),
      ...callbackOperand(e, instr),
    ];
    return e.module.keep(produce(e, instr.src(0), 'CooperativeMatrixReduceNV', operands));
  },
  cmat_per_element(e, instr) {
    e.module.require('CooperativeMatrixPerElementOperationsNV');
    const [matrix, ...others] = loadAll(e, instr);
    return e.module.keep(
      produce(e, instr.src(0), 'CooperativeMatrixPerElementOpNV', [matrix, ...callbackOperand(e, instr), ...others]),
    );
  },
  tensor_create: (e, instr) =>
    produce(e, instr.src(0), isView(instr.src(0)) ? 'CreateTensorViewNV' : 'CreateTensorLayoutNV', []),
  tensor_set(e, instr) {
    const [destination, source, ...words] = instr.sources();
    const [layoutOp, viewOp = layoutOp] = settingOps[instr.data.setting];
    return produce(e, destination, isView(source) ? viewOp : layoutOp, [
      loadWhole(e, source),
      ...words.map((word) => e.index(word, 'uint')),
    ]);
  },
};
