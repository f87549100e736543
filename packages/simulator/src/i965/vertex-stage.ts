/** Vertex fetch, and the URB. A thread shades two vertices. */
import type { Api } from '@tepui/core';
import type { VaryingSlot, VertexLaunch } from '@tepui/gpu-isa-backend/i965';
import type { Thread } from '@tepui/gpu-isa-backend/i965-emulator';
import type { DrawCall } from '../device.js';
import { VertexWord, Vertices, type VertexExecutor, type VertexOutputs } from '../raster/executor.js';
import { baseVertexOf, fetchAttribute } from '../raster/vertex-input.js';
import { Texel } from '../texture/texel.js';
import { runToEnd, type LoadedShader } from './loaded-shader.js';
import { SharedFunctions } from './shared-functions.js';

/** The word of the rasterizer's vertex that holds a component of a slot, or -1. Each slot of the URB is an attribute. */
export function wordOf({ outputs }: VertexLaunch, slot: VaryingSlot, component: number): number {
  return outputs.includes(slot) ? VertexWord.attributes + 4 * outputs.indexOf(slot) + component : -1;
}

/** What fixed function takes from the URB: the word that it is in, and the one where the rasterizer wants it. */
function fixedFunctionWords(launch: VertexLaunch): (readonly [from: number, to: number])[] {
  const { clipDistances, cullDistances } = launch;
  const distances = Array.from({ length: clipDistances + cullDistances }, (_, i) =>
    i < clipDistances ? i : 7 + clipDistances - i,
  );
  return [
    ...[VertexWord.layer, VertexWord.viewportIndex, VertexWord.pointSize].map(
      (to, c) => [wordOf(launch, 'header', c + 1), to] as const,
    ),
    ...[0, 1, 2, 3].map((c) => [wordOf(launch, 'position', c), VertexWord.position + c] as const),
    ...distances.map((word, i) => [wordOf(launch, 'distances-0', word), VertexWord.distances + i] as const),
  ];
}

export class VertexStage extends SharedFunctions implements VertexExecutor {
  readonly outputs: VertexOutputs;
  private readonly launch: VertexLaunch;
  private readonly thread: Thread;
  private readonly pushed: Int32Array;
  private readonly texel = new Texel();
  private vertices = new Vertices(0, 0);
  /** The first of the running thread's vertices. */
  private first = 0;

  constructor(
    shader: LoadedShader<VertexLaunch>,
    private readonly call: DrawCall,
    api: Api,
  ) {
    super(shader.launch, call);
    const { kernels, outputs, clipDistances, cullDistances, writesPointSize } = (this.launch = shader.launch);
    this.outputs = { attributeCount: outputs.length, clipDistances, cullDistances, writesPointSize };
    this.thread = shader.newThread(kernels[0], this);
    this.pushed = this.pushedWords(({ kind }) => (kind === 'base-vertex' ? baseVertexOf(call, api) : 0));
  }

  shade(vertexIndices: Uint32Array, instanceIndex: number): Vertices {
    const { thread, launch, pushed } = this;
    const vertices = (this.vertices = new Vertices(vertexIndices.length, launch.outputs.length));
    const firstPushed = 8 * launch.kernels[0].firstPushRegister;
    for (this.first = 0; this.first < vertices.count; this.first += 2) {
      const pair = vertexIndices.subarray(this.first, this.first + 2);
      thread.start(pair.length === 2 ? 0xff : 0x0f);
      thread.words.set(pushed, firstPushed);
      pair.forEach((vertex, half) => {
        launch.attributes.forEach((attribute, i) => {
          thread.words.set(
            this.fetch(attribute, vertex, instanceIndex),
            firstPushed + pushed.length + 8 * i + 4 * half,
          );
        });
      });
      runToEnd(thread);
    }
    const { words, stride } = vertices;
    for (const [from, to] of fixedFunctionWords(launch))
      for (let at = 0; at < words.length; at += stride) words[at + to] = words[at + from];
    return vertices;
  }

  writeUrb(vertex: number, slot: number, words: Int32Array): void {
    const { vertices } = this;
    if (slot < this.launch.outputs.length)
      vertices.words.set(words, (this.first + vertex) * vertices.stride + VertexWord.attributes + 4 * slot);
  }

  private fetch(location: number | 'ids', vertex: number, instance: number): ArrayLike<number> {
    const { call, texel } = this;
    const firstVertex = call.indices ? call.baseVertex : call.first;
    if (location === 'ids')
      return [firstVertex, call.firstInstance, vertex - firstVertex, instance - call.firstInstance];
    const attribute = call.attributes.find((candidate) => candidate.location === location);
    if (!attribute) return [0, 0, 0, 0];
    fetchAttribute(attribute, vertex, instance, call.firstInstance, texel);
    return texel.words;
  }
}
