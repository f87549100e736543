/** Where descriptors and push constants are, given the driver's layouts or the defaults. */
import { alignUp, type Reflection } from '@tepui/core';
import { descriptorBytes, type DescriptorPlace, type Rdna3Options, type SetLayout } from './abi.js';

/** How many descriptors are left room for, when another binding follows an array of unknown size. */
const unsizedCapacity = 1024;

export function pushConstantBytes(options: Rdna3Options, reflection: Reflection | undefined): number {
  return options.pushConstantBytes ?? reflection?.pushConstants?.size ?? 0;
}

function defaultLayouts(reflection: Reflection | undefined): SetLayout[] {
  const resources = (reflection?.resources ?? []).toSorted((a, b) => a.set - b.set || a.binding - b.binding);
  return [...new Set(resources.map(({ set }) => set))].map((set) => {
    const own = resources.filter((resource) => resource.set === set);
    const bindings = [...new Set(own.map(({ binding }) => binding))].map((binding) => {
      // Variables may share a binding: a texture and a sampler then see the two halves of a combined sampler.
      const aliases = own.filter((resource) => resource.binding === binding);
      const isSplit =
        aliases.some(({ kind }) => kind === 'sampler' || kind === 'combined-sampler') &&
        aliases.some(({ kind }) => kind !== aliases[0].kind);
      const count = aliases.some((alias) => alias.count === 0) ? 0 : Math.max(...aliases.map((alias) => alias.count));
      return { binding, kind: isSplit ? ('combined-sampler' as const) : aliases[0].kind, count };
    });
    return { set, bindings };
  });
}

export function descriptorPlaces(options: Rdna3Options, reflection: Reflection | undefined): DescriptorPlace[] {
  let dynamicEnd = alignUp(pushConstantBytes(options, reflection), 16);
  const layouts = options.setLayouts?.toSorted((a, b) => a.set - b.set) ?? defaultLayouts(reflection);
  return layouts.flatMap(({ set, bindings }) => {
    let end = 0;
    return bindings.map(({ binding, kind, count = 1, dynamic = false, ...given }) => {
      const size = descriptorBytes[kind];
      const stride = given.stride ?? size;
      const offset = given.offset ?? (dynamic ? dynamicEnd : alignUp(end, size));
      if (dynamic) dynamicEnd = offset + stride * count;
      else end = offset + stride * (count || unsizedCapacity);
      return { set, binding, kind, count, offset, stride, dynamic };
    });
  });
}
