/** The instructions that compute one cooperative matrix from others. */
import type { Bits, NumberClass, NumericType } from '@tepui/core';
import type { IntrinsicInstr } from '../../ir/instr.js';
import { asDeref } from '../../ir/query.js';
import { evaluateChannel, type AluOp } from '../../ops/alu-op.js';
import { alu, conversionOp, type AluName } from '../../ops/alu.js';
import type { Intrinsic } from '../../ops/intrinsics.js';
import { decodeScalar, encodeInt, encodeScalar } from '../../ops/scalars.js';
import { saturate } from '../../ops/small-floats.js';
import type { IntrinsicHandlers } from '../../ops/tables.js';
import { isMatrix } from '../../validate/cooperative-types.js';
import type { Step } from '../host.js';
import type { Matrix, Shape } from './matrix.js';
import { callerOf, eachScope, matrixAt, scalarsAt, type CooperativeSite } from './site.js';

type Compute = (operands: Bits[][], first: number) => readonly Bits[];

/** Reads the `count` matrices after the destination, all before it writes that. */
function computing(
  site: CooperativeSite,
  instr: IntrinsicInstr,
  count: number,
  prepare: (...matrices: Matrix[]) => Compute,
): Step {
  const [result, ...operands] = instr
    .sources()
    .slice(0, count + 1)
    .map((deref) => matrixAt(site, deref));
  const compute = prepare(result, ...operands);
  return eachScope(site, result, (first) =>
    result.write(
      first,
      compute(
        operands.map((matrix) => matrix.read(first)),
        first,
      ),
    ),
  );
}

const isInteger = (type: NumberClass) => type === 'int' || type === 'uint';

/** An integer has the sign that the instruction says, whatever its type. */
const classOf = ({ class: type }: NumericType, signed: number): NumberClass =>
  isInteger(type) ? (signed ? 'int' : 'uint') : type;

const tabulate = ({ rows, columns }: Shape, element: (row: number, column: number) => Bits): Bits[] =>
  Array.from({ length: rows * columns }, (_, i) => element(Math.floor(i / columns), i % columns));

function converter(to: NumericType, from: NumericType, { data }: Intrinsic<'cmat_convert'>): (bits: Bits) => Bits {
  const [source, result] = [classOf(from, data.signed & 1), classOf(to, data.signed & 8)];
  const apply = (op: AluOp | undefined, bitSize: NumericType['bitSize'], bits: Bits) =>
    op ? evaluateChannel(op, bitSize, [bits]) : bits;
  if (from.base === to.base && !data.saturate) return (bits) => bits;
  if (isInteger(source) && isInteger(result))
    return (bits) => encodeInt(decodeScalar(bits, source, from.bitSize), to.bitSize);
  if (isInteger(source) && result === 'float')
    return (bits) => apply(conversionOp(source, result, to.bitSize), from.bitSize, bits);
  return (bits) => {
    const x = Number(decodeScalar(bits, source, from.bitSize));
    if (isInteger(result)) return apply(conversionOp('float', result, to.bitSize), 64, encodeScalar(x, 'float', 64));
    return encodeScalar(
      data.saturate && (result === 'e5m2' || result === 'e4m3') ? saturate(x, result) : x,
      result,
      to.bitSize,
    );
  };
}

/** Floats are summed as doubles, and rounded once. */
function multiplyAdd(site: CooperativeSite, instr: Intrinsic<'cmat_mul_add'>): Step {
  const { signed, saturate: saturates } = instr.data;
  return computing(site, instr, 3, ({ shape }, ...matrices) => (operands) => {
    const [a, b, c] = matrices.map(({ shape: { element } }, i) =>
      operands[i].map((bits) => decodeScalar(bits, classOf(element, signed & (1 << i)), element.bitSize)),
    );
    const { element, columns } = shape;
    const depth = matrices[0].shape.columns;
    const half = 1n << BigInt(element.bitSize - 1);
    const [least, most] = signed & 8 ? [-half, half - 1n] : [0n, 2n * half - 1n];
    return tabulate(shape, (row, column) => {
      const terms = Array.from({ length: depth }, (_, k) => [a[row * depth + k], b[k * columns + column]]);
      const addend = c[row * columns + column];
      if (!isInteger(element.class)) {
        return encodeScalar(
          terms.reduce((sum, [x, y]) => sum + Number(x) * Number(y), Number(addend)),
          element.class,
          element.bitSize,
        );
      }
      const whole = (x: number | bigint) => (typeof x === 'bigint' ? x : BigInt(x >= 0 || x < 0 ? Math.trunc(x) : 0));
      const sum = terms.reduce((total, [x, y]) => total + whole(x) * whole(y), whole(addend));
      return encodeInt(saturates && sum < least ? least : saturates && sum > most ? most : sum, element.bitSize);
    });
  });
}

function reduce(site: CooperativeSite, instr: Intrinsic<'cmat_reduce'>): Step {
  const { across } = instr.data;
  return computing(site, instr, 1, (result, source) => {
    const call = callerOf(site, instr, result);
    const { columns } = source.shape;
    const groupOf = (row: number, column: number) =>
      ({ row, column, matrix: 0, '2x2': (row >> 1) * result.shape.columns + (column >> 1) })[across];
    return ([elements], first) => {
      const groups: Bits[][] = [];
      elements.forEach((bits, i) => (groups[groupOf(Math.floor(i / columns), i % columns)] ??= []).push(bits));
      let sums = groups.map(([head]) => head);
      for (let i = 1; i < groups[0].length; i++)
        sums = call(
          first,
          sums.map((sum, group) => [sum, groups[group][i]]),
        );
      return across === '2x2' ? sums : tabulate(result.shape, (row, column) => sums[groupOf(row, column)]);
    };
  });
}

function perElement(site: CooperativeSite, instr: IntrinsicInstr): Step {
  return computing(site, instr, 1, (result) => {
    const call = callerOf(site, instr, result);
    const { columns, lanes } = result.shape;
    const operands = instr
      .sources()
      .slice(2)
      .map((deref) => (isMatrix(asDeref(deref).data.type) ? matrixAt(site, deref) : site.place(deref)));
    return ([elements], first) => {
      const readers = operands.map((operand): ((index: number) => Bits[]) => {
        if ('region' in operand) return (index) => scalarsAt(operand, first + (index % lanes));
        const others = operand.read(first);
        return (index) => [others[index]];
      });
      return call(
        first,
        elements.map((bits, i) => [Math.floor(i / columns), i % columns, bits, ...readers.flatMap((read) => read(i))]),
      );
    };
  });
}

export const matrixArithmetic: IntrinsicHandlers<CooperativeSite, Step> = {
  cmat_length(site, instr) {
    const {
      size,
      shape: { lanes },
    } = matrixAt(site, instr.src(0));
    const [result] = site.value(instr);
    return () => {
      result.overwrite();
      for (let lane = 0; lane < site.machine.count; lane++)
        result.setBits(lane, Math.ceil((size - (lane % lanes)) / lanes));
    };
  },
  cmat_fill: (site, instr) =>
    computing(
      site,
      instr,
      0,
      ({ size }) =>
        (_, first) =>
          Array<Bits>(size).fill(site.value(instr.src(1))[0].bits(first)),
    ),
  cmat_alu: (site, instr) =>
    computing(
      site,
      instr,
      instr.srcCount - 1,
      ({ shape }) =>
        (operands) =>
          operands[0].map((_, i) =>
            evaluateChannel(
              alu[instr.data.opcode as AluName],
              shape.element.bitSize,
              operands.map((operand) => operand[i]),
            ),
          ),
    ),
  cmat_scale: (site, instr) =>
    computing(site, instr, 1, ({ shape: { element } }) => ([elements], first) => {
      const factor = site.value(instr.src(2))[0].bits(first);
      return elements.map((bits) =>
        evaluateChannel(isInteger(element.class) ? alu.imul : alu.fmul, element.bitSize, [bits, factor]),
      );
    }),
  cmat_convert: (site, instr) =>
    computing(
      site,
      instr,
      1,
      (to, from) =>
        ([elements]) =>
          elements.map(converter(to.shape.element, from.shape.element, instr)),
    ),
  cmat_bitcast: (site, instr) =>
    computing(
      site,
      instr,
      1,
      () =>
        ([elements]) =>
          elements,
    ),
  cmat_transpose: (site, instr) =>
    computing(
      site,
      instr,
      1,
      ({ shape }) =>
        ([elements]) =>
          tabulate(shape, (row, column) => elements[column * shape.rows + row]),
    ),
  cmat_mul_add: multiplyAdd,
  cmat_reduce: reduce,
  cmat_per_element: perElement,
};
