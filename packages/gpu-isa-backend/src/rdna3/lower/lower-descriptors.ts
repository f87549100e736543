import { CompileError, type ResourceKind } from '@tepui/core';
import { convertToLcssa } from '@tepui/lowering-passes';
import { definePass, features, intrinsics, is, opcodeFeature, rewriteIntrinsics, sought } from '@tepui/nir';
import type { Builder, Intrinsic } from '@tepui/nir';
import {
  combinedSamplerOffset,
  descriptorBytes,
  type DescriptorAddress,
  type DescriptorPlace,
  type Rdna3Options,
} from '../abi.js';
import { descriptorPlaces } from '../binding-model.js';
import { argument, loadDescriptor } from './intrinsics.js';

export const resourceIndices = opcodeFeature(intrinsics.resource_index);

export type DescriptorOptions = Pick<Rdna3Options, 'setLayouts' | 'pushConstantBytes' | 'locateDescriptor'>;
const defaults: DescriptorOptions = {
  setLayouts: undefined,
  pushConstantBytes: undefined,
  locateDescriptor: undefined,
};

/** Turns each set, binding and index into a descriptor's address, or asks the driver's `locateDescriptor` for it. */
export const lowerDescriptors = definePass({
  name: 'rdna3-lower-descriptors',
  summary: "Closes loops, and finds each descriptor in the driver's sets. No optimisation may follow it.",
  defaults,
  looksFor: [intrinsics.resource_index, sought.loops],
  rejects: [features.resourceDerefs],
  removes: [resourceIndices],
  introduces: [features.phis, features.vecs],
  run(shader, options, context) {
    // Selection needs closed loops, and a descriptor can be rebuilt after a loop only while it is still an index.
    const closed = sought.loops(shader) && convertToLcssa().run([shader], context);
    const places = descriptorPlaces(options, context.reflection);
    // OpenGL programs index past their arrays of samplers and survive. In Vulkan that may lose the device.
    const clamps = shader.info.api === 'opengl';
    const lowered = rewriteIntrinsics(shader, (b, handle) => {
      if (!is(handle, intrinsics.resource_index)) return undefined;
      const { set, binding, resource } = handle.data;
      const located = options.locateDescriptor?.(b, {
        set,
        binding,
        kind: resource,
        index: handle.src(0),
        setAddress: (index) => argument(b, 'descriptor-set', index),
      });
      const { address, offset, inlineBytes } = located ?? locateInSets(b, handle, places, clamps);
      const mayBeAbsent = located !== undefined || placeOf(handle, places)?.count !== 1;
      return b.intrinsic(loadDescriptor, [address, offset], { resource, inlineBytes, mayBeAbsent });
    });
    return lowered || closed;
  },
});

const placeOf = (
  { data }: Intrinsic<'resource_index'>,
  places: readonly DescriptorPlace[],
): DescriptorPlace | undefined => places.find(({ set, binding }) => set === data.set && binding === data.binding);

function locateInSets(
  b: Builder,
  handle: Intrinsic<'resource_index'>,
  places: readonly DescriptorPlace[],
  clamps: boolean,
): DescriptorAddress {
  const { set, binding, resource } = handle.data;
  const place = placeOf(handle, places);
  const where = () => `set ${set}, binding ${binding}`;
  if (!place) throw CompileError.of('invalid', `the descriptor-set layouts have no ${where()}`, handle.location);
  if (!serves(place, resource)) {
    throw CompileError.of(
      'invalid',
      `the shader uses ${where()} as a ${resource}, but its layout has a ${place.kind}`,
      handle.location,
    );
  }
  const index = clamps && place.count > 0 ? b.umin(handle.src(0), b.int(place.count - 1)) : handle.src(0);
  const part = place.kind === 'combined-sampler' && resource === 'sampler' ? combinedSamplerOffset : 0;
  return {
    address: place.dynamic ? argument(b, 'push-constants') : argument(b, 'descriptor-set', set),
    offset: b.addConstant(b.mulConstant(index, place.stride), place.offset + part),
    inlineBytes: place.inlineBytes,
  };
}

function serves({ kind: declared, mutable, inlineBytes }: DescriptorPlace, used: ResourceKind): boolean {
  if (inlineBytes) return used === declared;
  if (mutable) return descriptorBytes[used] <= descriptorBytes[declared];
  if (declared === 'combined-sampler') return used === declared || used === 'texture' || used === 'sampler';
  return (declared === 'sampler') === (used === 'sampler') && descriptorBytes[declared] === descriptorBytes[used];
}
