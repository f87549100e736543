/** The words of the uniform stream that hold a driver's stencil state and border colours. */
import { checkOptions, type OptionShapes } from '@tepui/core';
import { compareOps, type CompareOp } from './abi.js';
import { maxDepth, textureFormats, toBytes, type TextureFormat } from './formats.js';

/** What becomes of a stencil value. */
export type StencilOp = 'keep' | 'zero' | 'replace' | 'invert' | `${'increment' | 'decrement'}-and-${'clamp' | 'wrap'}`;

/** The stencil test of the primitives that face one way. Only the low eight bits of each number count. */
export interface StencilFace {
  readonly compare: CompareOp;
  readonly reference: number;
  readonly compareMask: number;
  readonly writeMask: number;
  readonly fail: StencilOp;
  readonly depthFail: StencilOp;
  readonly pass: StencilOp;
}

// The hardware's number for each of these is its place in the list.
// prettier-ignore
const stencilOps: readonly StencilOp[] = [
  'zero', 'keep', 'replace', 'increment-and-clamp', 'decrement-and-clamp', 'invert', 'increment-and-wrap',
  'decrement-and-wrap',
];
const shortWriteMasks = [0x01, 0x03, 0x0f, 0xff];

/** A word's top two bits say which faces it is for. With neither, it holds the write masks of both. */
const faceBits = { front: 1 << 30, back: 2 << 30 };

function faceWord({ compare, reference, compareMask, writeMask, fail, depthFail, pass }: StencilFace): number {
  const ops = stencilOps.indexOf(fail) | (stencilOps.indexOf(pass) << 3) | (stencilOps.indexOf(depthFail) << 6);
  const test = (compareMask & 255) | ((reference & 255) << 8) | (compareOps.indexOf(compare) << 16);
  return test | (ops << 19) | (Math.max(shortWriteMasks.indexOf(writeMask & 255), 0) << 28);
}

/** The one to three words that the `stencil-setup` uniforms take. Their number is the option `stencilWords`. */
export function buildStencilSetup(front: StencilFace, back = front): Uint32Array {
  const op = new Set(stencilOps);
  const numbers = { reference: 'count', compareMask: 'count', writeMask: 'count' } as const;
  const face: OptionShapes<StencilFace> = {
    compare: new Set(compareOps),
    ...numbers,
    fail: op,
    depthFail: op,
    pass: op,
  };
  checkOptions({ front, back }, { front: face, back: face });
  const [first, second] = [front, back].map(faceWord);
  const words =
    first === second ? [first | faceBits.front | faceBits.back] : [first | faceBits.front, second | faceBits.back];
  const masks = [front.writeMask & 255, back.writeMask & 255];
  if (!masks.every((mask) => shortWriteMasks.includes(mask))) words.push(masks[0] | (masks[1] << 8));
  return Uint32Array.from(words);
}

/** The word that a `texture-border` uniform takes: `color`, or the depth in its red, as a texel of the format. */
export function buildTextureBorder(color: readonly number[], format: TextureFormat = 'rgba8unorm'): number {
  checkOptions({ color, format }, { color: ['number'], format: new Set(Object.keys(textureFormats)) });
  const layout = textureFormats[format];
  const clamped = color.map((value) => Math.min(Math.max(value, 0), 1));
  if (layout.encoding === 'depth') return Math.round(Math.fround(Math.fround(clamped[0]) * maxDepth)) * 256;
  const curve = (x: number) => (x > 0.0031308 ? 1.055 * x ** (1 / 2.4) - 0.055 : 12.92 * x);
  const stored = clamped.map((value, i) => (layout.encoding === 'srgb' && i < 3 ? curve(value) : value));
  return toBytes(layout, stored).reduce<number>(
    (word, value = 0, byte) => word + Math.round(value * 255) * 256 ** byte,
    0,
  );
}
