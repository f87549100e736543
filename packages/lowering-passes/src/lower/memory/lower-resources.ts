import { Access, type ResourceKind } from '@tepui/core';
import { bindingCount, joinAccess } from '@tepui/core/unstable';
import { definePass, derefPath, features, hasIndex, intrinsics, is, rewriteInstrs, sought } from '@tepui/nir';
import type { Builder, DerefInstr, Intrinsic, IntrinsicOp, Value, Variable } from '@tepui/nir';
import { declaredAccess } from '@tepui/nir/unstable';
import { resourceKind } from '../../shared/descriptors.js';

/** The descriptor array that a resource is in. */
export interface Binding {
  readonly set: number;
  readonly binding: number;
  readonly resource: ResourceKind;
  /** `Access.nonUniform` if the index may differ between invocations, and otherwise 0. */
  readonly access: number;
}

/** For `lowerResources`. */
export interface ResourceOptions {
  /** `index` counts through all dimensions of an array. */
  readonly handle: (b: Builder, index: Value, binding: Binding) => Value;
}

const takesResource = ({ sources }: IntrinsicOp): boolean =>
  sources.includes('buffer') || sources.includes('image') || sources.includes('structure');

const defaults: ResourceOptions = {
  handle: (b, index, binding) => b.intrinsic(intrinsics.resource_index, [index], binding),
};

/**
 * Replaces each deref of a buffer, image, texture or sampler by a handle made from its set, binding and array index.
 * By default that is `resource_index`; a driver with its own binding model supplies `handle`. An acceleration
 * structure that is made from an address becomes that address.
 */
export const lowerResources = definePass({
  name: 'lower-resources',
  summary: 'Names buffers, images and samplers by set, binding and index instead of by variable.',
  defaults,
  looksFor: [sought.textures, sought.intrinsics(takesResource)],
  rejects: [features.calls],
  removes: [features.resourceDerefs],
  run(shader, { handle }) {
    /** The last handle of each resource that is in no array. The next access in its block can use it too. */
    const latest = new Map<Variable | null, Intrinsic<'resource_index'>>();
    const handleFor = (b: Builder, deref: DerefInstr, access: number): Value => {
      if (deref.op === 'cast') return deref.src(0);
      const earlier = deref.op === 'var' ? latest.get(deref.data.variable) : undefined;
      if (earlier?.block === b.block && earlier.data.access === access) return earlier;
      const made = handleOf(b, derefPath(deref), access, handle);
      if (deref.op === 'var' && is(made, intrinsics.resource_index)) latest.set(deref.data.variable, made);
      return made;
    };
    return rewriteInstrs(shader, 'all', (b, instr) => {
      if (instr.kind !== 'tex' && (instr.kind !== 'intrinsic' || !takesResource(instr.op))) return undefined;
      const access = instr.kind === 'tex' || hasIndex(instr, 'access') ? instr.data.access : 0;
      let last: { deref: DerefInstr; lowered: Value } | undefined;
      for (let i = 0; i < instr.srcCount; i++) {
        const deref = instr.src(i);
        if (deref.kind !== 'deref' || (instr.kind === 'intrinsic' && instr.op.derefs?.includes(instr.op.sources[i])))
          continue;
        // A combined sampler is both the texture and the sampler, and has one handle for the two.
        if (last?.deref !== deref) last = { deref, lowered: handleFor(b, deref, access & Access.nonUniform) };
        instr.setSrc(i, last.lowered);
        if (!hasIndex(instr, 'format')) continue;
        // An image that reached its use as an argument shows its qualifiers only here, after inlining.
        const format = deref.data.variable?.format ?? instr.data.format;
        instr.data = Object.assign({}, instr.data, { format, access: joinAccess(access, declaredAccess(deref)) });
      }
      return last && instr;
    });
  },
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
