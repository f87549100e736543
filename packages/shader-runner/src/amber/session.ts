/** Carries out a script's dispatches, draws and clears on a device. */
import { drawCall, formatInfo, type DrawCall, type Executable, type Image } from '@tepui/simulator';
import type { PipelineState, Topology, VertexAttribute } from '@tepui/simulator';
import { Texel } from '@tepui/simulator/unstable';
import { TestFailure } from '../outcome.js';
import type { Toolchain } from '../toolchain.js';
import { colorState, rasterState } from './fixed-state.js';
import { compileShaders, type Shaders } from './programs.js';
import { atLine } from './reader.js';
import { attributesOf, bindingsOf, framebufferOf, indicesOf } from './resources.js';
import type { Pipeline, Step } from './script.js';

export interface ArrayDraw {
  readonly topology: Topology;
  readonly isIndexed: boolean;
  /** With indices, Amber adds this to each of them, and starts at the first. */
  readonly start: number;
  /** By default, up to the last vertex or index. */
  readonly count?: number;
  readonly firstInstance?: number;
  readonly instanceCount?: number;
}

type Geometry = Pick<DrawCall, 'topology' | 'attributes' | 'count'> & Partial<Omit<DrawCall, 'raster'>>;

const restartIndex = 0xffffffff;

export class Session {
  /** The first colour of the last pipeline that was drawn with or cleared. */
  picture: Image | undefined = undefined;
  /** By the shaders, and then by the options that they were compiled with. */
  private readonly executables = new Map<Shaders, Map<string, Executable>>();

  constructor(
    private readonly toolchain: Toolchain,
    private readonly hasUnrestrictedDepth: boolean,
  ) {}

  run(steps: readonly Step[]): void {
    for (const { line, action } of steps) atLine(line, () => action(this));
  }

  dispatch(pipeline: Pipeline, workgroups: readonly [number, number, number]): void {
    this.executable(pipeline.shaders, true).dispatch({ ...bindingsOf(pipeline), workgroups });
  }

  /** Draws with these positions at location 0, in place of the pipeline's vertex data. */
  drawPositions(pipeline: Pipeline, topology: Topology, positions: readonly number[], patchVertices?: number): void {
    const data = new Uint8Array(Float32Array.from(positions).buffer);
    const attribute: VertexAttribute = {
      location: 0,
      format: 'rg32float',
      data,
      offset: 0,
      stride: 8,
      perInstance: false,
    };
    const count = positions.length / 2;
    this.draw(pipeline, { topology, attributes: [attribute], count, ...(patchVertices && { patchVertices }) });
  }

  drawArrays(
    pipeline: Pipeline,
    { topology, isIndexed, start, count, firstInstance = 0, instanceCount = 1 }: ArrayDraw,
  ) {
    const common = { topology, attributes: attributesOf(pipeline.vertexData), firstInstance, instanceCount };
    if (!isIndexed) {
      const available = [...pipeline.vertexData.values()].at(0)?.buffer.count ?? 0;
      this.draw(pipeline, { ...common, first: start, count: count ?? Math.max(available - start, 0) });
      return;
    }
    if (!pipeline.indices) throw new TestFailure('the pipeline has no indices');
    const indices = indicesOf(pipeline.indices);
    const end = count ?? indices.length - start;
    if (end > indices.length) throw new TestFailure(`the pipeline has only ${indices.length} indices`);
    for (let first = 0, next; first < end; first = next + 1) {
      const restart = pipeline.state.primitiveRestart ? indices.indexOf(restartIndex, first) : -1;
      next = restart < 0 ? end : Math.min(restart, end);
      this.draw(pipeline, { ...common, indices, first, count: next - first, baseVertex: start });
    }
  }

  clear(pipeline: Pipeline): void {
    const { colors, resolves = [], depth, stencil } = this.framebuffer(pipeline);
    for (const image of [...colors, ...resolves]) if (image) fill(image, pipeline.clearColor);
    if (depth) fill(depth, [pipeline.clearDepth]);
    stencil?.levels[0].fill(pipeline.clearStencil);
  }

  /** A pipeline that never runs must still compile. */
  compileIfUnused({ shaders }: Pipeline): void {
    if (this.executables.has(shaders)) return;
    for (const part of [ofKind(shaders, true), ofKind(shaders, false)])
      if (part.size > 0) compileShaders(part, this.toolchain);
  }

  dispose(): void {
    for (const variants of this.executables.values())
      for (const executable of variants.values()) executable.dispose?.();
  }

  private framebuffer(pipeline: Pipeline) {
    const framebuffer = framebufferOf(pipeline);
    this.picture = framebuffer.resolves?.at(0) ?? framebuffer.colors.at(0);
    return framebuffer;
  }

  private draw(pipeline: Pipeline, geometry: Geometry): void {
    const { shaders, state } = pipeline;
    if (!shaders.has('vertex')) throw new TestFailure('the pipeline has no vertex shader');
    if ((geometry.topology === 'patches') !== shaders.has('tess-eval'))
      throw new TestFailure('patches, and only patches, are drawn with a tessellation evaluation shader');
    const framebuffer = this.framebuffer(pipeline);
    const call = drawCall({
      ...bindingsOf(pipeline),
      framebuffer,
      patchVertices: state.patchVertices,
      color: colorState(state, framebuffer.colors.length),
      raster: { ...rasterState(state), unrestrictedDepth: this.hasUnrestrictedDepth },
      ...geometry,
    });
    this.executable(shaders, false, call).draw(call);
  }

  private executable(shaders: Shaders, isCompute: boolean, state?: PipelineState): Executable {
    const { device } = this.toolchain;
    const part = ofKind(shaders, isCompute);
    if (part.size === 0) throw new TestFailure('the pipeline has no compute shader');
    const variants = this.executables.get(shaders) ?? new Map<string, Executable>();
    const key = JSON.stringify([isCompute, device.compileOptions(state)]);
    const executable = variants.get(key) ?? device.load(compileShaders(part, this.toolchain, state));
    this.executables.set(shaders, variants.set(key, executable));
    return executable;
  }
}

/** A VkScript file's one pipeline may hold a compute shader beside the others. */
const ofKind = (shaders: Shaders, isCompute: boolean): Shaders =>
  new Map([...shaders].filter(([stage]) => (stage === 'compute') === isCompute));

/** Amber gives Vulkan floats, whose bits an integer format takes as they are. */
function fill({ format, levels: [bytes] }: Image, values: readonly number[]): void {
  const info = formatInfo(format);
  const texel = new Texel();
  texel.floats.set(values);
  texel.write(info, bytes, 0);
  for (let filled = info.bytes; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
}
