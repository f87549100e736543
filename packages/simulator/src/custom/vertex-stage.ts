import type { Api } from '@tepui/core';
import type { DrawCall } from '../device.js';
import { VertexWord, Vertices, type VertexExecutor } from '../raster/executor.js';
import { baseVertexOf, fetchAttribute } from '../raster/vertex-input.js';
import { Texel } from '../texture/texel.js';
import { BasicInvocation, runTogether, type InvocationRunner, type Slot } from './invocation.js';

/** There is room for all that a shader may write. A clip distance that is not written is zero, and clips nothing. */
const outputs = { attributeCount: 64, clipDistances: 8, cullDistances: 0, writesPointSize: true };

const builtinWords: Partial<Record<Slot, number>> = {
  position: VertexWord.position,
  point_size: VertexWord.pointSize,
  layer: VertexWord.layer,
  viewport_index: VertexWord.viewportIndex,
  clip_distance: VertexWord.distances,
};

/** Where a slot starts in a shaded vertex. */
export function varyingWord(slot: Slot): number | undefined {
  if (typeof slot !== 'number') return builtinWords[slot];
  return slot >= 0 && slot < outputs.attributeCount ? VertexWord.attributes + 4 * slot : undefined;
}

/** Vertices do not wait for each other, so one object stands for each in turn. */
export class VertexStage extends BasicInvocation implements VertexExecutor {
  readonly outputs = outputs;
  private readonly texel = new Texel();
  private words: Uint32Array = new Uint32Array(0);
  private vertexIndex = 0;
  private instanceIndex = 0;

  constructor(
    private readonly run: InvocationRunner,
    private readonly call: DrawCall,
    private readonly api: Api,
  ) {
    super('vertex', 0);
  }

  shade(vertexIndices: Uint32Array, instanceIndex: number): Vertices {
    const vertices = new Vertices(vertexIndices.length, outputs.attributeCount);
    this.instanceIndex = instanceIndex;
    vertexIndices.forEach((vertexIndex, i) => {
      this.vertexIndex = vertexIndex;
      this.words = vertices.words.subarray(i * vertices.stride, (i + 1) * vertices.stride);
      vertices.floats[i * vertices.stride + VertexWord.pointSize] = 1;
      runTogether(this.run, [this]);
    });
    return vertices;
  }

  read(slot: Slot, component: number): number {
    const { call, texel, vertexIndex, instanceIndex } = this;
    if (typeof slot === 'number') {
      const attribute = call.attributes.find(({ location }) => location === slot);
      if (!attribute) return 0;
      fetchAttribute(attribute, vertexIndex, instanceIndex, call.firstInstance, texel);
      return texel.words[component];
    }
    const values: Partial<Record<Slot, number>> = {
      vertex_id: vertexIndex,
      instance_index: instanceIndex,
      instance_id: instanceIndex - call.firstInstance,
      base_vertex: baseVertexOf(call, this.api),
      base_instance: call.firstInstance,
      draw_id: 0,
    };
    return values[slot] ?? this.lacks('input', slot);
  }

  override write(slot: Slot, component: number, word: number): void {
    this.words[(varyingWord(slot) ?? this.lacks('output', slot)) + component] = word;
  }
}
