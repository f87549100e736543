/** How a fragment's colour is combined with the one in its target. It follows Vulkan. */
import type { OptionShapes } from '@tepui/core';

/** What one side of a blend is multiplied by. `src1` is a shader's second colour, the one with `index = 1`. */
export type BlendFactor =
  | 'zero'
  | 'one'
  | 'src-alpha-saturate'
  | `${'' | 'one-minus-'}${'src' | 'dst' | 'constant' | 'src1'}-${'color' | 'alpha'}`;

/** How the colour channels, or alpha, are blended. `min` and `max` take no factors. */
export interface BlendEquation {
  readonly op: 'add' | 'subtract' | 'reverse-subtract' | 'min' | 'max';
  readonly source: BlendFactor;
  readonly destination: BlendFactor;
}

/** How the bits of a colour are combined with those in the target. */
// prettier-ignore
export type LogicOp =
  | 'clear' | 'and' | 'and-reverse' | 'copy' | 'and-inverted' | 'no-op' | 'xor' | 'or'
  | 'nor' | 'equivalent' | 'invert' | 'or-reverse' | 'copy-inverted' | 'or-inverted' | 'nand' | 'set';

/** In the order of Vulkan's numbers, each of which is also the operation's truth table. */
// prettier-ignore
export const logicOps: readonly LogicOp[] = [
  'clear', 'and', 'and-reverse', 'copy', 'and-inverted', 'no-op', 'xor', 'or',
  'nor', 'equivalent', 'invert', 'or-reverse', 'copy-inverted', 'or-inverted', 'nand', 'set',
];

/** How a colour reaches one target. */
export interface ColorTargetState {
  /** An integer target is never blended. */
  readonly blend?: { readonly color: BlendEquation; readonly alpha: BlendEquation };
  /** A bit for each component that is written, from red up. By default all are. */
  readonly writeMask?: number;
}

const factor = /^(zero|one|src-alpha-saturate|(one-minus-)?(src1?|dst|constant)-(color|alpha))$/;
const equation = { op: /^(add|(reverse-)?subtract|min|max)$/, source: factor, destination: factor };

/** For the `checkOptions` of a target whose options hold a `ColorTargetState`. */
export const colorTargetShape: OptionShapes<ColorTargetState> = {
  'blend?': { color: equation, alpha: equation },
  'writeMask?': 'count',
};

/** A colour target, for `lowerBlend`. */
export interface BlendTarget extends ColorTargetState {
  /** How its bits are read: `unorm` by default. `srgb` is `unorm` with the sRGB curve on all but alpha. */
  readonly kind?: 'unorm' | 'snorm' | 'srgb' | 'float' | 'uint' | 'sint';
  /** The widths of red, green, blue and alpha, with 0 for one that it lacks. By default each is 8. */
  readonly bits?: readonly number[];
  /** In place of blending. A float or sRGB target then takes the colour as it is. */
  readonly logicOp?: LogicOp;
}
