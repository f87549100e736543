import { checkOptions, type OptionShapes } from '@tepui/core';
import { colorTargetShape, logicOps } from '@tepui/lowering-passes';
import type { DrawCall, RasterState } from './device.js';

/** For `drawCall`. */
export interface DrawOptions extends Partial<Omit<DrawCall, 'raster'>> {
  readonly framebuffer: DrawCall['framebuffer'];
  readonly count: number;
  readonly raster?: Partial<RasterState>;
}

const rectangle = { x: 'number', y: 'number', width: 'number', height: 'number' } as const;
const compare = /^(never|always|less|greater|(less-|greater-|not-)?equal)$/;
const stencilOp = /^(keep|zero|replace|invert|(in|de)crement-and-(clamp|wrap))$/;
const stencilFace = {
  compare,
  reference: 'count',
  compareMask: 'count',
  writeMask: 'count',
  fail: stencilOp,
  depthFail: stencilOp,
  pass: stencilOp,
} as const;

const optionShapes: OptionShapes<DrawOptions> = {
  framebuffer: {
    width: 'count',
    height: 'count',
    colors: 'any',
    'depth?': 'object',
    'stencil?': 'object',
    'resolves?': 'any',
  },
  count: 'count',
  'descriptors?': ['object'],
  'pushConstants?': 'bytes',
  'topology?': /^(points|patches|triangle-fan|(lines|line-strip|triangles|triangle-strip)(-adjacency)?)$/,
  'attributes?': ['object'],
  'patchVertices?': 'count',
  'defaultTessLevels?': { outer: ['number'], inner: ['number'] },
  'color?': {
    targets: [colorTargetShape],
    'blendConstants?': ['number'],
    'logicOp?': new Set(logicOps),
  },
  'multisample?': { 'sampleShading?': 'boolean', 'sampleMask?': 'count', 'alphaToCoverage?': 'boolean' },
  'transformFeedback?': { buffers: 'any', bytes: ['count'], generated: ['count'], written: ['count'] },
  'first?': 'count',
  'indices?': 'any',
  'baseVertex?': 'number',
  'firstInstance?': 'count',
  'instanceCount?': 'count',
  'raster?': {
    'viewport?': { ...rectangle, 'minDepth?': 'number', 'maxDepth?': 'number' },
    'nearZ?': new Set([0, -1]),
    'frontFace?': new Set(['clockwise', 'counter-clockwise']),
    'cull?': new Set(['none', 'front', 'back', 'front-and-back']),
    'provokingVertex?': new Set(['first', 'last']),
    'tessellationOrigin?': new Set(['upper-left', 'lower-left']),
    'depthTest?': { compare, write: 'boolean' },
    'depthClamp?': 'boolean',
    'unrestrictedDepth?': 'boolean',
    'depthBias?': { constant: 'number', slope: 'number', clamp: 'number' },
    'depthBounds?': { min: 'number', max: 'number' },
    'stencilTest?': { front: stencilFace, back: stencilFace },
    'scissor?': rectangle,
    'polygonMode?': new Set(['fill', 'line', 'point']),
    'lineWidth?': 'number',
    'conservative?': new Set(['overestimate', 'underestimate']),
    'discard?': 'boolean',
  },
};

/** By default: one instance of a list of triangles, over the whole framebuffer, unculled, by Vulkan's conventions. */
export function drawCall(options: DrawOptions): DrawCall {
  checkOptions(options, optionShapes);
  const { width, height } = options.framebuffer;
  return {
    descriptors: [],
    topology: 'triangles',
    attributes: [],
    patchVertices: 0,
    first: 0,
    baseVertex: 0,
    firstInstance: 0,
    instanceCount: 1,
    ...options,
    raster: {
      viewport: { x: 0, y: 0, width, height },
      nearZ: 0,
      frontFace: 'counter-clockwise',
      cull: 'none',
      provokingVertex: 'first',
      tessellationOrigin: 'upper-left',
      ...options.raster,
    },
  };
}
