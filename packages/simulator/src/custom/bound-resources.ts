import type { Bindings, Descriptor } from '../device.js';
import { DescriptorTable } from '../descriptor-table.js';
import { defaultSampler } from '../resources.js';
import { TextureUnit } from '../texture/unit.js';
import type { Derivatives } from './invocation.js';

/** Names one descriptor. */
export type DescriptorName = Pick<Descriptor, 'set' | 'binding' | 'index'>;

/** For `sample`. The level is `lod`, or else what `derivatives` ask for, or else 0; `bias` is added to it. */
export interface SampleOptions {
  readonly derivatives?: Derivatives;
  readonly lod?: number;
  readonly bias?: number;
  /** What a shadow sampler compares each texel with. */
  readonly reference?: number;
  /** In texels. */
  readonly offset?: ArrayLike<number>;
  /** The sampler, if it is not in the texture's own descriptor. */
  readonly sampler?: DescriptorName;
}

/** What a draw or a dispatch has bound, and the texture unit. A texel is four words, valid until the next is asked for. */
export interface BoundResources {
  readonly pushConstants: Uint8Array;
  descriptor(name: DescriptorName): Descriptor | undefined;
  /** A buffer's memory, as words. It is empty if nothing is bound. */
  words(name: DescriptorName): Int32Array;
  /** `coordinate` is normalised, or a direction for a cube, and then comes the layer. Further items are ignored. */
  sample(name: DescriptorName, coordinate: ArrayLike<number>, options?: SampleOptions): Uint32Array;
  /** One texel, at whole coordinates. Outside the image it is zero. */
  fetch(name: DescriptorName, coordinate: ArrayLike<number>, level?: number): Uint32Array;
}

const noTexel = new Uint32Array(4);

export class CallResources implements BoundResources {
  readonly pushConstants: Uint8Array;
  private readonly table = new DescriptorTable();
  private readonly unit = new TextureUnit();
  private readonly buffers = new Map<Uint8Array, Int32Array>();

  constructor(bindings: Bindings) {
    this.table.bind(bindings);
    this.pushConstants = bindings.pushConstants ?? new Uint8Array(0);
  }

  descriptor({ set, binding, index }: DescriptorName): Descriptor | undefined {
    return this.table.find(set, binding, index);
  }

  words(name: DescriptorName): Int32Array {
    const bytes = this.descriptor(name)?.buffer;
    if (!bytes) return new Int32Array(0);
    let words = this.buffers.get(bytes);
    if (!words) this.buffers.set(bytes, (words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2)));
    return words;
  }

  sample(name: DescriptorName, coordinate: ArrayLike<number>, options: SampleOptions = {}): Uint32Array {
    const { unit } = this;
    const { derivatives, lod, bias = 0, reference, offset = [], sampler = name } = options;
    const view = this.descriptor(name)?.view;
    if (!view) return noTexel;
    const axes = { '1d': 1, '2d': 2, '3d': 3, cube: 3 }[view.image.dim];
    unit.bind(view);
    copy(unit.coordinate, coordinate, axes + Number(view.arrayed));
    copy(unit.ddx, derivatives?.ddx ?? [], axes);
    copy(unit.ddy, derivatives?.ddy ?? [], axes);
    copy(unit.offset, offset, axes);
    unit.comparing = reference !== undefined;
    unit.reference = reference ?? 0;
    if (view.image.dim === 'cube') unit.projectCube();
    const level = lod ?? (derivatives ? unit.levelOfDetail() : 0);
    unit.sample(this.descriptor(sampler)?.sampler ?? defaultSampler, level + bias);
    return unit.texel.words;
  }

  fetch(name: DescriptorName, coordinate: ArrayLike<number>, level = 0): Uint32Array {
    const { unit } = this;
    const view = this.descriptor(name)?.view;
    if (!view) return noTexel;
    unit.bind(view);
    copy(unit.coordinate, coordinate, 4);
    unit.comparing = false;
    unit.load(level, 0);
    return unit.texel.words;
  }
}

/** Takes at most `count` items, and leaves zeros after them. */
function copy(into: Float64Array | Int32Array, from: ArrayLike<number>, count: number): void {
  for (let i = 0; i < into.length; i++) into[i] = i < count && i < from.length ? from[i] : 0;
}
