import { groupIntrinsics } from '@tepui/lowering-passes';
import { defineIntrinsic, type Builder, type Value } from '@tepui/nir';
import { buildIntrinsic } from '@tepui/nir/unstable';
import { isPerLane, type ArgumentName } from '../select/arguments.js';

/** A register that the wave starts with. */
export const loadArgument = defineIntrinsic('rdna3_load_argument', {
  result: [1, 32],
  indices: { name: 'descriptor-set' as ArgumentName, id: 0 },
  effect: 'pure',
  divergence: ({ data }) => (isPerLane(data.name) ? 'divergent' : 'uniform'),
  // The three local ids take ten bits each, the first lowest.
  upperBound({ data, block }) {
    const size = block.fn.shader.info.workgroupSize;
    return data.name === 'local-ids' && size
      ? size.reduce((most, n, axis) => most | ((n - 1) << (10 * axis)), 0)
      : Infinity;
  },
});

/**
 * A handle like `resource_index`, for the descriptor at a 32-bit address plus an offset. Both must be uniform.
 * With `inlineBytes`, what is there is a buffer of that size, for which the code makes a descriptor.
 */
export const loadDescriptor = defineIntrinsic('rdna3_load_descriptor', {
  sources: ['table', 'offset'],
  result: [1, 32],
  // A set may have been given fewer elements of an array than the shader names, behind a branch.
  indices: { resource: 'uniform-buffer', inlineBytes: 0, mayBeAbsent: false },
  effect: 'pure',
  divergence: 'uniform',
});

export function argument(b: Builder, name: ArgumentName, index = 0): Value {
  return buildIntrinsic(b, loadArgument, [], { name, id: index }, 1, 32);
}

/** A 64-bit address plus an unsigned 32-bit offset plus `base`: the sum that a global access makes by itself. */
export const offsetAddress = defineIntrinsic('rdna3_offset_address', {
  sources: ['address', 'offset'],
  result: [1, 64],
  indices: { base: 0 },
  effect: 'pure',
  divergence: 'sources',
});

/** A handle for the buffer whose descriptor is at `base` in the table of rings. */
export const loadRing = defineIntrinsic('rdna3_load_ring', {
  result: [1, 32],
  indices: { base: 0 },
  effect: 'pure',
  divergence: 'uniform',
});

/** Four words that an earlier stage left in a ring. */
export const loadFromRing = defineIntrinsic('rdna3_load_from_ring', {
  sources: ['buffer', 'offset'],
  result: [4, 32],
  indices: { align: 4 },
  effect: 'pure',
});

/** The allocation message and the primitive export of an NGG wave, each with the word that the hardware takes. */
export const allocate = defineIntrinsic('rdna3_allocate', { sources: ['request'], effect: 'writes' });
export const exportPrimitive = defineIntrinsic('rdna3_export_primitive', { sources: ['primitive'], effect: 'writes' });

const { keepLanes, beginCapture, endCapture, addCaptureCounter } = groupIntrinsics;

/** What selection knows besides NIR's own. */
// prettier-ignore
export const ownIntrinsics = {
  loadArgument, loadDescriptor, offsetAddress, loadRing, loadFromRing, allocate, exportPrimitive,
  keepLanes, beginCapture, endCapture, addCaptureCounter,
};
