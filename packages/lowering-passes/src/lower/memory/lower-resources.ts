import { Access, bindingCount, type ResourceKind } from '@tepui/core';
import {
  declaredAccess,
  definePass,
  derefPath,
  features,
  hasIndex,
  intrinsics,
  rewriteInstrs,
  sought,
} from '@tepui/nir';
import type { Builder, DerefInstr, IntrinsicOp, Value } from '@tepui/nir';
import { resourceKind } from '../../shared/descriptors.js';

/** The descriptor array that a resource is in. */
interface Binding {
  readonly set: number;
  readonly binding: number;
  readonly resource: ResourceKind;
  /** `Access.nonUniform` if the index may differ between invocations, and otherwise 0. */
  readonly access: number;
}

/** For `lowerResources`. */
interface ResourceOptions {
  /** `index` counts through all dimensions of an array. */
  readonly handle: (b: Builder, index: Value, binding: Binding) => Value;
}

const takesResource = ({ sources }: IntrinsicOp): boolean => sources.includes('buffer') || sources.includes('image');

const defaults: ResourceOptions = {
  handle: (b, index, binding) => b.intrinsic(intrinsics.resource_index, [index], { ...binding }),
};

/**
 * Replaces each deref of a buffer, image, texture or sampler by a handle made from its set, binding and array index.
 * By default that is `resource_index`; a driver with its own binding model supplies `handle`.
 */
export const lowerResources = definePass({
  name: 'lower-resources',
  summary: 'Names buffers, images and samplers by set, binding and index instead of by variable.',
  defaults,
  looksFor: [sought.textures, sought.intrinsics(takesResource)],
  rejects: [features.calls],
  removes: [features.resourceDerefs],
  run: (shader, { handle }) =>
    rewriteInstrs(shader, 'all', (b, instr) => {
      if (instr.kind !== 'tex' && instr.kind !== 'intrinsic') return undefined;
      if (instr.kind === 'intrinsic' && !takesResource(instr.op)) return undefined;
      const access = instr.kind === 'tex' || hasIndex(instr, 'access') ? instr.data.access : 0;
      const handles = new Map<Value, Value>();
      instr.sources().forEach((source, i) => {
        if (source.kind !== 'deref') return;
        const path = derefPath(source);
        const lowered = handles.get(source) ?? handleOf(b, path, access & Access.nonUniform, handle);
        handles.set(source, lowered);
        instr.setSrc(i, lowered);
        if (!hasIndex(instr, 'format')) return;
        // An image that reached its use as an argument shows its qualifiers only here, after inlining.
        const format = source.data.variable?.format ?? instr.data.format;
        instr.data = Object.assign({}, instr.data, { format, access: access | declaredAccess(source) });
      });
      return handles.size > 0 ? instr : undefined;
    }),
});

function handleOf(b: Builder, path: readonly DerefInstr[], access: number, handle: ResourceOptions['handle']): Value {
  const { variable } = path[0].data;
  if (!variable) throw new TypeError('a resource must be a variable');
  let binding = variable.binding ?? 0;
  let index: Value | undefined;
  for (let i = 1; i < path.length; i++) {
    const parent = path[i - 1].data.type;
    if (parent.kind === 'struct') {
      for (const field of parent.fields.slice(0, path[i].data.field)) binding += bindingCount(field.type);
    } else if (parent.kind === 'array') {
      const step = b.convert(path[i].src(1), 'int', 'int', 32);
      index = index ? b.iadd(b.mulConstant(index, parent.length), step) : step;
    }
  }
  const resource = resourceKind(variable, path[path.length - 1].data.type);
  return handle(b, index ?? b.int(0), { set: variable.set ?? 0, binding, resource, access });
}
