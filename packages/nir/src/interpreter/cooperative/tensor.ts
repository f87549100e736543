/** Tensor layouts and views: their state, and how they lead from an element of a matrix to one of a tensor. */
import type { AbstractType } from '@tepui/core';
import type { TensorSetting } from '../../ops/indices.js';
import { mostTensorDimensions } from '../../validate/cooperative-types.js';
import { parametersOf, tensorWords } from './matrix.js';

const clampModes = ['undefined', 'constant', 'edge', 'repeat', 'mirror'] as const;

/** A layout or a view. Each uses only some of the fields, which are parts of `words`. */
export class Tensor {
  readonly dimensions: Uint32Array;
  readonly strides: Uint32Array;
  readonly blockSizes: Uint32Array;
  readonly offsets: Uint32Array;
  readonly spans: Uint32Array;
  /** The first row, how many rows, the first column, and how many columns. */
  readonly clip: Uint32Array;
  readonly clampValue: Uint32Array;
  readonly parameters: readonly number[];

  constructor(
    type: AbstractType,
    readonly words: Uint32Array = new Uint32Array(tensorWords),
  ) {
    this.parameters = parametersOf(type);
    const field = (index: number, length = this.parameters[0]) =>
      words.subarray(index * mostTensorDimensions, index * mostTensorDimensions + length);
    [this.dimensions, this.strides, this.blockSizes, this.offsets, this.spans] = [0, 1, 2, 3, 4].map((index) =>
      field(index),
    );
    this.clip = field(5, 4);
    this.clampValue = field(6, 1);
  }

  static create(type: AbstractType): Tensor {
    const tensor = new Tensor(type);
    tensor.blockSizes.fill(1);
    tensor.clip.set([0, 0xffffffff, 0, 0xffffffff]);
    return tensor;
  }

  set(setting: TensorSetting, values: readonly number[]): void {
    const { dimensions, strides, blockSizes, offsets, spans } = this;
    if (setting === 'slice') {
      for (let i = 0; i < spans.length; i++) [offsets[i], spans[i]] = [offsets[i] + values[2 * i], values[2 * i + 1]];
      return;
    }
    ({ dimensions, strides, 'block-sizes': blockSizes, 'clamp-value': this.clampValue, clip: this.clip })[setting].set(
      values,
    );
    if (setting !== 'dimensions') return;
    spans.set(values);
    offsets.fill(0);
    strides.set(packedStrides(dimensions.map((size, i) => Math.ceil(size / blockSizes[i]))));
  }
}

function packedStrides(sizes: Uint32Array): Uint32Array {
  return sizes.map((_, i) => sizes.subarray(i + 1).reduce((product, size) => product * size, 1));
}

/** Splits an index into coordinates. The last of `order` varies fastest. */
function coordinatesOf(index: number, sizes: Uint32Array, order: readonly number[] = [...sizes.keys()]): number[] {
  const coordinates = new Array<number>(order.length).fill(0);
  let rest = index;
  for (const i of order.toReversed()) {
    const size = sizes[i] || 1;
    coordinates[i] = rest % size;
    rest = Math.floor(rest / size);
  }
  return coordinates;
}

const indexOf = (coordinates: readonly number[], strides: Uint32Array): number =>
  coordinates.reduce((sum, coordinate, i) => (sum + Math.imul(coordinate, strides[i])) >>> 0, 0);

/** The index in the layout's span that a view gives to an element, unless it clips that. */
function viewed(view: Tensor, layout: Tensor, row: number, column: number, columns: number): number | undefined {
  const [top, height, left, width] = view.clip;
  if (row < top || row - top >= height || column < left || column - left >= width) return undefined;
  const [, hasDimensions, ...order] = view.parameters;
  const index = (row - top) * Math.min(columns, width) + column - left;
  const sizes = hasDimensions ? view.dimensions : layout.spans;
  return indexOf(coordinatesOf(index, sizes, order), hasDimensions ? view.strides : packedStrides(sizes));
}

const modulo = (x: number, y: number): number => (y > 0 ? ((x % y) + y) % y : 0);

/** A coordinate brought into range, if the mode does that. */
function clamped(coordinate: number, size: number, mode: (typeof clampModes)[number]): number | undefined {
  if (coordinate >= 0 && coordinate < size) return coordinate;
  if (mode === 'edge') return Math.max(Math.min(coordinate, size - 1), 0);
  if (mode === 'repeat') return modulo(coordinate, size);
  if (mode === 'constant') return undefined;
  // Shaders count on hardware's way with what is undefined: it checks nothing.
  if (mode === 'undefined') return coordinate >>> 0;
  const folded = modulo(coordinate, 2 * size - 2);
  return folded >= size ? 2 * size - 2 - folded : folded;
}

export interface TensorElement {
  /** Of its block, which is the element itself unless the layout has block sizes. */
  readonly index: number;
  readonly block: readonly number[];
  readonly inBlock: readonly number[];
}

/** Where an element of a matrix with this many `columns` is. A store never wraps or clamps. */
export function locate(
  [layout, view]: readonly [Tensor, Tensor?],
  position: number,
  columns: number,
  isStore: boolean,
): TensorElement | 'clipped' | 'outside' {
  const index = view ? viewed(view, layout, Math.floor(position / columns), position % columns, columns) : position;
  if (index === undefined) return 'clipped';
  const own = clampModes[layout.parameters[1]];
  const mode = isStore && own !== 'undefined' ? 'constant' : own;
  const coordinates = coordinatesOf(index, layout.spans).map((x, i) =>
    clamped((x + layout.offsets[i]) | 0, layout.dimensions[i], mode),
  );
  if (!coordinates.every((x) => x !== undefined)) return 'outside';
  const block = coordinates.map((x, i) => Math.floor(x / (layout.blockSizes[i] || 1)));
  return {
    index: indexOf(block, layout.strides),
    block,
    inBlock: coordinates.map((x, i) => x % (layout.blockSizes[i] || 1)),
  };
}
