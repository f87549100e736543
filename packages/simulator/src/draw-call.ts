import { checkOptions, type OptionShapes } from '@tepui/core';
import type { DrawCall, RasterState } from './device.js';

/** For `drawCall`. */
export interface DrawOptions extends Partial<Omit<DrawCall, 'raster'>> {
  readonly framebuffer: DrawCall['framebuffer'];
  readonly count: number;
  readonly raster?: Partial<RasterState>;
}

const optionShapes: OptionShapes<DrawOptions> = {
  framebuffer: { width: 'count', height: 'count', colors: 'any', 'depth?': 'object' },
  count: 'count',
  'descriptors?': ['object'],
  'pushConstants?': 'bytes',
  'topology?': /^(points|patches|triangle-fan|(lines|line-strip|triangles|triangle-strip)(-adjacency)?)$/,
  'attributes?': ['object'],
  'patchVertices?': 'count',
  'defaultTessLevels?': { outer: ['number'], inner: ['number'] },
  'first?': 'count',
  'indices?': 'any',
  'baseVertex?': 'number',
  'firstInstance?': 'count',
  'instanceCount?': 'count',
  'raster?': {
    'viewport?': { x: 'number', y: 'number', width: 'number', height: 'number' },
    'nearZ?': new Set([0, -1]),
    'frontFace?': new Set(['clockwise', 'counter-clockwise']),
    'cull?': new Set(['none', 'front', 'back']),
    'provokingVertex?': new Set(['first', 'last']),
    'tessellationOrigin?': new Set(['upper-left', 'lower-left']),
    'depthTest?': { compare: /^(never|always|less|greater|(less-|greater-|not-)?equal)$/, write: 'boolean' },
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
