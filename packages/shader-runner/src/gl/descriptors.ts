/** From OpenGL's binding points to descriptors. */
import type { Reflection, Resource } from '@tepui/core';
import type { Descriptor } from '@tepui/simulator';
import { TestFailure } from '../outcome.js';
import { bytesOf } from '../script/values.js';
import { boundUnit } from './lookup.js';
import type { GlState } from './state.js';
import { missingTexture, sampledDescriptor, samplerShape, storageDescriptor } from './textures.js';
import type { Uniforms } from './uniforms.js';

export function bindDescriptors(reflection: Reflection, state: GlState, uniforms: Uniforms): Descriptor[] {
  return reflection.resources.flatMap((resource) =>
    Array.from({ length: resource.count }, (_, index) => {
      const { set, binding } = resource;
      return { set, binding, index, ...describe(resource, index, state, uniforms) };
    }),
  );
}

function describe(resource: Resource, index: number, state: GlState, uniforms: Uniforms): Partial<Descriptor> {
  switch (resource.kind) {
    case 'uniform-buffer':
      return {
        buffer: bytesOf(resource.holds ? uniforms.packLoose(resource, state) : uniforms.block(resource, index)),
      };
    case 'storage-buffer': {
      const buffers = resource.holds ? state.counterBuffers : state.storageBuffers;
      const unbound = (): Uint8Array => new Uint8Array(Math.max(resource.block?.size ?? 0, 4));
      return { buffer: buffers.get(boundUnit(resource, index)) ?? unbound() };
    }
    case 'combined-sampler':
    case 'uniform-texel-buffer': {
      const shape = samplerShape(resource.type);
      const texture = state.findTexture(uniforms.unit(resource, index), shape.target) ?? missingTexture(shape);
      return sampledDescriptor(texture, state.depthSwizzle(texture));
    }
    case 'image':
    case 'storage-texel-buffer': {
      const shape = samplerShape(resource.type);
      const bound = state.imageUnits.get(uniforms.unit(resource, index));
      return storageDescriptor(bound?.texture ?? missingTexture(shape), bound?.format ?? shape.format);
    }
    default:
      throw new TestFailure(`OpenGL has no way to bind the ${resource.kind} '${resource.name}'`);
  }
}
