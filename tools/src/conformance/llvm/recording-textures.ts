import type { TextureUnit } from '@tepui/gpu-isa-backend/rdna3-emulator';

function unused(): never {
  throw new Error('this texture unit only samples');
}

/** A texture unit whose answer is what it was asked: the coordinates with their offsets, the reference, and the level. */
export class RecordingTextures implements TextureUnit {
  readonly coordinate = new Float64Array(4);
  readonly ddx = new Float64Array(3);
  readonly ddy = new Float64Array(3);
  readonly offset = new Int32Array(3);
  readonly texel = new Uint32Array(4);
  readonly accessedLevel = unused;
  readonly gather = unused;
  readonly load = unused;
  readonly store = unused;
  readonly readElement = unused;
  readonly writeElement = unused;

  bind(): void {
    this.texel.fill(0);
  }

  /** No real level, but a sum that tells the four derivatives apart. */
  levelOfDetail(): number {
    return this.ddx[0] + 10 * this.ddx[1] + 100 * this.ddy[0] + 1000 * this.ddy[1];
  }

  sample(lod: number, reference: number | undefined): void {
    const [s, t, layer] = this.coordinate;
    new Float32Array(this.texel.buffer).set([s + this.offset[0], t + this.offset[1], reference ?? layer, lod]);
  }
}
