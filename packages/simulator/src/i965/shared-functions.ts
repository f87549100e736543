/** What a driver sets up from a stage's launch data: the binding table, the samplers and the pushed constants. */
import type { CommonLaunch, DescriptorPlace, PushedWord } from '@tepui/gpu-isa-backend/i965';
import { IllegalCode, type Host, type SamplerRequest } from '@tepui/gpu-isa-backend/i965-emulator';
import { DescriptorTable } from '../descriptor-table.js';
import type { Bindings, Descriptor } from '../device.js';
import { defaultSampler, type ImageView, type Sampler } from '../resources.js';
import { TextureUnit } from '../texture/unit.js';
import { unswizzledView } from './swizzles.js';

const wordsOf = (bytes: Uint8Array = new Uint8Array(0)): Int32Array =>
  new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);

const sharedSurface = 254;
const spatialAxes = { '1d': 1, '2d': 2, '3d': 3, cube: 3 };

export class SharedFunctions implements Host {
  /** The workgroup's memory. */
  shared = new Int32Array(0);
  private readonly table = new DescriptorTable();
  private readonly unit = new TextureUnit();
  private readonly pushConstants: Int32Array;
  private readonly buffers: readonly Int32Array[];
  private readonly views: readonly (ImageView | undefined)[];
  private readonly samplers: readonly Sampler[];

  constructor(
    protected readonly tables: CommonLaunch,
    bindings: Bindings,
  ) {
    this.table.bind(bindings);
    this.pushConstants = wordsOf(bindings.pushConstants?.slice());
    const descriptors = tables.surfaces.map((surface) => ('set' in surface ? this.find(surface) : undefined));
    this.buffers = tables.surfaces.map((surface, i) => {
      if (surface.kind === 'constant-data') return Int32Array.from(surface.words);
      return surface.kind === 'push-constants' ? this.pushConstants : wordsOf(descriptors[i]?.buffer);
    });
    this.views = descriptors.map((descriptor) => descriptor && unswizzledView(descriptor, tables));
    this.samplers = tables.samplers.map((state) => {
      const sampler = this.find(state)?.sampler ?? defaultSampler;
      return state.unnormalized ? { ...sampler, unnormalized: true } : sampler;
    });
  }

  /** `own` gives the words that only one stage has. */
  pushedWords(own: (word: PushedWord) => number): Int32Array {
    return Int32Array.from(this.tables.pushed, (word) => {
      if (word.kind === 'constant') return word.bits;
      if (word.kind === 'buffer-size') return this.find(word)?.buffer?.length ?? 0;
      if (word.kind === 'push-constant') return this.pushConstants.at(word.offset / 4) ?? 0;
      return word.kind === 'buffer-word' ? (wordsOf(this.find(word)?.buffer).at(word.offset / 4) ?? 0) : own(word);
    });
  }

  buffer(surface: number): Int32Array {
    return surface === sharedSurface ? this.shared : this.buffers[surface];
  }

  sample(request: SamplerRequest): ArrayLike<number> {
    const { unit } = this;
    const { words } = unit.texel;
    const { message, surface, coordinate, scalars } = request;
    const view = this.views[surface];
    if (!view) {
      // A uniform buffer, whose texels start at any word, or nothing.
      for (let i = 0; i < 4; i++) words[i] = this.buffers[surface].at((coordinate[0] >>> 2) + i) ?? 0;
      return words;
    }
    unit.bind(view);
    unit.coordinate.set(coordinate);
    unit.comparing = message.endsWith('_c');
    if (message === 'ld' || message === 'ld2dms') unit.load(scalars[0], scalars[3]);
    else if (message === 'sampleinfo') words[0] = view.image.samples;
    else if (message === 'resinfo') {
      unit.size(scalars[0]);
      words[3] = view.levelCount;
    } else this.filter(request, view);
    return words;
  }

  private filter(request: SamplerRequest, { image }: ImageView): void {
    const { unit } = this;
    const { message, scalars } = request;
    const sampler = this.samplers[request.sampler];
    if (sampler.unnormalized && request.offset.some((texels) => texels !== 0))
      throw new IllegalCode('the sampler gets offsets wrong where coordinates count texels');
    const extents = sampler.unnormalized ? [image.width, image.height, 1] : undefined;
    for (let axis = 0; axis < 3; axis++) {
      const isSpatial = axis < spatialAxes[image.dim];
      unit.ddx[axis] = isSpatial ? request.ddx[axis] / (extents?.[axis] ?? 1) : 0;
      unit.ddy[axis] = isSpatial ? request.ddy[axis] / (extents?.[axis] ?? 1) : 0;
      unit.offset[axis] = request.offset[axis];
    }
    unit.reference = scalars[2];
    if (image.dim === 'cube') unit.projectCube();
    if (message.startsWith('gather')) unit.gather(sampler, request.component);
    else if (message === 'lod') {
      const lod = unit.levelOfDetail();
      unit.texel.floats.set([unit.accessedLevel(sampler, lod), lod + sampler.lodBias]);
    } else unit.sample(sampler, message.startsWith('sample_l') ? scalars[0] : unit.levelOfDetail() + scalars[1]);
  }

  private find({ set, binding, index }: DescriptorPlace): Descriptor | undefined {
    return this.table.find(set, binding, index);
  }
}
