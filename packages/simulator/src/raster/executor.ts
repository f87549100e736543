/**
 * What a simulated device gives the fixed-function stages: ways to run its shaders on batches held in typed arrays.
 * `drawPrimitives` does the rest of a draw.
 */
import type { FragmentBatch } from './batch.js';

/** Where each output stands in a shaded vertex, in 32-bit words. */
export const VertexWord = {
  position: 0,
  pointSize: 4,
  layer: 5,
  viewportIndex: 6,
  primitiveId: 7,
  /** Eight words: the clip distances, then the cull distances. */
  distances: 8,
  /** As the API has it. It is only passed on to the fragment shader: every pixel is shaded. */
  shadingRate: 16,
  /** Four words for each attribute. Only the executor knows what they mean. */
  attributes: 17,
} as const;

/** What the last stage before the rasterizer writes. */
export interface VertexOutputs {
  readonly attributeCount: number;
  readonly clipDistances: number;
  readonly cullDistances: number;
  readonly writesPointSize: boolean;
}

/** Shaded vertices, all zeros at first. Vertex `n` starts at word `n * stride`. */
export class Vertices {
  readonly stride: number;
  readonly words: Uint32Array;
  readonly floats: Float32Array;

  constructor(
    readonly count: number,
    attributeCount: number,
  ) {
    this.stride = VertexWord.attributes + 4 * attributeCount;
    this.words = new Uint32Array(count * this.stride);
    this.floats = new Float32Array(this.words.buffer);
  }
}

export interface VertexExecutor {
  readonly outputs: VertexOutputs;
  /** Fetches and shades any number of vertices. Both kinds of index already include the draw's base. */
  shade(vertexIndices: Uint32Array, instanceIndex: number): Vertices;
}

export interface FragmentExecutor {
  /** The most lanes to give it at once: a multiple of 4. */
  readonly capacity: number;
  /** A bit for each colour target that it writes. This and the next two are read after each batch. */
  readonly colorTargets: number;
  readonly writesDepth: boolean;
  readonly writesStencil?: boolean;
  /** Whether depth and stencil are tested and written before the shader runs, and not after. */
  readonly earlyFragmentTests: boolean;
  /** Whether it runs for each sample, and not for each pixel. */
  readonly perSample?: boolean;
  /** If its hardware turns alpha to coverage on, and takes the alpha by a way of its own: that alpha, by lane. */
  readonly coverageAlphas?: Float32Array;
  shade(batch: FragmentBatch): void;
}
