/**
 * What a simulated device gives the fixed-function stages: ways to run its shaders on batches held in typed arrays.
 * `drawPrimitives` does the rest of a draw.
 */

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

export const maxColorTargets = 8;

/**
 * Whole 2x2 quads of one primitive. The lanes of a quad are (x, y), (x + 1, y), (x, y + 1) and (x + 1, y + 1).
 *
 * An attribute is `p0 + i * (p1 - p0) + j * (p2 - p0)`, where `p0` is its value at the provoking vertex. A point has
 * the same vertex three times, and its `i` and `j` are its sprite coordinate.
 */
export class FragmentBatch {
  /** How many lanes are in use: a multiple of 4. */
  count = 0;
  vertices = new Vertices(0, 0);
  /** The first word of each of the primitive's vertices. */
  readonly corners = new Uint32Array(3);
  /** How many vertices the primitive has, and which of `corners` the API counts first. The others follow in a ring. */
  size = 3;
  firstCorner = 0;
  frontFacing = true;
  /** Counted within the instance. A geometry shader's own value is in the provoking vertex. */
  primitiveId = 0;
  layer = 0;

  readonly x: Int32Array;
  readonly y: Int32Array;
  /** The window depth. A shader that writes depth replaces it. */
  readonly z: Float32Array;
  /** 1 / w, which is `gl_FragCoord.w`. */
  readonly inverseW: Float32Array;
  /** At pixel centres, which with one sample are also the centroid and sample positions. */
  readonly perspectiveI: Float32Array;
  readonly perspectiveJ: Float32Array;
  readonly linearI: Float32Array;
  readonly linearJ: Float32Array;
  /** 1 for a covered pixel and 0 for a helper lane. The executor clears it for the lanes that are discarded. */
  readonly coverage: Uint8Array;
  /** The executor's output: the 32-bit floats or integers at `(target * 4 + component) * capacity + lane`. */
  readonly colors: Uint32Array;

  constructor(readonly capacity: number) {
    this.x = new Int32Array(capacity);
    this.y = new Int32Array(capacity);
    this.z = new Float32Array(capacity);
    this.inverseW = new Float32Array(capacity);
    this.perspectiveI = new Float32Array(capacity);
    this.perspectiveJ = new Float32Array(capacity);
    this.linearI = new Float32Array(capacity);
    this.linearJ = new Float32Array(capacity);
    this.coverage = new Uint8Array(capacity);
    this.colors = new Uint32Array(maxColorTargets * 4 * capacity);
  }
}

export interface FragmentExecutor {
  /** The most lanes to give it at once: a multiple of 4. */
  readonly capacity: number;
  /** A bit for each colour target that it writes. It is read after each batch. */
  readonly colorTargets: number;
  /** Whether depth is tested and written before the shader runs, and not after. */
  readonly earlyFragmentTests: boolean;
  shade(batch: FragmentBatch): void;
}
