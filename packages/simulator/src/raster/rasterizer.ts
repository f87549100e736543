/**
 * From shaded vertices to pixels.
 *
 * Every primitive is drawn as a convex outline: a triangle as what clipping leaves of it, a line as a parallelogram,
 * and a point as a square. `coverage.ts` scans the outline two rows at a time, and gives 2x2 quads. `interpolation.ts`
 * gives depth and vertex weights as planes over the window. Those come from the unclipped vertices, so clipping decides
 * only which pixels are drawn. `fragments.ts` gathers the quads into batches, shades them and writes them.
 */
import { UnsupportedByDevice, type DrawCall, type RasterState } from '../device.js';
import { clamp } from '../texture/texel.js';
import { assemble, withoutAdjacency, type PrimitiveList } from './assemble.js';
import { clipLine, clipTriangle, cuttingPlanes, weigh, type Distances, type Weights } from './clip.js';
import { coverOutline, lineOutline, squareOutline, type Bounds, type Point } from './coverage.js';
import {
  VertexWord,
  type FragmentExecutor,
  type VertexExecutor,
  type VertexOutputs,
  type Vertices,
} from './executor.js';
import { FragmentStage } from './fragments.js';
import {
  lineInterpolation,
  orientation,
  pointInterpolation,
  triangleInterpolation,
  type Interpolation,
  type WindowVertex,
} from './interpolation.js';
import { vertexIndices } from './vertex-input.js';

const maxPointSize = 2048;

/** Runs a draw that has only a vertex shader, and perhaps a fragment shader. */
export function drawPrimitives(call: DrawCall, vertex: VertexExecutor, fragment: FragmentExecutor | undefined): void {
  const rasterizer = new Rasterizer(call, vertex.outputs, fragment);
  const primitives = withoutAdjacency(assemble(call.topology, call.count, call.raster.provokingVertex));
  const indices = vertexIndices(call);
  for (let instance = 0; instance < call.instanceCount; instance++) {
    rasterizer.draw(vertex.shade(indices, call.firstInstance + instance), primitives);
  }
}

const depthOnly: FragmentExecutor = {
  capacity: 256,
  colorTargets: 0,
  earlyFragmentTests: true,
  shade: () => undefined,
};

export class Rasterizer {
  private readonly state: RasterState;
  private readonly bounds: Bounds;
  private readonly fragments: FragmentStage;

  constructor(
    { raster, framebuffer }: DrawCall,
    private readonly outputs: VertexOutputs,
    fragment = depthOnly,
  ) {
    if (framebuffer.colors.some(({ samples }) => samples > 1)) {
      throw new UnsupportedByDevice('the simulator does not draw to multisample images');
    }
    const { x, y, width, height } = raster.viewport;
    this.state = raster;
    this.bounds = {
      left: Math.max(0, x),
      top: Math.max(0, Math.min(y, y + height)),
      right: Math.min(framebuffer.width, x + width),
      bottom: Math.min(framebuffer.height, Math.max(y, y + height)),
    };
    this.fragments = new FragmentStage(fragment, framebuffer, raster.depthTest);
  }

  /** Draws points, lines or triangles. They are numbered from 0, unless all have the given `primitiveId`. */
  draw(vertices: Vertices, { size, indices }: PrimitiveList, primitiveId?: number): void {
    const { batch } = this.fragments;
    batch.vertices = vertices;
    batch.size = size;
    batch.firstCorner = this.state.provokingVertex === 'last' ? 1 % size : 0;
    for (let first = 0; first < indices.length; first += size) {
      const corners = indices.slice(first, first + size).map((index) => index * vertices.stride);
      // A rotation brings the provoking vertex to the front, and keeps the winding.
      if (this.state.provokingVertex === 'last') corners.unshift(...corners.splice(-1));
      const planes = cuttingPlanes(vertices, corners, this.outputs, this.state.nearZ);
      if (!planes) continue;

      batch.corners.fill(corners[0]).set(corners);
      batch.primitiveId = primitiveId ?? first / size;
      batch.layer = vertices.words[corners[0] + VertexWord.layer];
      batch.frontFacing = true;
      const window = corners.map((at) => this.toWindow(vertices.floats, at));
      if (size === 3) this.drawTriangle(window, planes);
      else if (size === 2) this.drawLine(window, planes);
      else this.drawPoint(window[0], vertices.floats[corners[0] + VertexWord.pointSize]);
    }
  }

  private toWindow(floats: Float32Array, at: number): WindowVertex {
    const { viewport, nearZ } = this.state;
    const w = floats[at + 3];
    return {
      x: viewport.x * w + ((floats[at] + w) * viewport.width) / 2,
      y: viewport.y * w + ((floats[at + 1] + w) * viewport.height) / 2,
      z: (floats[at + 2] - nearZ * w) / (1 - nearZ),
      w,
    };
  }

  private drawTriangle(vertices: readonly WindowVertex[], planes: readonly Distances[]): void {
    const turn = orientation(vertices);
    const frontFacing = turn > 0 === (this.state.frontFace === 'clockwise');
    if (turn === 0 || this.state.cull === (frontFacing ? 'front' : 'back')) return;
    this.fragments.batch.frontFacing = frontFacing;
    const outline = clipTriangle(planes).map((weights) => project(vertices, weights));
    this.fill(outline, triangleInterpolation(vertices));
  }

  private drawLine(vertices: readonly WindowVertex[], planes: readonly Distances[]): void {
    const ends = clipLine(planes).map((weights) => project(vertices, weights));
    if (ends.length) this.fill(lineOutline(ends[0], ends[1]), lineInterpolation(vertices[0], vertices[1]));
  }

  private drawPoint(vertex: WindowVertex, writtenSize: number): void {
    const size = this.outputs.writesPointSize ? clamp(writtenSize, 1, maxPointSize) : 1;
    this.fill(squareOutline(project([vertex], [1, 0, 0]), size), pointInterpolation(vertex, size));
  }

  private fill(outline: readonly Point[], interpolation: Interpolation): void {
    if (!outline.every(({ x, y }) => Number.isFinite(x + y))) return;
    this.fragments.interpolation = interpolation;
    coverOutline(outline, this.bounds, this.fragments);
    this.fragments.flush();
  }
}

function project(vertices: readonly WindowVertex[], weights: Weights): Point {
  const blend = (axis: keyof WindowVertex): number =>
    weigh(
      weights,
      vertices.map((vertex) => vertex[axis]),
    );
  return { x: blend('x') / blend('w'), y: blend('y') / blend('w') };
}
