/** The state of what follows the fragment shader: coverage, the stencil test and blending. It follows Vulkan's. */
import type { ColorTargetState, LogicOp } from '@tepui/lowering-passes';
import type { CompareOp } from './resources.js';

/** How colours reach the framebuffer. */
export interface ColorState {
  /** By output location. */
  readonly targets: readonly ColorTargetState[];
  readonly blendConstants?: readonly [number, number, number, number];
  /** In place of blending. Float and sRGB targets then take the colour as it is. */
  readonly logicOp?: LogicOp;
}

/** The number of samples is that of the framebuffer's images. They lie at Vulkan's standard positions. */
export interface MultisampleState {
  /** Runs the fragment shader for each sample, even if it does not ask for that. */
  readonly sampleShading?: boolean;
  /** A bit for each sample that may be written. */
  readonly sampleMask?: number;
  readonly alphaToCoverage?: boolean;
}

/** What becomes of a stencil value. */
export type StencilOp = 'keep' | 'zero' | 'replace' | 'invert' | `${'increment' | 'decrement'}-and-${'clamp' | 'wrap'}`;

/** The stencil test of the primitives that face one way. A shader may export the reference. */
export interface StencilFace {
  readonly compare: CompareOp;
  readonly reference: number;
  readonly compareMask: number;
  readonly writeMask: number;
  readonly fail: StencilOp;
  readonly depthFail: StencilOp;
  readonly pass: StencilOp;
}

/** What is added to the depth of a triangle. */
export interface DepthBias {
  /** In the least steps that the depth image resolves. */
  readonly constant: number;
  /** Times the triangle's steepest change of depth in one pixel. */
  readonly slope: number;
  /** The bias goes no further from 0 than this, unless this is 0. */
  readonly clamp: number;
}
