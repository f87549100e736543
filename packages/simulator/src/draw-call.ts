import type { DrawCall, RasterState } from './device.js';

/** For `drawCall`. */
export interface DrawOptions extends Partial<Omit<DrawCall, 'raster'>> {
  readonly framebuffer: DrawCall['framebuffer'];
  readonly count: number;
  readonly raster?: Partial<RasterState>;
}

/** By default: one instance of a list of triangles, over the whole framebuffer, unculled, by Vulkan's conventions. */
export function drawCall(options: DrawOptions): DrawCall {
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
