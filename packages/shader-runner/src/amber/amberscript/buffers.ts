/** `BUFFER`, `IMAGE` and `SAMPLER`. */
import { defaultSampler, type Sampler, type Wrap } from '@tepui/simulator';
import { convertIndexedToRgb, decode } from 'fast-png';
import { AmberBuffer } from '../buffer.js';
import { readFormat, readValue, type DataType } from '../data-types.js';
import { bySnakeCase, compareOps } from '../fixed-state.js';
import { Reader, type Literal } from '../reader.js';
import type { Declarations } from './declarations.js';
import { readType } from './types.js';

export const onOrOff = (reader: Reader): boolean => reader.oneOf({ on: true, off: false }, 'on or off');
export const readExtent = (reader: Reader): number => reader.count(2 ** 16, 1);

function readData(reader: Reader, buffer: AmberBuffer, each: (item: () => void) => void): void {
  const values: Literal[] = [];
  each(() => values.push(readValue(reader, buffer.type, values.length)));
  buffer.write(0, values.length, (index) => values[index]);
}

function readTextFile(declared: Declarations, buffer: AmberBuffer): void {
  const reader = new Reader(declared.textFile());
  readData(reader, buffer, (item) => {
    while (reader.skipLines()) item();
  });
}

/** The picture as four bytes a pixel. */
function readPng(declared: Declarations, buffer: AmberBuffer): void {
  const { file, bytes } = declared.file();
  let picture;
  try {
    picture = decode(bytes);
  } catch (error) {
    return declared.reader.fail(`cannot read '${file}' as a PNG file: ${(error as Error).message}`);
  }
  const { width, height } = picture;
  const data = picture.palette ? convertIndexedToRgb(picture) : picture.data;
  if (picture.depth < 8 && !picture.palette) declared.reader.fail(`'${file}' has under 8 bits a channel`);
  const channels = data.length / (width * height);
  const sources = [
    [0, 0, 0],
    [0, 0, 0, 1],
    [0, 1, 2],
    [0, 1, 2, 3],
  ][channels - 1];
  buffer.bytes = Uint8Array.from({ length: 4 * width * height }, (_, at) => {
    const source = sources.at(at % 4);
    return source === undefined ? 255 : data[(at >> 2) * channels + source] >> (picture.depth === 16 ? 8 : 0);
  });
  buffer.resize(width, height);
}

/** What fills a buffer that has its size. */
function initializers(declared: Declarations, buffer: AmberBuffer): Record<string, () => void> {
  const { reader } = declared;
  const length = (): number => buffer.count * buffer.samples * buffer.type.scalars.length;
  const readFile = {
    TEXT: () => readTextFile(declared, buffer),
    BINARY: () => (buffer.bytes = declared.file().bytes),
    PNG: () => readPng(declared, buffer),
  };
  return {
    DATA: () => readData(reader, buffer, (item) => reader.untilEnd(item)),
    FILL: () => {
      const value = readValue(reader, buffer.type, 0);
      if (value !== 0n) buffer.write(0, length(), () => value);
    },
    SERIES_FROM: () => {
      const [start, step] = [readValue(reader, buffer.type, 0), readValue(reader.expect('INC_BY'), buffer.type, 0)];
      const isFloat = buffer.type.scalars[0].kind === 'float';
      buffer.write(0, length(), (i) =>
        isFloat ? Number(start) + i * Number(step) : BigInt(start) + BigInt(i) * BigInt(step),
      );
    },
    FILE: () =>
      (Object.hasOwn(readFile, reader.peek() ?? '') ? reader.oneOf(readFile, 'a kind of file') : readFile.PNG)(),
  };
}

function imageOptions(reader: Reader, image: { levelCount: number; samples: number }) {
  const sampleCounts = Object.fromEntries([1, 2, 4, 8, 16, 32, 64].map((count) => [count, count]));
  return {
    MIP_LEVELS: () => (image.levelCount = reader.count(16, 1)),
    SAMPLES: () => (image.samples = reader.oneOf(sampleCounts, 'a number of samples')),
  };
}

export function readBuffer(declared: Declarations): void {
  const { reader } = declared;
  const name = reader.newName(declared.buffers, 'a buffer');
  const isImage = reader.oneOf({ FORMAT: true, DATA_TYPE: false }, 'DATA_TYPE or FORMAT');
  const buffer = new AmberBuffer(name, isImage ? readFormat(reader) : readType(reader, declared.structs));
  const fillers = initializers(declared, buffer);
  declared.buffers.set(name, buffer);
  if (isImage) {
    reader.options({ ...imageOptions(reader, buffer), FILE: fillers.FILE });
  } else if (reader.accept('WIDTH')) {
    buffer.resize(readExtent(reader), readExtent(reader.expect('HEIGHT')));
    reader.options(fillers);
  } else if (reader.accept('SIZE')) {
    buffer.reserve(reader.count());
    reader.oneOf(fillers, 'FILL, SERIES_FROM or FILE')();
  } else {
    reader.oneOf({ DATA: fillers.DATA }, 'SIZE or DATA')();
  }
}

export function readImage(declared: Declarations): void {
  const { reader } = declared;
  const name = reader.newName(declared.buffers, 'a buffer');
  const image = { dim: '2d', levelCount: 1, samples: 1 };
  const given: { type?: DataType; width?: number; height?: number; depth?: number } = {};
  reader.options({
    ...imageOptions(reader, image),
    FORMAT: () => (given.type = readFormat(reader)),
    DATA_TYPE: () => (given.type = readType(reader, declared.structs)),
    DIM_1D: () => (image.dim = '1d'),
    DIM_2D: () => (image.dim = '2d'),
    DIM_3D: () => (image.dim = '3d'),
    WIDTH: () => (given.width = readExtent(reader)),
    HEIGHT: () => (given.height = readExtent(reader)),
    DEPTH: () => (given.depth = readExtent(reader)),
  });
  const { type = reader.fail('an image needs a FORMAT or a DATA_TYPE'), height = 1, depth = 1 } = given;
  const width = given.width ?? reader.fail('an image needs a WIDTH');
  const buffer = Object.assign(new AmberBuffer(name, type), image);
  buffer.resize(width, height, depth);
  declared.buffers.set(name, buffer);
  reader.options(initializers(declared, buffer));
  if (buffer.count !== width * height * depth)
    reader.fail(`there are ${buffer.count} texels for ${width * height * depth} places`);
}

const filters = bySnakeCase(['nearest', 'linear']);
const wraps: Readonly<Record<string, Wrap>> = {
  ...bySnakeCase(['repeat', 'mirrored-repeat', 'clamp-to-edge', 'clamp-to-border', 'mirror-clamp-to-edge']),
  mirrored_clamp_to_edge: 'mirror-clamp-to-edge',
};
const borderColors = Object.fromEntries(
  ['float', 'int'].flatMap((kind): [string, Sampler['borderColor']][] => [
    [`${kind}_transparent_black`, [0, 0, 0, 0]],
    [`${kind}_opaque_black`, [0, 0, 0, 1]],
    [`${kind}_opaque_white`, [1, 1, 1, 1]],
  ]),
);

export function readSampler({ reader, samplers }: Declarations): void {
  const name = reader.newName(samplers, 'a sampler');
  const wrap: [Wrap, Wrap, Wrap] = ['repeat', 'repeat', 'repeat'];
  let sampler: Sampler = { ...defaultSampler, wrap, minLod: 0, maxLod: 1, compare: 'never' };
  const set = (state: Partial<Sampler>) => (sampler = { ...sampler, ...state });
  const addressMode = (axis: number) => () => (wrap[axis] = reader.oneOf(wraps, 'an address mode'));
  reader.options({
    MAG_FILTER: () => set({ magFilter: reader.oneOf(filters, 'a filter') }),
    MIN_FILTER: () => set({ minFilter: reader.oneOf(filters, 'a filter') }),
    ADDRESS_MODE_U: addressMode(0),
    ADDRESS_MODE_V: addressMode(1),
    ADDRESS_MODE_W: addressMode(2),
    BORDER_COLOR: () => set({ borderColor: reader.oneOf(borderColors, 'a border colour') }),
    MIN_LOD: () => set({ minLod: reader.real() }),
    MAX_LOD: () => set({ maxLod: reader.real() }),
    NORMALIZED_COORDS: () => set({ unnormalized: false }),
    UNNORMALIZED_COORDS: () => set({ unnormalized: true, minLod: 0, maxLod: 0 }),
    // A device compares where the instruction does.
    COMPARE: () => onOrOff(reader),
    COMPARE_OP: () => set({ compare: reader.oneOf(compareOps, 'a comparison') }),
  });
  samplers.set(name, sampler);
}
