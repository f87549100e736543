import { numericType } from '@tepui/core';
import { constantUint, definePass, effectOf, features, instrFeature, intrinsics, is, rewriteInstrs } from '@tepui/nir';
import { texSourcesOf, type Builder, type Instr, type Intrinsic, type Value } from '@tepui/nir';
import { ivyBridge } from '../chip.js';
import { checkLimit, unsupported } from '../unsupported.js';

type Handle = Intrinsic<'resource_index'>;
type CountOf = (handle: Handle) => number;

const isIndexed = (value: Value): value is Handle =>
  is(value, intrinsics.resource_index) && constantUint(value.src(0)) === undefined;

export const indexedDescriptors = instrFeature('indexed-descriptors', (instr) => instr.sources().some(isIndexed));

/**
 * A message names its surface and its sampler in an immediate. So an access at a variable index becomes one for each
 * element, which also serves an index that differs from channel to channel.
 */
export const lowerDescriptorIndices = definePass({
  name: 'i965-lower-descriptor-indices',
  summary: 'Turns an access to an array of descriptors into one access for each element.',
  looksFor: [intrinsics.resource_index],
  rejects: [features.resourceDerefs],
  removes: [indexedDescriptors],
  introduces: [features.vectorAlu, features.derefs.local],
  run(shader, _, { reflection }) {
    const countOf: CountOf = (handle) => {
      const { set, binding } = handle.data;
      const count = reflection?.resources.find((each) => each.set === set && each.binding === binding)?.count;
      if (!count) throw unsupported('cannot index an array of descriptors that has no size', shader, handle);
      checkLimit(shader, 'surfaces', count, ivyBridge.surfaces);
      return count;
    };
    return rewriteInstrs(shader, 'all', (b, instr) =>
      instr.sources().some(isIndexed) ? forEachElement(b, instr, instr.sources(), countOf) : undefined,
    );
  },
});

function forEachElement(b: Builder, instr: Instr, sources: readonly Value[], countOf: CountOf): Value | null {
  const handle = sources.find(isIndexed);
  if (!handle) return repeatWith(b, instr, sources);
  const index = handle.src(0);
  const isElement = (value: Value): value is Handle => isIndexed(value) && value.src(0) === index;
  // A texture and a sampler may share an index, which then lies within the shorter of their arrays.
  const length = Math.min(...sources.filter(isElement).map(countOf));
  const elements = Array.from({ length }, (_, i) => ({
    isChosen: b.ieq(index, b.int(i)),
    access: () => {
      const fixed = (source: Value) => (isElement(source) ? b.intrinsic(source.op, [b.int(i)], source.data) : source);
      return forEachElement(b, instr, sources.map(fixed), countOf);
    },
  }));
  // Sampling stays out of branches, where it would lose its derivatives.
  if (effectOf(instr) !== 'writes') {
    return elements.reduce<Value | null>((others, { isChosen, access }) => {
      const value = access();
      return others && value ? b.bcsel(isChosen, value, others) : value;
    }, null);
  }
  const result = instr.components > 0 ? b.local('result', numericType('uint', instr.components)) : undefined;
  for (const { isChosen, access } of elements) {
    b.ifThen(isChosen, () => {
      const value = access();
      if (result && value) b.storeVar(result, value);
    });
  }
  return result ? b.loadVar(result) : null;
}

function repeatWith(b: Builder, instr: Instr, sources: readonly Value[]): Value | null {
  const { components, bitSize } = instr;
  if (instr.kind === 'intrinsic') {
    const copy = b.intrinsic(instr.op, sources, instr.data, components, bitSize);
    return components > 0 ? copy : null;
  }
  if (instr.kind !== 'tex') throw unsupported('cannot choose among descriptors', b.fn.shader, instr);
  const named = texSourcesOf(instr);
  instr.data.sources.forEach((name, i) => (named[name] = sources[i]));
  return b.tex(instr.op, named, instr.data, components, bitSize);
}
