/**
 * From shaded vertices to pixels.
 *
 * Every primitive is drawn as a convex outline: a triangle as what clipping leaves of it, a line as a parallelogram,
 * and a point as a square. `coverage.ts` scans the outline two rows at a time, and gives 2x2 quads. `interpolation.ts`
 * gives depth and vertex weights as planes over the window. Those come from the unclipped vertices, so clipping decides
 * only which pixels are drawn. `fragments.ts` gathers the quads into batches, and has them shaded, tested and written.
 */
import type { DrawCall, RasterState } from '../device.js';
import type { Image } from '../resources.js';
import { clamp } from '../texture/texel.js';
import { assemble, withoutAdjacency, type PrimitiveList } from './assemble.js';
import { clipLine, clipTriangle, cuttingPlanes, weigh, type Distances, type Weights } from './clip.js';
import { coverConservatively, coverOutline, lineOutline, squareOutline, type Bounds, type Point } from './coverage.js';
import { depthBiasOf } from './depth-stencil.js';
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
  partInterpolation,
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
  writesDepth: false,
  earlyFragmentTests: true,
  shade: () => undefined,
};

export class Rasterizer {
  private readonly state: RasterState;
  private readonly bounds: Bounds;
  private readonly depthImage: Image | undefined;
  private readonly fragments: FragmentStage;

  constructor(
    call: DrawCall,
    private readonly outputs: VertexOutputs,
    fragment = depthOnly,
  ) {
    this.state = call.raster;
    this.bounds = boundsOf(call);
    this.depthImage = call.framebuffer.depth;
    this.fragments = new FragmentStage(fragment, call);
  }

  /** Draws points, lines or triangles. They are numbered from 0, unless all have the given `primitiveId`. */
  draw(vertices: Vertices, { size, indices }: PrimitiveList, primitiveId?: number): void {
    if (this.state.discard) return;
    const { batch } = this.fragments;
    batch.vertices = vertices;
    batch.size = size;
    batch.firstCorner = this.state.provokingVertex === 'last' ? 1 % size : 0;
    for (let first = 0; first < indices.length; first += size) {
      const corners = indices.slice(first, first + size).map((index) => index * vertices.stride);
      // A rotation brings the provoking vertex to the front, and keeps the winding.
      if (this.state.provokingVertex === 'last') corners.unshift(...corners.splice(-1));
      const planes = cuttingPlanes(vertices, corners, this.outputs, this.state);
      if (!planes) continue;

      batch.corners.fill(corners[0]).set(corners);
      batch.primitiveId = primitiveId ?? first / size;
      batch.layer = vertices.words[corners[0] + VertexWord.layer];
      batch.frontFacing = true;
      batch.depthBias = 0;
      const window = corners.map((at) => this.toWindow(vertices.floats, at));
      if (size === 3) this.drawTriangle(window, planes);
      else if (size === 2) this.drawLine(window, planes, lineInterpolation(window[0], window[1]));
      else this.drawPoint(window[0], this.pointSize(0), pointInterpolation(window[0], this.pointSize(0)));
    }
  }

  private toWindow(floats: Float32Array, at: number): WindowVertex {
    const { viewport, nearZ } = this.state;
    const { minDepth = 0, maxDepth = 1 } = viewport;
    const w = floats[at + 3];
    return {
      x: viewport.x * w + ((floats[at] + w) * viewport.width) / 2,
      y: viewport.y * w + ((floats[at + 1] + w) * viewport.height) / 2,
      z: minDepth * w + ((floats[at + 2] - nearZ * w) / (1 - nearZ)) * (maxDepth - minDepth),
      w,
    };
  }

  private drawTriangle(vertices: readonly WindowVertex[], planes: readonly Distances[]): void {
    const { frontFace, cull, polygonMode = 'fill', depthBias } = this.state;
    const { batch } = this.fragments;
    const turn = orientation(vertices);
    batch.frontFacing = turn > 0 === (frontFace === 'clockwise');
    if (turn === 0 || cull.includes(batch.frontFacing ? 'front' : 'back')) return;
    const interpolation = triangleInterpolation(vertices);
    if (depthBias) {
      const largest = Math.max(...vertices.map(({ z, w }) => Math.abs(z / w)));
      batch.depthBias = depthBiasOf(this.state, this.depthImage, interpolation.z, largest);
    }
    if (polygonMode === 'fill') {
      const outline = clipTriangle(planes).map((weights) => project(vertices, weights));
      this.fill(outline, interpolation);
      return;
    }
    for (let corner = 0; corner < 3; corner++) {
      const part = polygonMode === 'line' ? [corner, (corner + 1) % 3] : [corner];
      const ofPart = <T>(values: readonly T[]): T[] => part.map((index) => values[index]);
      const weights = partInterpolation(vertices, part);
      if (polygonMode === 'line') this.drawLine(ofPart(vertices), planes.map(ofPart), weights);
      else if (planes.every((plane) => plane[corner] >= 0))
        this.drawPoint(vertices[corner], this.pointSize(corner), weights);
    }
  }

  private drawLine(vertices: readonly WindowVertex[], planes: readonly Distances[], weights: Interpolation): void {
    const ends = clipLine(planes).map((end) => project(vertices, end));
    const isRectangle = this.fragments.batch.samplePositions.length > 1;
    if (ends.length) this.fill(lineOutline(ends[0], ends[1], this.state.lineWidth ?? 1, isRectangle), weights);
  }

  private drawPoint(vertex: WindowVertex, size: number, weights: Interpolation): void {
    this.fill(squareOutline(project([vertex], [1, 0, 0]), size), weights);
  }

  private pointSize(corner: number): number {
    const { vertices, corners } = this.fragments.batch;
    const written = vertices.floats[corners[corner] + VertexWord.pointSize];
    return this.outputs.writesPointSize ? clamp(written, 1, maxPointSize) : 1;
  }

  private fill(outline: readonly Point[], interpolation: Interpolation): void {
    if (!outline.every(({ x, y }) => Number.isFinite(x + y))) return;
    const { batch } = this.fragments;
    batch.interpolation = interpolation;
    const { conservative } = this.state;
    if (conservative)
      coverConservatively(outline, conservative, batch.samplePositions.length, this.bounds, this.fragments);
    else coverOutline(outline, batch.samplePositions, this.bounds, this.fragments);
    this.fragments.flush();
  }
}

/** The pixels whose centres are in all of the framebuffer, the viewport and the scissor. */
function boundsOf({ framebuffer, raster: { viewport, scissor = viewport } }: DrawCall): Bounds {
  const rectangles = [{ x: 0, y: 0, width: framebuffer.width, height: framebuffer.height }, viewport, scissor];
  const pixel = (edge: number): number => Math.ceil(edge - 0.5);
  return {
    left: pixel(Math.max(...rectangles.map(({ x }) => x))),
    top: pixel(Math.max(...rectangles.map(({ y, height }) => Math.min(y, y + height)))),
    right: pixel(Math.min(...rectangles.map(({ x, width }) => x + width))),
    bottom: pixel(Math.min(...rectangles.map(({ y, height }) => Math.max(y, y + height)))),
  };
}

function project(vertices: readonly WindowVertex[], weights: Weights): Point {
  const blend = (axis: keyof WindowVertex): number =>
    weigh(
      weights,
      vertices.map((vertex) => vertex[axis]),
    );
  return { x: blend('x') / blend('w'), y: blend('y') / blend('w') };
}
