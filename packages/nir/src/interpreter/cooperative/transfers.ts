/** Loads and stores of cooperative matrices, and the tensor layouts and views that address them. */
import { explicitSize, type Bits } from '@tepui/core';
import { alignUp } from '@tepui/core/unstable';
import { callbackOf } from '../../ir/callbacks.js';
import type { IntrinsicInstr } from '../../ir/instr.js';
import { encodeInt } from '../../ops/scalars.js';
import type { IntrinsicHandlers } from '../../ops/tables.js';
import type { Step } from '../host.js';
import { UnimplementedError } from '../machine.js';
import { leavesOf } from '../memory.js';
import { windowAddress } from '../places.js';
import { bytesAt, type Matrix } from './matrix.js';
import { callerOf, eachScope, matrixAt, tensorAt, type CooperativeSite } from './site.js';
import { locate, Tensor, type TensorElement } from './tensor.js';

type Bytes = ReturnType<typeof bytesAt>;

function transferring(
  site: CooperativeSite,
  instr: IntrinsicInstr,
  prepare: (matrix: Matrix) => (bytes: Bytes, first: number) => void,
): Step {
  const [memory, matrix] = [site.place(instr.src(0)), matrixAt(site, instr.src(1))];
  const transfer = prepare(matrix);
  return eachScope(site, matrix, (first) => transfer(bytesAt(memory, first, matrix.shape.element), first));
}

/** The byte offset of each element, in rows or in columns. */
function stridedOffsets(site: CooperativeSite, instr: IntrinsicInstr, { shape, size }: Matrix, lane: number): number[] {
  const [stride, layout] = [2, 3].map((i) => site.value(instr.src(i))[0].uint(lane));
  if (layout > 1) throw new UnimplementedError(`the interpreter has no matrix layout ${layout}`);
  const steps = [stride * explicitSize(site.place(instr.src(0)).type), shape.element.bitSize / 8];
  const [perRow, perColumn] = layout === 0 ? steps : steps.reverse();
  return Array.from(
    { length: size },
    (_, i) => Math.floor(i / shape.columns) * perRow + (i % shape.columns) * perColumn,
  );
}

function tensorElements(
  site: CooperativeSite,
  instr: IntrinsicInstr,
  { shape, size }: Matrix,
  lane: number,
  isStore: boolean,
) {
  const [layout, view] = instr
    .sources()
    .slice(2)
    .map((deref) => tensorAt(site, deref).read(lane));
  return { layout, places: Array.from({ length: size }, (_, i) => locate([layout, view], i, shape.columns, isStore)) };
}

/** Reads elements, by the instruction's callback if it has one. That sees the buffer through the machine's window. */
function readerOf(site: CooperativeSite, instr: IntrinsicInstr, matrix: Matrix) {
  const pointer = callbackOf(instr)?.params[0].type;
  if (pointer?.kind !== 'pointer') {
    return (elements: readonly TensorElement[], { read }: Bytes): Bits[] =>
      elements.map(({ index }) => read((index * matrix.shape.element.bitSize) / 8));
  }
  const call = callerOf(site, instr, matrix);
  const target = pointer.target();
  const blockBytes = alignUp(explicitSize(target), Math.max(...leavesOf(target).map(({ bitSize }) => bitSize / 8), 1));
  return (elements: readonly TensorElement[], { view, start }: Bytes, first: number): Bits[] => {
    site.machine.window = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    return call(
      first,
      elements.map(({ index, block, inBlock }) => [
        windowAddress + BigInt(start + index * blockBytes),
        ...block,
        ...inBlock,
      ]),
    );
  };
}

function loadTensor(site: CooperativeSite, instr: IntrinsicInstr): Step {
  return transferring(site, instr, (matrix) => {
    const read = readerOf(site, instr, matrix);
    return (bytes, first) => {
      const { layout, places } = tensorElements(site, instr, matrix, first, false);
      const loaded = read(
        places.filter((place) => typeof place === 'object'),
        bytes,
        first,
      ).reverse();
      const border = encodeInt(layout.clampValue[0], matrix.shape.element.bitSize);
      const chosen = (old: Bits, i: number) =>
        places[i] === 'clipped' ? old : places[i] === 'outside' ? border : (loaded.pop() ?? old);
      matrix.write(first, matrix.read(first).map(chosen));
    };
  });
}

const eachLane =
  (run: (lane: number) => void): Step =>
  ({ list, count }) =>
    list.subarray(0, count).forEach((lane) => run(lane));

export const matrixTransfers: IntrinsicHandlers<CooperativeSite, Step> = {
  cmat_load: (site, instr) =>
    transferring(
      site,
      instr,
      (matrix) =>
        ({ read }, first) =>
          matrix.write(first, stridedOffsets(site, instr, matrix, first).map(read)),
    ),
  cmat_store: (site, instr) =>
    transferring(site, instr, (matrix) => ({ write }, first) => {
      const offsets = stridedOffsets(site, instr, matrix, first);
      matrix.read(first).forEach((bits, i) => write(offsets[i], bits));
    }),
  cmat_load_tensor: loadTensor,
  cmat_store_tensor: (site, instr) =>
    transferring(site, instr, (matrix) => ({ write }, first) => {
      const elements = matrix.read(first);
      tensorElements(site, instr, matrix, first, true).places.forEach((place, i) => {
        if (typeof place === 'object') write((place.index * matrix.shape.element.bitSize) / 8, elements[i]);
      });
    }),
  tensor_create(site, instr) {
    const result = tensorAt(site, instr.src(0));
    return eachLane((lane) => result.write(lane, Tensor.create(result.type)));
  },
  tensor_set(site, instr) {
    const [result, source] = [0, 1].map((i) => tensorAt(site, instr.src(i)));
    const words = instr
      .sources()
      .slice(2)
      .map((word) => site.value(word)[0]);
    return eachLane((lane) => {
      const tensor = source.read(lane);
      tensor.set(
        instr.data.setting,
        words.map((word) => word.uint(lane)),
      );
      result.write(lane, tensor);
    });
  },
};
