/** Runs a compiled program on inputs that its seed decides, and gives all that it wrote. */
import type { Reflection, Resource } from '@tepui/core';
import {
  createImage,
  drawCall,
  type CompiledProgram,
  type Descriptor,
  type Device,
  type DrawCall,
} from '@tepui/simulator';
import { Random, times } from '../random.js';
import { Binding, workgroupCount } from './bindings.js';
import { floatContents } from './features/float-inputs.js';

/** By the name of the buffer. */
export type Results = ReadonlyMap<string, Uint32Array>;

const negativeZero = 0x80000000;
const [width, height] = [8, 4];
const bytesOf = (words: ArrayBufferView) => new Uint8Array(words.buffer);

/** Records may hold floats anywhere, so each of their words is a float that a program could have made. */
function contents(binding: number, size: number, seed: number): Uint32Array {
  const random = new Random(seed + binding);
  if (binding === Binding.floats) return new Uint32Array(floatContents(random).buffer);
  const words = new Uint32Array(size / 4 + 4);
  if (binding !== Binding.records) return words.map(() => random.integer());
  return new Uint32Array(new Float32Array(words.length).map(() => random.between(-64, 64)).buffer);
}

/** Four tiles of two triangles each. No pixel's centre is on an edge. */
function tiles(descriptors: readonly Descriptor[], seed: number): DrawCall {
  const corners = times(4, (tile) =>
    [0, 1, 2, 3, 2, 1].flatMap((corner) => [(tile & 1) + (corner & 1) - 1, (tile >> 1) + (corner >> 1) - 1]),
  ).flat();
  const count = corners.length / 2;
  const common = { offset: 0, perInstance: false };
  return drawCall({
    descriptors,
    attributes: [
      { ...common, location: 0, format: 'rg32float', stride: 8, data: bytesOf(Float32Array.from(corners)) },
      { ...common, location: 1, format: 'rgba32sint', stride: 16, data: bytesOf(contents(-1, 16 * count, seed)) },
    ],
    count,
    framebuffer: { width, height, colors: [createImage({ format: 'rgba8unorm', width, height })] },
  });
}

/** The binding that the source gave, which under OpenGL is not the descriptor's. */
export const sourceBinding = ({ unit, binding }: Resource): number => unit ?? binding;

/** The buffers of one run, each filled when it is first bound. */
class Buffers {
  readonly byName = new Map<string, { binding: number; words: Uint32Array; bytes: Uint8Array }>();

  constructor(private readonly seed: number) {}

  bind({ resources }: Reflection): Descriptor[] {
    return resources.flatMap((resource) => {
      const { set, binding, count } = resource;
      return times(count, (index) => ({ set, binding, index, buffer: this.bufferOf(resource, index) }));
    });
  }

  private bufferOf(resource: Resource, index: number): Uint8Array {
    const binding = sourceBinding(resource) === Binding.cellsAgain ? Binding.cells : sourceBinding(resource);
    const name = `binding ${binding}${resource.count > 1 ? `[${index}]` : ''}`;
    const known = this.byName.get(name);
    if (known) return known.bytes;
    const words = contents(binding, resource.block?.size ?? 0, this.seed + index);
    const bytes = bytesOf(words);
    this.byName.set(name, { binding, words, bytes });
    return bytes;
  }
}

/** `layout` is the reference's reflection, which has the buffers that an optimiser may have dropped. */
export function execute(device: Device, program: CompiledProgram, seed: number, layout: Reflection): Results {
  const buffers = new Buffers(seed);
  buffers.bind(layout);
  const descriptors = buffers.bind(program.reflection);
  const executable = device.load(program);
  if (layout.stages[0].stage !== 'compute') {
    const call = tiles(descriptors, seed);
    executable.draw(call);
    return new Map([['the framebuffer', new Uint32Array(call.framebuffer.colors[0].levels[0].slice().buffer)]]);
  }
  executable.dispatch({ workgroups: [workgroupCount, 1, 1], descriptors });
  // The sign of a zero is not defined.
  const unsignedZeros = (words: Uint32Array) => words.map((word) => (word === negativeZero ? 0 : word));
  return new Map(
    [...buffers.byName].map(([name, { binding, words }]) => [
      name,
      binding === Binding.records ? unsignedZeros(words) : words,
    ]),
  );
}

export function difference(expected: Results, actual: Results): string | undefined {
  for (const [name, words] of expected) {
    const others = actual.get(name);
    const at = words.findIndex((word, i) => word !== others?.[i]);
    if (at >= 0) return `word ${at} of ${name} is ${String(others?.[at])}, not ${words[at]}`;
  }
  return undefined;
}
