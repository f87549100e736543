import type { Stage } from '@tepui/core';
import type { RasterState, TransformFeedback } from '@tepui/simulator';
import { TestFailure } from '../outcome.js';
import type { VertexColumn, VertexData } from '../script/vertex-data.js';
import { bindAttributes } from './attributes.js';
import { bindDescriptors } from './descriptors.js';
import type { DrawingMode } from './primitives.js';
import type { Program } from './program.js';
import type { GlState } from './state.js';

export interface Draw {
  readonly mode: DrawingMode;
  readonly first: number;
  readonly count: number;
  readonly instanceCount?: number;
  readonly firstInstance?: number;
  /** With these, `first` and `count` select from them. */
  readonly elements?: readonly number[];
  readonly baseVertex?: number;
  /** Arrays that replace the test's own. */
  readonly columns?: readonly VertexColumn[];
  readonly patchVertices?: number;
  readonly transformFeedback?: TransformFeedback;
}

/** What a test's commands act on: as much of an OpenGL context as they need, over a device. */
export class Context {
  constructor(
    readonly state: GlState,
    readonly program: Program,
    readonly vertexData: VertexData | undefined,
    /** The `[elements]` section. */
    readonly elements: readonly number[],
  ) {}

  dispatch(workgroups: readonly [number, number, number]): void {
    const { reflection, executable } = this.program.linked();
    if (reflection.stages.at(0)?.stage !== 'compute') throw new TestFailure('the program has no compute shader');
    const descriptors = bindDescriptors(reflection, this.state, this.program.uniforms());
    executable().dispatch({ workgroups, descriptors });
  }

  draw(draw: Draw): void {
    const { state, program } = this;
    const { mode, first, count, elements, baseVertex = 0, firstInstance = 0, instanceCount = 1 } = draw;
    const vertexData = draw.columns && this.vertexData && this.vertexData.count < count ? undefined : this.vertexData;
    const columns = [...(vertexData?.columns ?? []), ...(draw.columns ?? [])];
    const { reflection } = program.variant(mode);
    const has = (wanted: Stage) => reflection.stages.some(({ stage }) => stage === wanted);
    if (!has('vertex')) throw new TestFailure('the program has no vertex shader');
    if ((mode.topology === 'patches') !== has('tess-eval'))
      throw new TestFailure('patches, and only patches, are drawn with a tessellation evaluation shader');
    const pipeline = {
      topology: mode.topology,
      attributes: bindAttributes(reflection, state, columns),
      descriptors: bindDescriptors(reflection, state, program.uniforms()),
      framebuffer: state.drawFramebuffer,
      patchVertices: draw.patchVertices ?? state.patchVertices,
      defaultTessLevels: state.defaultTessLevels,
    };
    const { executable } = program.variant(mode, pipeline);

    const reordered = mode.order?.(count).map((i) => elements?.[first + i] ?? first + i);
    const indices = reordered ?? elements;
    executable().draw({
      ...pipeline,
      raster: { ...rasterState(state), discard: draw.transformFeedback !== undefined },
      first: reordered ? 0 : first,
      count: reordered?.length ?? count,
      indices: indices && Uint32Array.from(indices),
      baseVertex,
      firstInstance,
      instanceCount,
      transformFeedback: draw.transformFeedback,
    });
  }
}

function rasterState({ window, provokingVertex, enabled, depthFunction }: GlState): RasterState {
  return {
    // A test cannot move the viewport, not even by drawing to a texture.
    viewport: { x: 0, y: 0, width: window.width, height: window.height },
    nearZ: -1,
    frontFace: 'clockwise',
    cull: 'none',
    provokingVertex,
    tessellationOrigin: 'lower-left',
    depthTest: enabled.has('GL_DEPTH_TEST') ? { compare: depthFunction, write: true } : undefined,
  };
}
