/** The rings through which the stages before the rasterizer pass their data, and the table of their descriptors. */
import { attributeRingOffset, buildAttributeRingDescriptor, buildBufferDescriptor } from '@tepui/gpu-isa-backend/rdna3';
import { patchRingOffset, tessFactorRingOffset } from '@tepui/gpu-isa-backend/rdna3';
import type { Submission } from './submission.js';

/** Where in each ring a group's data starts. It is not zero, so that a shader which forgets to add it fails. */
export const ringOffset = 0x600;

const places = { attributes: attributeRingOffset, factors: tessFactorRingOffset, patches: patchRingOffset };

export class Rings {
  /** What s[0:1] starts with. */
  readonly table: readonly [low: number, high: number];
  private readonly descriptors = new Uint32Array(attributeRingOffset / 4 + 4);

  constructor(private readonly submission: Submission) {
    this.table = [submission.memory.map(new Uint8Array(this.descriptors.buffer)) >>> 0, submission.addressHigh];
  }

  /** Makes a ring with room for one group, and returns that room. */
  create(name: keyof typeof places, groupBytes: number): Uint32Array {
    const bytes = new Uint8Array(ringOffset + groupBytes);
    const place = { address: this.submission.memory.map(bytes), bytes: bytes.length };
    const build = name === 'attributes' ? buildAttributeRingDescriptor : buildBufferDescriptor;
    this.descriptors.set(build(place), places[name] / 4);
    return new Uint32Array(bytes.buffer, ringOffset);
  }
}
