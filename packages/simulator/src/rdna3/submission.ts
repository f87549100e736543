/** The driver's work for one draw or dispatch: it maps memory, writes descriptor sets and fills user SGPRs. */
import {
  buildBufferDescriptor,
  buildNullDescriptor,
  combinedSamplerOffset,
  type DescriptorPlace,
  type Launch,
  type UserSgpr,
} from '@tepui/gpu-isa-backend/rdna3';
import { Memory, type Machine, type Program, type ShaderState } from '@tepui/gpu-isa-backend/rdna3-emulator';
import { UnsupportedByDevice, type Bindings, type Descriptor } from '../device.js';
import { formatInfo } from '../texture/formats.js';
import type { ImageView } from '../resources.js';
import { imageView, sampler, typedBuffer } from './descriptors.js';
import { Textures } from './textures.js';

export interface LoadedShader<StageLaunch extends Launch = Launch> {
  readonly program: Program;
  readonly launch: StageLaunch;
}

/** The user SGPRs whose values only a stage knows. */
export type StageValues = Partial<Record<UserSgpr['kind'], (index: number) => number>>;

export type RunSettings = Pick<Machine, 'stepLimit' | 'usage'>;

const firstAddress = 0x10000;
/** A scalar load reads up to 16 words at once, and may take more than it needs. */
const tablePadding = 16;

export class Submission implements Machine {
  readonly memory: Memory;
  readonly textures = new Textures();
  readonly stepLimit: Machine['stepLimit'];
  readonly usage: Machine['usage'];

  /** Everything is mapped within reach of a 32-bit address. */
  constructor(
    private readonly bindings: Bindings,
    readonly addressHigh: number,
    { stepLimit, usage }: RunSettings = {},
  ) {
    this.stepLimit = stepLimit;
    this.usage = usage;
    this.memory = new Memory((addressHigh & 0xffff) * 2 ** 32 + firstAddress);
  }

  /** Returns the low half of the copy's address. */
  upload(words: ArrayLike<number>): number {
    const table = new Uint32Array(words.length + tablePadding);
    table.set(words);
    return this.memory.map(new Uint8Array(table.buffer)) >>> 0;
  }

  shaderState({ program, launch }: LoadedShader, stageValues: StageValues): ShaderState {
    const places = launch.descriptors;
    const setAddress = (set: number): number =>
      this.upload(this.table(places.filter((place) => place.set === set && !place.dynamic)));
    const setCount = Math.max(-1, ...places.map(({ set }) => set)) + 1;
    const constants = new Uint32Array(Math.ceil(launch.pushConstantBytes / 4));
    new Uint8Array(constants.buffer).set(this.bindings.pushConstants?.subarray(0, launch.pushConstantBytes) ?? []);
    const dynamic = places.filter((place) => place.dynamic);
    const values: StageValues = {
      'descriptor-set': setAddress,
      'set-table': () => this.upload(Array.from({ length: setCount }, (_, set) => setAddress(set))),
      'push-constants': () => this.upload(this.table(dynamic, constants)),
      'push-constant-word': (index) => constants[index],
      ...stageValues,
    };
    return {
      program,
      codeAddress: this.memory.map(program.code),
      rsrc2: launch.registers.PGM_RSRC2,
      userData: launch.userSgprs.map(({ kind, index }) => values[kind]?.(index) ?? 0),
      scratchBytesPerLane: launch.scratchBytesPerLane,
    };
  }

  /** Lays out the descriptors that were given for `places`. Those that were not are null. */
  private table(places: readonly DescriptorPlace[], start = new Uint32Array()): Uint32Array {
    const entries = this.bindings.descriptors.flatMap((descriptor) => {
      const place = places.find(({ set, binding }) => set === descriptor.set && binding === descriptor.binding);
      if (!place || (place.count > 0 && descriptor.index >= place.count)) return [];
      return [{ at: (place.offset + descriptor.index * place.stride) / 4, words: this.encode(descriptor, place) }];
    });
    const ends = [
      ...entries.map(({ at, words }) => at + words.length),
      ...places.map(({ offset, count, stride }) => (offset + count * stride) / 4),
    ];
    const table = new Uint32Array(Math.max(start.length, ...ends));
    table.set(start);
    for (const { at, words } of entries) table.set(words, at);
    return table;
  }

  private encode(
    { buffer, format, view, sampler: state }: Descriptor,
    { kind, inlineBytes }: DescriptorPlace,
  ): ArrayLike<number> {
    if (buffer && inlineBytes)
      return new Uint32Array(Uint8Array.from({ length: inlineBytes }, (_, i) => buffer[i]).buffer);
    if (buffer) {
      const address = this.memory.map(buffer);
      if (!format) return buildBufferDescriptor({ address, bytes: buffer.length });
      if (kind === 'storage-texel-buffer' && formatInfo(format).order)
        throw new UnsupportedByDevice(`the rdna3 device has no storage texel buffers of the format ${format}`);
      return typedBuffer(address, buffer.length, format);
    }
    const samplerWords = state ? sampler(state, this.textures.borderColors) : [];
    if (kind !== 'combined-sampler') return view && kind !== 'sampler' ? this.encodeView(view) : samplerWords;
    const words = buildNullDescriptor(kind);
    if (view) words.set(this.encodeView(view));
    words.set(samplerWords, combinedSamplerOffset / 4);
    return words;
  }

  private encodeView(view: ImageView): Uint32Array {
    const address = this.memory.map(view.image.levels[0]);
    this.textures.images.set(address, view.image);
    return imageView(address, view);
  }
}
