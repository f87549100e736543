/** What the device sends to the process that holds the driver, and what comes back. It is all plain data. */
import type { Reflection, Resource, Stage } from '@tepui/core';
import type { Descriptor, DispatchCall, DrawCall } from '@tepui/simulator';
import type { SpirvLaunch } from '@tepui/spirv-backend';
import type { Abilities } from './features.js';

export interface Program {
  readonly id: string;
  readonly reflection: Reflection;
  readonly shaders: readonly { readonly stage: Stage; readonly code: Uint8Array; readonly launch: SpirvLaunch }[];
}

export interface Job {
  readonly program: Program;
  readonly call: DispatchCall | DrawCall;
}

export type Outcome =
  /** The new contents of `writableMemory(job)`. */
  | { readonly kind: 'done'; readonly memory: readonly Uint8Array[] }
  /** The answer to no job. */
  | { readonly kind: 'opened'; readonly abilities: Abilities }
  | { readonly kind: 'unsupported' | 'failed'; readonly message: string };

/** Each descriptor that the program has a resource for. */
export function boundDescriptors({ program, call }: Job): { resource: Resource; descriptor: Descriptor }[] {
  return call.descriptors.flatMap((descriptor) => {
    const { resources } = program.reflection;
    const resource = resources.find(({ set, binding }) => set === descriptor.set && binding === descriptor.binding);
    return resource ? [{ resource, descriptor }] : [];
  });
}

/** The arrays that a job may change, in an order that both processes agree on. */
export function writableMemory(job: Job): Uint8Array[] {
  const stored = boundDescriptors(job).flatMap(({ resource: { kind }, descriptor: { buffer, view } }) => {
    if (kind === 'image') return view?.image.levels ?? [];
    return buffer && kind.startsWith('storage') ? [buffer] : [];
  });
  if (!('framebuffer' in job.call)) return stored;
  const { colors, depth, stencil, resolves = [] } = job.call.framebuffer;
  return [...stored, ...[...colors, depth, stencil, ...resolves].flatMap((image) => image?.levels ?? [])];
}
