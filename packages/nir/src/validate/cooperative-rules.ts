/** What the intrinsics of cooperative matrices and tensors ask of their sources' types. */
import type { Type } from '@tepui/core';
import { sameType } from '@tepui/core/unstable';
import { callbackOf } from '../ir/callbacks.js';
import type { IntrinsicInstr, Value } from '../ir/instr.js';
import { asDeref } from '../ir/query.js';
import { aluOpNamed } from '../ops/alu.js';
import type { Intrinsic } from '../ops/intrinsics.js';
import { byIntrinsic } from '../ops/tables.js';
import type { Complaint } from './complaint.js';
import * as types from './cooperative-types.js';

type Matrix = types.MatrixType;

const typeOf = (deref: Value): Type => asDeref(deref).data.type;

const elementwise = ['fneg', 'fadd', 'fsub', 'fmul', 'fdiv', 'ineg', 'iadd', 'isub', 'imul', 'idiv', 'udiv'];

const allAlike = (all: readonly Type[]): Complaint =>
  all.every((type) => sameType(type, all[0])) ? undefined : 'the matrices must have one type';

const scalarFault = ({ element }: Matrix, { kind, components, bitSize }: Value): Complaint =>
  kind !== 'deref' && components === 1 && bitSize === element.bitSize ? undefined : 'the scalar must fit the elements';

function arithmeticFault(matrices: readonly Matrix[], instr: Intrinsic<'cmat_alu'>): Complaint {
  const { opcode } = instr.data;
  const isFloat = opcode.startsWith('f');
  const fits = (isFloat ? ['float'] : ['int', 'uint']).includes(matrices[0].element.class);
  if (elementwise.includes(opcode) && fits && aluOpNamed(opcode)?.arity === instr.srcCount - 1)
    return allAlike(matrices);
  return `'${opcode}' is not possible on these matrices`;
}

function memoryFault(instr: IntrinsicInstr): Complaint {
  const { op, data } = asDeref(instr.src(0));
  const isInMemory = data.mode === 'ssbo' || data.mode === 'global' || data.mode === 'shared' || data.mode === 'param';
  return isInMemory && op !== 'struct' ? undefined : 'the matrix must be in an array, in a buffer or in shared memory';
}

function callbackFault(instr: IntrinsicInstr, wanted: types.CallbackTypes): Complaint {
  const callback = callbackOf(instr);
  return callback
    ? types.callbackFault(
        callback.params.map(({ type }) => type),
        wanted,
      )
    : 'its callback is not in the shader';
}

function tensorAccessFault([matrix]: readonly Matrix[], instr: IntrinsicInstr, decodes = false): Complaint {
  const layout = typeOf(instr.src(2));
  const hasView = instr.srcCount < 4 || types.isTensor(typeOf(instr.src(3)), 'tensor-view');
  if (!types.isTensor(layout, 'tensor-layout') || !hasView) return 'it takes a tensor layout, and then perhaps a view';
  if (decodes && asDeref(instr.src(0)).data.mode === 'shared') return 'it cannot decode from shared memory';
  return memoryFault(instr) ?? (decodes ? callbackFault(instr, types.callbackTypes.decode(matrix, layout)) : undefined);
}

function perElementFault(matrices: readonly Matrix[], instr: IntrinsicInstr): Complaint {
  const operands = instr.sources().slice(2);
  if (operands.some(({ kind }) => kind !== 'deref')) return 'its operands must be derefs';
  const given = operands.map(typeOf);
  return (
    allAlike([...matrices, ...given.filter(types.isMatrix)]) ??
    callbackFault(instr, types.callbackTypes.perElement(matrices[0], given))
  );
}

function settingFault(instr: Intrinsic<'tensor_set'>): Complaint {
  const [destination, source, ...words] = instr.sources();
  const type = typeOf(destination);
  if (!types.isTensor(type) || !sameType(type, typeOf(source))) return 'it takes and gives one type of layout or view';
  const count = types.settingWords(type, instr.data.setting);
  const areWords = words.every(
    ({ kind, components, bitSize }) => kind !== 'deref' && components === 1 && bitSize === 32,
  );
  return count > 0 && words.length === count && areWords ? undefined : `it takes ${count} words`;
}

/** Each is given the types of the sources that are matrices. */
const matrixRules = byIntrinsic<readonly Matrix[], Complaint>({
  cmat_length: () => undefined,
  cmat_fill: ([matrix], instr) => scalarFault(matrix, instr.src(1)),
  cmat_alu: arithmeticFault,
  cmat_scale: (matrices, instr) => allAlike(matrices) ?? scalarFault(matrices[0], instr.src(2)),
  cmat_convert: ([to, from], { data }) =>
    data.saturate && !to.element.base.startsWith('floate')
      ? 'only a conversion to 8-bit floats can saturate'
      : types.conversionFault(to, from),
  cmat_bitcast: ([to, from]) =>
    to.element.bitSize === from.element.bitSize
      ? types.conversionFault(to, from, false)
      : 'the elements must have one size',
  cmat_transpose: ([to, from]) => types.transpositionFault(to, from),
  cmat_mul_add: ([result, a, b, c]) => types.productFault(result, a, b, c),
  cmat_load: (_, instr) => memoryFault(instr),
  cmat_store: (_, instr) => memoryFault(instr),
  cmat_load_tensor: (matrices, instr) => tensorAccessFault(matrices, instr, instr.data.callback !== ''),
  cmat_store_tensor: tensorAccessFault,
  cmat_reduce: ([to, from], instr) =>
    types.reductionFault(to, from, instr.data.across) ?? callbackFault(instr, types.callbackTypes.combine(from)),
  cmat_per_element: perElementFault,
});

const tensorRules = byIntrinsic<Type, Complaint>({
  tensor_create: (type) => (types.isTensor(type) ? types.tensorFault(type) : 'it gives a tensor layout or view'),
  tensor_set: (_, instr) => settingFault(instr),
});

const matrixSources = ['destination', 'source', 'a', 'b', 'c'];

/** What is wrong with an instruction, if it is one of these. Its sources are derefs where its row says so. */
export function cooperativeFault(instr: IntrinsicInstr): Complaint {
  const { op } = instr;
  const rule = matrixRules.get(op);
  if (!rule) return tensorRules.get(op)?.(typeOf(instr.src(0)), instr);
  const given = instr
    .sources()
    .filter((_, i) => matrixSources.includes(op.sources[i]))
    .map(typeOf);
  return given.every(types.isMatrix) ? rule(given, instr) : 'it takes cooperative matrices';
}
