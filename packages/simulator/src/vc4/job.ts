/** The memory of one stage of a draw: uniform streams, filled in as a driver would, and the buffers that they point to. */
import type { Reflection } from '@tepui/core';
import { buildTextureBorder, type DescriptorPlace, type Launch, type Uniform } from '@tepui/gpu-isa-backend/vc4';
import { EmulationError, type Host, type Lookup, type Row } from '@tepui/gpu-isa-backend/vc4-emulator';
import type { Descriptor, DrawCall } from '../device.js';
import { levelExtent } from '../resources.js';
import { completeUniforms, type LoadedProgram } from './kernel.js';
import { formatFor, stencilSetupOf } from './state.js';
import { Textures } from './textures.js';

/** Each allocation has this many address bits to itself, so that a stray read faults. */
const regionBits = 22;

const floatBits = (value: number) => new Int32Array(Float32Array.of(value).buffer)[0];

/** What takes x / w, y / w and z / w to the screen. x and y are in sixteenths of a pixel, from the centre. */
export function viewportTransform({ raster: { viewport, nearZ } }: DrawCall) {
  return {
    'viewport-x-scale': 8 * viewport.width,
    'viewport-y-scale': 8 * viewport.height,
    'viewport-z-scale': 1 / (1 - nearZ),
    'viewport-z-offset': -nearZ / (1 - nearZ),
  };
}

export class Job implements Host {
  private readonly regions: Int32Array[] = [new Int32Array(0)];
  private readonly buffers = new Map<Descriptor, number>();
  private constantData: number | undefined;
  private readonly textures = new Textures();

  constructor(
    private readonly call: DrawCall,
    private readonly launch: Launch,
    private readonly reflection: Reflection,
  ) {}

  readWord(address: number): number {
    const region = this.regions.at(address >>> regionBits);
    const word = (address & ((1 << regionBits) - 1)) >> 2;
    if (region && word < region.length) return region[word];
    throw new EmulationError(`nothing is at the address 0x${(address >>> 0).toString(16)}`);
  }

  sample(lookup: Lookup, texels: Row): void {
    this.textures.sample(lookup, texels);
  }

  /** @returns The stream's address. */
  uploadUniforms({ uniforms, layout }: LoadedProgram): number {
    const words = Int32Array.from(uniforms, (uniform) => this.valueOf(uniform));
    const address = this.map(words);
    completeUniforms(layout, words, address, (at) => this.regions.at(at >>> regionBits)?.byteLength ?? 0);
    return address;
  }

  private map(words: Int32Array): number {
    return (this.regions.push(words) - 1) << regionBits;
  }

  private valueOf(uniform: Uniform): number {
    if (uniform.kind === 'constant') return uniform.bits;
    if (uniform.kind === 'stream-address') return 0;
    if (uniform.kind === 'blend-constant') return floatBits(this.call.color?.blendConstants?.[uniform.component] ?? 0);
    if (uniform.kind === 'stencil-setup') return stencilSetupOf(this.call)[uniform.word];
    if (uniform.kind === 'constant-data-address')
      return (this.constantData ??= this.map(Int32Array.from(this.launch.constantData ?? [])));
    if (!('binding' in uniform)) return floatBits(viewportTransform(this.call)[uniform.kind]);
    const descriptor = this.descriptorAt(uniform);
    const { buffer = new Uint8Array(0), view } = descriptor;
    const format = () => formatFor(descriptor, this.launch.state, this.reflection);
    switch (uniform.kind) {
      case 'buffer-word':
        return buffer
          .subarray(uniform.offset, uniform.offset + 4)
          .reduce((word, byte, i) => word | (byte << (8 * i)), 0);
      case 'buffer-size':
        return buffer.length & ~3;
      case 'buffer-address': {
        const address = this.buffers.get(descriptor) ?? this.map(wordsOf(buffer));
        this.buffers.set(descriptor, address);
        return address;
      }
      case 'texture-width':
      case 'texture-height':
        return view
          ? levelExtent(view.image[uniform.kind === 'texture-width' ? 'width' : 'height'], view.baseLevel)
          : 0;
      case 'texture-border':
        return buildTextureBorder(descriptor.sampler?.borderColor ?? [0, 0, 0, 0], format());
      case 'texture-config':
        return this.textures.configOf(descriptor, format(), uniform.explicitLod)[uniform.parameter];
    }
  }

  private descriptorAt({ set, binding, index }: DescriptorPlace): Descriptor {
    const found = this.call.descriptors.find((it) => it.set === set && it.binding === binding && it.index === index);
    if (!found) throw new TypeError(`nothing is bound at set ${set}, binding ${binding}, index ${index}`);
    return found;
  }
}

/** A buffer as words, with the spare one that a driver leaves after it. */
function wordsOf(bytes: Uint8Array): Int32Array {
  const words = new Int32Array((bytes.length >> 2) + 1);
  new Uint8Array(words.buffer).set(bytes);
  return words;
}
