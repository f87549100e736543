/** The values of a program's uniforms, and where reflection says that they go. */
import type { BlockMember, NumericType, Reflection, Resource } from '@tepui/core';
import { TestFailure } from '../outcome.js';
import { componentValue, floatWords, numericTypeNamed, wordsPerComponent } from '../script/values.js';
import { builtinUniform } from './builtin-uniforms.js';
import { boundUnit, descriptorIndex, findBinding, findLocation, findMember, type MemberElement } from './lookup.js';
import type { GlState } from './state.js';

/** Which block the next `uniform` commands write. A SPIR-V block has no names, so it goes by binding and offset. */
export interface BlockSelection {
  arrayIndex: number;
  binding?: number;
  offset?: number;
  matrixStride?: number;
  rowMajor?: boolean;
}

type Placement = Pick<BlockMember, 'offset' | 'arrayStride' | 'matrixStride' | 'rowMajor'>;

function writeValue(block: Uint32Array, at: Placement, element: number, type: NumericType, value: Uint32Array): void {
  const size = wordsPerComponent(type);
  const start = (at.offset + element * (at.arrayStride ?? 0)) / 4;
  const stride = (at.matrixStride ?? 0) / 4;
  for (let i = 0; i < value.length; i++) {
    const component = Math.floor(i / size);
    const [column, row] = [Math.floor(component / type.rows), component % type.rows];
    const [vector, position] = type.columns > 1 && at.rowMajor ? [row, column] : [column, row];
    block[start + vector * stride + position * size + (i % size)] = value[i];
  }
}

/** A boolean may be set from any type, and is then whether that is not zero. */
function toBooleans(value: Uint32Array, type: NumericType): Uint32Array {
  return value.map((word) => (Number(componentValue(Uint32Array.of(word), type)) === 0 ? 0 : 1));
}

function blockWords({ block }: Resource): Uint32Array {
  return new Uint32Array(Math.ceil(Math.max(block?.size ?? 0, 1) / 16) * 4);
}

/**
 * Variants of a program may lay their loose uniforms out differently, so values are kept by name. Those of a SPIR-V
 * program, which need have no names, are kept by location or binding.
 */
export class Uniforms {
  readonly selection: BlockSelection = { arrayIndex: 0 };
  private readonly looseValues = new Map<string | number, Uint32Array[]>();
  private readonly blocks = new Map<string | number, Uint32Array>();
  private readonly units = new Map<string | number, number>();

  constructor(
    private readonly reflection: Reflection,
    private readonly nameless: boolean,
  ) {}

  set(name: string, type: NumericType, value: Uint32Array): void {
    const { selection } = this;
    const buffers = this.reflection.resources.filter(({ kind }) => kind === 'uniform-buffer');
    const byLocation = /^\d/.test(name);
    if (this.nameless && !byLocation && selection.offset !== undefined) {
      writeValue(this.selectedBlock(buffers), { ...selection, offset: selection.offset }, 0, type, value);
      return;
    }
    const found = byLocation ? findLocation(buffers, Number(name)) : findMember(buffers, name);
    if (!found) this.setUnit(name, value[0]);
    else if (found.resource.holds) this.setLoose(found, type, value);
    else writeValue(this.block(found.resource, selection.arrayIndex), found.member, found.element, type, value);
  }

  /** What stands for a block's name in a program that has none. */
  selectedBinding(): number | undefined {
    return this.nameless ? (this.selection.binding ?? 0) : undefined;
  }

  /** The texture or image unit of one descriptor of an opaque uniform. */
  unit(resource: Resource, index: number): number {
    return this.units.get(this.unitKey(resource, index)) ?? boundUnit(resource, index);
  }

  /** The contents of one uniform block. */
  block(resource: Resource, index: number): Uint32Array {
    const key = this.nameless ? boundUnit(resource, index) : `${resource.name}[${index}]`;
    const block = this.blocks.get(key) ?? blockWords(resource);
    this.blocks.set(key, block);
    return block;
  }

  /** The contents of the buffer of loose uniforms. */
  packLoose(resource: Resource, state: GlState): Uint32Array {
    const block = blockWords(resource);
    for (const member of resource.block?.members ?? []) {
      const type = numericTypeNamed(member.type);
      const length = member.arrayLength ?? 1;
      const values = this.looseValues.get(this.looseKey(member));
      for (let element = 0; element < length; element++) {
        const value = values?.[element] ?? initialValue(member, element, type, state);
        if (value) writeValue(block, member, element, type, value);
      }
    }
    return block;
  }

  private looseKey({ name, location }: BlockMember): string | number {
    return this.nameless && !name.startsWith('gl_') ? (location ?? name) : name;
  }

  private unitKey({ name, locations }: Resource, index: number): string | number {
    return this.nameless ? (locations?.[index] ?? -1) : `${name}[${index}]`;
  }

  private selectedBlock(buffers: readonly Resource[]): Uint32Array {
    const binding = (this.selection.binding ?? 0) + this.selection.arrayIndex;
    const resource = findBinding(buffers, binding);
    if (!resource) throw new TestFailure(`no uniform block has the binding ${binding}`);
    return this.block(resource, binding - (resource.unit ?? 0));
  }

  private setLoose({ member, element }: MemberElement, type: NumericType, value: Uint32Array): void {
    const declared = numericTypeNamed(member.type);
    const fits = declared === type || (declared.base === 'bool' && declared.rows === value.length);
    if (!fits) throw new TestFailure(`the uniform '${member.name}' is a ${declared.name}, not a ${type.name}`);
    const values = this.looseValues.get(this.looseKey(member)) ?? [];
    values[element] = declared.base === 'bool' ? toBooleans(value, type) : value;
    this.looseValues.set(this.looseKey(member), values);
  }

  private setUnit(name: string, unit: number): void {
    const resource = this.reflection.resources.find((candidate) => descriptorIndex(candidate, name) >= 0);
    if (!resource) throw new TestFailure(`the program has no uniform '${name}'`);
    this.units.set(this.unitKey(resource, descriptorIndex(resource, name)), unit);
  }
}

function initialValue(
  member: BlockMember,
  element: number,
  type: NumericType,
  state: GlState,
): Uint32Array | undefined {
  const { name, arrayLength, initialWords } = member;
  if (name.startsWith('gl_')) {
    const values = builtinUniform(state, arrayLength === undefined ? name : `${name}[${element}]`);
    return type.class === 'float' ? floatWords(values) : Uint32Array.from(values);
  }
  if (!initialWords) return undefined;
  const size = initialWords.length / (arrayLength ?? 1);
  return Uint32Array.from(initialWords.slice(element * size, (element + 1) * size));
}
