/** How variables map to descriptors. Linking and lowering both go by this file, and so agree. */
import { withoutArrays, type ResourceKind, type Type } from '@tepui/core';
import { containsType, isDescriptor } from '@tepui/core/unstable';
import type { Variable } from '@tepui/nir';

/** Where linking puts the buffer that holds an OpenGL program's loose uniforms. */
export const looseUniformBuffer = { set: 0, binding: 0 } as const;

/** The descriptors that one path through a variable's structure fields names. Each such array has its own binding. */
export interface DescriptorArray {
  /** Such as `.shadow.map`; empty for the variable itself. */
  readonly path: string;
  readonly element: Type;
  readonly kind: ResourceKind;
  readonly dimensions: readonly number[];
}

export function resourceKind({ mode }: Variable, element: Type): ResourceKind {
  if (element.kind === 'sampler') return 'sampler';
  if (element.kind === 'abstract') return 'acceleration-structure';
  if (element.kind !== 'image') return mode === 'ubo' ? 'uniform-buffer' : 'storage-buffer';
  if (element.dim === 'subpass') return 'input-attachment';
  if (element.dim === 'buffer') return element.usage === 'storage' ? 'storage-texel-buffer' : 'uniform-texel-buffer';
  return ({ combined: 'combined-sampler', texture: 'texture', storage: 'image' } as const)[element.usage];
}

function dimensionsOf(type: Type): number[] {
  return type.kind === 'array' ? [type.length, ...dimensionsOf(type.element)] : [];
}

/** In the order of their bindings, which follow the variable's own. */
export function descriptorArrays(variable: Variable): DescriptorArray[] {
  const visit = (type: Type, path: string, outer: readonly number[]): DescriptorArray[] => {
    const element = withoutArrays(type);
    const dimensions = [...outer, ...dimensionsOf(type)];
    if (variable.mode !== 'uniform' || isDescriptor(element)) {
      return [{ path, element, dimensions, kind: resourceKind(variable, element) }];
    }
    if (element.kind !== 'struct' || !containsType(element, isDescriptor)) return [];
    return element.fields.flatMap((field) => visit(field.type, `${path}.${field.name}`, dimensions));
  };
  return visit(variable.type, '', []);
}
