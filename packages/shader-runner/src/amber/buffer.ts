/** In Amber a buffer and an image are one thing: some bytes, with a type and perhaps a shape. */
import { createImage, formatInfo, type Format, type Image, type ImageShape } from '@tepui/simulator';
import { levelExtent } from '@tepui/simulator/unstable';
import { TestFailure, TestSkip } from '../outcome.js';
import { scalarAt, type DataType } from './data-types.js';
import type { Literal } from './reader.js';
import { viewOf, writeScalar } from './scalars.js';

const mostBytes = 2 ** 30;

function grown(bytes: Uint8Array, length: number, name: string): Uint8Array {
  if (length <= bytes.length) return bytes;
  if (length > mostBytes) throw new TestFailure(`'${name}' would take ${length} bytes, and the limit is ${mostBytes}`);
  const longer = new Uint8Array(length);
  longer.set(bytes);
  return longer;
}

export class AmberBuffer {
  dim: ImageShape['dim'] = '2d';
  width = 1;
  height = 1;
  depth = 1;
  samples = 1;
  levelCount = 1;
  /** The elements, which as an image are its first level. */
  bytes: Uint8Array = new Uint8Array();
  /** The further levels, and the stencil values that go with depths, once they are asked for. */
  private readonly planes = new Map<number | 'stencil', Uint8Array>();

  constructor(
    readonly name: string,
    public type: DataType,
  ) {}

  get count(): number {
    return Math.floor(this.bytes.length / this.type.stride / this.samples);
  }

  get format(): Format {
    const format = this.type.texel?.format;
    if (format) return format;
    if (this.type.texel) throw new TestSkip(`needs the format ${this.type.name}`);
    throw new TestFailure(`'${this.name}' holds ${this.type.name}, which is no format of an image or a vertex`);
  }

  /** Makes room for so many elements. Nothing that is there is lost. */
  reserve(count: number): void {
    this.bytes = grown(this.bytes, count * this.type.stride * this.samples, this.name);
  }

  resize(width: number, height: number, depth = 1): void {
    Object.assign(this, { width, height, depth });
    this.reserve(width * height * depth);
  }

  /** Writes `length` numbers from the byte `start` on, and grows to hold them. */
  write(start: number, length: number, valueAt: (index: number) => Literal, type = this.type): void {
    this.bytes = grown(this.bytes, start + Math.ceil(length / type.scalars.length) * type.stride, this.name);
    const view = viewOf(this.bytes);
    for (let index = 0; index < length; index++) {
      const scalar = scalarAt(type, index);
      writeScalar(view, start + scalar.offset, scalar, valueAt(index));
    }
  }

  /** All its levels. Each further one starts as a copy of the first one's first bytes, as it does in Amber. */
  image(): Image {
    const { dim, format, width, height, depth, samples } = this;
    this.reserve(width * height * depth);
    const levels = Array.from({ length: this.levelCount }, (_, level) => {
      const pixels = levelExtent(width, level) * levelExtent(height, level) * levelExtent(depth, level);
      const length = pixels * samples * formatInfo(format).bytes;
      if (level === 0) return length === this.bytes.length ? this.bytes : this.bytes.subarray(0, length);
      return this.plane(level, () => this.bytes.slice(0, length));
    });
    return { dim, format, width, height, depth, layers: 1, samples, levels };
  }

  /** One level, as a pipeline of the given size draws to it. */
  attachment(width: number, height: number, level = 0): Image {
    const image = this.image();
    const length = width * height * image.samples * formatInfo(image.format).bytes;
    const bytes = level === 0 ? this.bytes : image.levels[level];
    if (bytes.length < length) throw new TestFailure(`'${this.name}' is smaller than the framebuffer`);
    return { ...image, dim: '2d', width, height, depth: 1, levels: [bytes.subarray(0, length)] };
  }

  /** The stencil values that go with its depths, if its format has any. */
  stencil(): Image | undefined {
    if (!this.type.texel?.hasStencil) return undefined;
    const { width, height, samples } = this;
    const blank = createImage({ format: 'stencil8', width, height, samples });
    return { ...blank, levels: [this.plane('stencil', () => blank.levels[0])] };
  }

  copyFrom(source: AmberBuffer): void {
    const { dim, width, height, depth } = source;
    Object.assign(this, { dim, width, height, depth, bytes: source.bytes.slice() });
    this.planes.clear();
    for (const [key, bytes] of source.planes) this.planes.set(key, bytes.slice());
  }

  private plane(key: number | 'stencil', make: () => Uint8Array): Uint8Array {
    const bytes = this.planes.get(key) ?? make();
    this.planes.set(key, bytes);
    return bytes;
  }
}
