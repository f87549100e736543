import { defineIntrinsic, type Builder, type Value } from '@tepui/nir';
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

/** A handle like `resource_index`, for the descriptor at a 32-bit address plus an offset. Both must be uniform. */
export const loadDescriptor = defineIntrinsic('rdna3_load_descriptor', {
  sources: ['table', 'offset'],
  result: [1, 32],
  indices: { resource: 'uniform-buffer' },
  effect: 'pure',
  divergence: 'uniform',
});

export function argument(b: Builder, name: ArgumentName, index = 0): Value {
  return b.intrinsic(loadArgument, [], { name, id: index });
}

/** A 64-bit address plus an unsigned 32-bit offset plus `base`: the sum that a global access makes by itself. */
export const offsetAddress = defineIntrinsic('rdna3_offset_address', {
  sources: ['address', 'offset'],
  result: [1, 64],
  indices: { base: 0 },
  effect: 'pure',
  divergence: 'sources',
});

export const ownIntrinsics = { loadArgument, loadDescriptor, offsetAddress };
