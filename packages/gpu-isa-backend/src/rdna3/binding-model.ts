/** Where descriptors and push constants are, given the driver's layouts or the defaults. */
import { CompileError, type Reflection, type Resource } from '@tepui/core';
import { alignUp } from '@tepui/core/unstable';
import { descriptorBytes, type BindingLayout, type DescriptorPlace, type Rdna3Options, type SetLayout } from './abi.js';

/** How many descriptors are left room for, when another binding follows an array of unknown size. */
const unsizedCapacity = 1024;

export function pushConstantBytes(options: Rdna3Options, reflection: Reflection | undefined): number {
  return options.pushConstantBytes ?? reflection?.pushConstants?.size ?? 0;
}

/** A binding that is used as several kinds has room for the largest. */
function defaultLayout({ binding, kind, count, otherKinds = [] }: Resource): BindingLayout {
  const widest = otherKinds.reduce((a, b) => (descriptorBytes[b] > descriptorBytes[a] ? b : a), kind);
  return { binding, kind: widest, count, mutable: otherKinds.length > 0 };
}

function defaultLayouts(reflection: Reflection | undefined): SetLayout[] {
  const resources = reflection?.resources ?? [];
  return [...new Set(resources.map(({ set }) => set))].map((set) => ({
    set,
    bindings: resources.filter((resource) => resource.set === set).map(defaultLayout),
  }));
}

export function descriptorPlaces(options: Rdna3Options, reflection: Reflection | undefined): DescriptorPlace[] {
  let dynamicEnd = alignUp(pushConstantBytes(options, reflection), 16);
  const layouts = options.setLayouts?.toSorted((a, b) => a.set - b.set) ?? defaultLayouts(reflection);
  const places: DescriptorPlace[] = [];
  for (const { set, bindings } of layouts) {
    let end = 0;
    for (const {
      binding,
      kind,
      count = 1,
      dynamic = false,
      mutable,
      inlineBytes,
      offset: given,
      stride: step,
    } of bindings) {
      const size = descriptorBytes[kind];
      if (
        inlineBytes !== undefined &&
        (kind !== 'uniform-buffer' || count !== 1 || dynamic || mutable || inlineBytes % 4 !== 0 || inlineBytes === 0)
      ) {
        throw CompileError.of(
          'invalid',
          `the inline block at set ${set}, binding ${binding} must be one plain uniform buffer, of whole words`,
        );
      }
      const stride = inlineBytes ?? step ?? size;
      const offset = given ?? (dynamic ? dynamicEnd : alignUp(end, size));
      if (dynamic) dynamicEnd = offset + stride * count;
      else end = offset + stride * (count || unsizedCapacity);
      places.push({
        set,
        binding,
        kind,
        count,
        offset,
        stride,
        dynamic,
        ...(mutable && { mutable }),
        ...(inlineBytes && { inlineBytes }),
      });
    }
  }
  return places;
}
