/** Finds in a program's reflection what OpenGL calls by a name, a location or a binding. */
import type { BlockMember, Resource } from '@tepui/core';

/** One element of a member of a block. */
export interface MemberElement {
  readonly resource: Resource;
  readonly member: BlockMember;
  readonly element: number;
}

/** Finds `name`, which may end in an array index and start with the name of its block. */
export function findMember(resources: readonly Resource[], name: string): MemberElement | undefined {
  const [, arrayName = name, index = '0'] = /^(.*)\[(\d+)\]$/.exec(name) ?? [];
  for (const resource of resources) {
    const isNamed = (member: BlockMember, wanted: string): boolean =>
      member.name === wanted || `${resource.name}.${member.name}` === wanted;
    for (const member of resource.block?.members ?? []) {
      if (isNamed(member, name)) return { resource, member, element: 0 };
      if (isNamed(member, arrayName) && Number(index) < (member.arrayLength ?? 0)) {
        return { resource, member, element: Number(index) };
      }
    }
  }
  return undefined;
}

export function findLocation(resources: readonly Resource[], location: number): MemberElement | undefined {
  for (const resource of resources) {
    for (const member of resource.block?.members ?? []) {
      const element = location - (member.location ?? Infinity);
      if (element >= 0 && element < (member.arrayLength ?? 1)) return { resource, member, element };
    }
  }
  return undefined;
}

export function findBinding(blocks: readonly Resource[], binding: number): Resource | undefined {
  return blocks.find(({ holds, unit = 0, count }) => !holds && binding >= unit && binding < unit + count);
}

/** Which of a sampler's or image's descriptors a name or a location means, or -1. */
export function descriptorIndex(resource: Resource, name: string): number {
  if (/^\d/.test(name)) return resource.locations?.indexOf(Number(name)) ?? -1;
  if (resource.block || name.replace(/\[\d+\]/g, '') !== resource.name) return -1;
  const indices = [...name.matchAll(/\[(\d+)\]/g)].map((match) => Number(match[1]));
  return resource.dimensions.reduce((flat, length, i) => flat * length + (indices.at(i) ?? 0), 0);
}

/** The unit or binding point that the shader gives to a descriptor. With none, every element has unit 0. */
export function boundUnit({ unit }: Resource, index: number): number {
  return unit === undefined ? 0 : unit + index;
}
