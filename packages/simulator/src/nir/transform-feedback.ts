/** Copies the vertices of primitives to the buffers of transform feedback. */
import { capturedWords, type CapturedWord } from '@tepui/lowering-passes';
import type { Shader } from '@tepui/nir';
import type { TransformFeedback } from '../device.js';
import { separatePrimitives, type ShadedPrimitives } from '../raster/assemble.js';
import { wordOf, type OutputLayout } from './varyings.js';

export class Capture {
  private readonly words: readonly CapturedWord[];
  private readonly strides: readonly number[];

  constructor(
    shader: Shader,
    private readonly layout: OutputLayout,
  ) {
    this.words = capturedWords(shader);
    this.strides = shader.info.xfbStrides ?? [];
  }

  /** A primitive is captured only if it fits in all the buffers of its stream. */
  write(feedback: TransformFeedback, { vertices, primitives, stream = 0 }: ShadedPrimitives): void {
    const { buffers, bytes, generated, written } = feedback;
    const words = this.words.filter((word) => word.stream === stream);
    const ids = [...new Set(words.map(({ buffer }) => buffer))];
    const add = (counts: number[], id: number, amount: number) => (counts[id] = (counts.at(id) ?? 0) + amount);
    const fits = (id: number) =>
      add(bytes, id, 0) + primitives.size * this.strides[id] <= (buffers.at(id)?.length ?? 0);
    for (const corners of ids.length > 0 ? separatePrimitives(primitives) : []) {
      add(generated, stream, 1);
      if (!ids.every(fits)) continue;
      add(written, stream, 1);
      for (const vertex of corners) {
        for (const word of words) {
          const from = wordOf(word.place, word.component, this.layout);
          if (from < 0) continue;
          const value = new Uint8Array(vertices.words.buffer, 4 * (vertex * vertices.stride + from), word.bytes);
          buffers[word.buffer]?.set(value, bytes[word.buffer] + word.offset);
        }
        for (const id of ids) add(bytes, id, this.strides[id]);
      }
    }
  }
}
