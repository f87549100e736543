/** What lies behind the shared functions: the surfaces, the texture unit, the URB and the render targets. */
import type { SamplerMessageName } from '../isa/messages.js';

/** One channel of a message to the sampler. Parameters that the message lacks are zero. */
export interface SamplerRequest {
  readonly message: SamplerMessageName;
  /** Indices into the binding table, and into the table of samplers. */
  readonly surface: number;
  readonly sampler: number;
  readonly coordinate: Float64Array;
  /** Given by the message, or taken across the quad. */
  readonly ddx: Float64Array;
  readonly ddy: Float64Array;
  readonly offset: Int32Array;
  /** The level, the bias, the reference of a comparison, and the number of a sample. */
  readonly scalars: Float64Array;
  /** What a gather reads. */
  component: number;
}

/** A message to a render target. Operand `n` of channel `c` is `words[first + n * stride + c]`. */
export interface TargetWrite {
  readonly surface: number;
  /** A bit for each pixel that is to be written. */
  readonly mask: number;
  readonly words: Int32Array;
  readonly first: number;
  readonly stride: number;
  /** The operands are one colour or two, of four words each, and then perhaps a depth. */
  readonly colors: number;
  readonly hasDepth: boolean;
}

/** The rest of the GPU, as a thread sees it. A stage leaves out what it does not have. */
export interface Host {
  /** The words of a buffer in the binding table, or of the workgroup's shared memory for the index 254. */
  buffer(surface: number): Int32Array;
  /** Gives four words. */
  sample(request: SamplerRequest): ArrayLike<number>;
  writeUrb?(vertex: number, slot: number, words: Int32Array): void;
  writeTarget?(write: TargetWrite): void;
}
