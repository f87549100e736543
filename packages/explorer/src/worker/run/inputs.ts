/** All that a run reads, made from the program's reflection and the user's values, with a field for each. */
import type { BlockLayout, BlockMember, Reflection, Resource } from '@tepui/core';
import type { Bindings, Descriptor } from '@tepui/simulator';
import type { Values } from '../../state/state.js';
import type { Cell, Field, Output } from '../report.js';
import { describeInput } from './geometry.js';
import { describeOpaque, opaque, textureSize } from './images.js';
import { countOf, isUnsized, offsetOf, startingText, type Scene } from './members.js';
import { expand, readScalar, shapeOf, ValueError, writeScalar, type Shape } from './scalars.js';

const maxWorkgroups = 65535;

/** A member of a buffer, with a word for each of its numbers. */
interface Filled {
  readonly key: string;
  readonly member: BlockMember;
  readonly shape: Shape;
  readonly words: readonly string[];
}

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** A short list is repeated to fill the member. An unsized array is as long as its list. */
function wordsFor(text: string, member: BlockMember, shape: Shape): string[] {
  const [words, count] = [expand(text), countOf(member, shape)];
  if (words.length === 0) throw new ValueError('Give at least one number.');
  if (!isUnsized(member) && words.length > count) throw new ValueError(`It holds only ${count}, not ${words.length}.`);
  const trial = new DataView(new ArrayBuffer(shape.bytes));
  for (const word of words) writeScalar(trial, 0, shape, word);
  return Array.from({ length: Math.ceil(words.length / count) * count }, (_, index) => words[index % words.length]);
}

function workgroupsOf(text: string): [number, number, number] {
  const counts = expand(text).map(Number);
  if (counts.length > 3 || !counts.every((count) => Number.isInteger(count) && count > 0 && count <= maxWorkgroups)) {
    throw new ValueError(`Give up to three whole numbers, from 1 to ${maxWorkgroups}.`);
  }
  const [x = 1, y = 1, z = 1] = counts;
  return [x, y, z];
}

export class Inputs {
  readonly fields: Field[] = [];
  readonly workgroups: readonly [number, number, number] = [1, 1, 1];
  private readonly scene: Scene;
  private readonly blocks = new Map<BlockLayout, Filled[]>();

  constructor(
    private readonly reflection: Reflection,
    private readonly values: Values = {},
    readonly pictureSize: number,
  ) {
    const { resources, pushConstants, stages } = reflection;
    const first = stages.at(0);
    const size = first?.workgroupSize;
    const isCompute = first?.stage === 'compute';
    if (size) {
      const coversImage = isCompute && resources.some(({ kind }) => kind === 'image');
      const counts = size.map((length, axis) => (coversImage && axis < 2 ? Math.ceil(textureSize / length) : 1));
      this.workgroups = this.read('workgroups', 'uvec3', counts.join(', '), workgroupsOf);
    }
    const invocations = [...(size ?? []), ...this.workgroups].reduce((product, length) => product * length);
    this.scene = {
      pictureSize: isCompute ? textureSize : pictureSize,
      invocations: isCompute ? invocations : undefined,
    };

    if (pushConstants) this.fill(pushConstants, '', false);
    for (const { block, holds, name, kind } of resources) {
      if (block) this.fill(block, holds ? '' : `${name}.`, kind === 'storage-buffer');
    }
    const fixed = (key: string, type: string, text: string) => this.fields.push({ key, type, text, isFixed: true });
    for (const resource of resources)
      if (!resource.block) fixed(resource.name, resource.type, describeOpaque(resource));
    for (const input of first?.inputs ?? []) {
      if (first && input.location !== undefined) fixed(input.name, input.type, describeInput(input, first));
    }
  }

  /** Fresh memory, for one run. */
  bindings(): Bindings {
    const { resources, pushConstants } = this.reflection;
    const contentsOf = (resource: Resource) =>
      resource.block ? { buffer: this.bytesOf(resource.block) } : opaque(resource);
    const descriptors = resources.flatMap((resource) => {
      const { set, binding, count } = resource;
      return Array.from({ length: count || 1 }, (_, index) => ({ set, binding, index, ...contentsOf(resource) }));
    });
    return { descriptors, pushConstants: pushConstants && this.bytesOf(pushConstants) };
  }

  /** What the storage buffers hold after a run. Of an array of buffers, the first. */
  buffersIn(descriptors: readonly Descriptor[]): Output['buffers'] {
    const entries = this.reflection.resources.flatMap(({ kind, set, binding, block }) => {
      const buffer = descriptors.find((descriptor) => descriptor.set === set && descriptor.binding === binding)?.buffer;
      if (kind !== 'storage-buffer' || !block || !buffer) return [];
      const views = [this.bytesOf(block), buffer].map(viewOf);
      return (this.blocks.get(block) ?? []).map(({ key, member, shape, words }): [string, Cell[]] => {
        const cells = words.map((_, index) => {
          const [before, after] = views.map((view) => readScalar(view, offsetOf(member, shape, index), shape));
          return { text: after, isChanged: after !== before };
        });
        return [key, cells];
      });
    });
    return Object.fromEntries(entries);
  }

  /** Adds a field, and gives the value of the user's text, or of `text` if there is none. A faulty one counts as 1. */
  private read<T>(key: string, type: string, text: string, parse: (text: string) => T): T {
    const given = Object.hasOwn(this.values, key) ? this.values[key] : text;
    try {
      const value = parse(given);
      this.fields.push({ key, type, text });
      return value;
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      this.fields.push({ key, type, text, problem: error.message });
      return parse('1');
    }
  }

  private fill(block: BlockLayout, prefix: string, isStorage: boolean): void {
    const filled = block.members.flatMap((member) => {
      const shape = shapeOf(member.type);
      if (!shape) return [];
      const { arrayLength, topLevelArray } = member;
      const key = prefix + (topLevelArray ? member.name.replace('[0]', '[]') : member.name);
      const type = member.type + (arrayLength === undefined ? '' : `[${arrayLength || ''}]`);
      const text = startingText(member, shape, isStorage, this.scene);
      return { key, member, shape, words: this.read(key, type, text, (given) => wordsFor(given, member, shape)) };
    });
    this.blocks.set(block, filled);
  }

  private bytesOf(block: BlockLayout): Uint8Array {
    const filled = this.blocks.get(block) ?? [];
    const ends = filled.map(({ member, shape, words }) => {
      if (!isUnsized(member)) return 0;
      // An array ends after its last element's padding, which is what `length()` counts with.
      const stride = member.arrayLength === 0 ? member.arrayStride : member.topLevelArray?.stride;
      const start = member.arrayLength === 0 ? member.offset : block.size;
      const last = offsetOf(member, shape, words.length - 1) + shape.bytes;
      return Math.max(last, start + (words.length / countOf(member, shape)) * (stride ?? 0));
    });
    const size = ends.reduce((most, end) => Math.max(most, end), Math.max(block.size, 1));
    const bytes = new Uint8Array(4 * Math.ceil(size / 4));
    const view = viewOf(bytes);
    for (const { member, shape, words } of filled) {
      words.forEach((word, index) => writeScalar(view, offsetOf(member, shape, index), shape, word));
    }
    return bytes;
  }
}
