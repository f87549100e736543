import {
  definePass,
  features,
  intrinsics,
  opcodeFeature,
  rewriteIntrinsics,
  type Builder,
  type Value,
} from '@tepui/nir';

const { load_workgroup_size, load_global_invocation_id, load_local_invocation_index, load_local_invocation_id } =
  intrinsics;

/** Derives the compute system values that hardware lacks from the workgroup id and the local id, which it has. */
export const lowerComputeSystemValues = definePass({
  name: 'lower-compute-system-values',
  summary: 'Computes the global id and the local index from the workgroup id and the local id.',
  defaults: { localIndex: true },
  looksFor: [load_workgroup_size, load_global_invocation_id, load_local_invocation_index, load_local_invocation_id],
  rejects: [features.derefs['system-value'], features.specConstants],
  removes: ({ localIndex }) =>
    [load_workgroup_size, load_global_invocation_id, ...(localIndex ? [load_local_invocation_index] : [])].map((op) =>
      opcodeFeature(op),
    ),
  introduces: [features.vecs],
  run(shader, { localIndex }) {
    const size = shader.info.workgroupSize ?? [1, 1, 1];
    return rewriteIntrinsics(shader, (b, { op }) => {
      if (op === load_workgroup_size) return b.constant(size, 32);
      if (op === load_local_invocation_id && size.includes(1)) return b.vec(localId(b, size));
      if (op === load_global_invocation_id) {
        const group = b.channels(b.systemValue('workgroup_id'));
        return b.vec(localId(b, size).map((id, axis) => addScaled(b, id, group[axis], size[axis])));
      }
      if (op !== load_local_invocation_index || !localIndex) return undefined;
      const [x, y, z] = localId(b, size);
      return addScaled(b, addScaled(b, x, y, size[0]), z, size[0] * size[1]);
    });
  },
});

/** Along an axis of size 1 the id is known. */
function localId(b: Builder, size: readonly number[]): Value[] {
  return b.channels(b.systemValue('local_invocation_id')).map((id, axis) => (size[axis] === 1 ? b.int(0) : id));
}

/** `value + index * stride`. A constant term can only be the 0 that `localId` gives for an axis of size 1. */
function addScaled(b: Builder, value: Value, index: Value, stride: number): Value {
  if (index.kind === 'const') return value;
  return value.kind === 'const' ? b.mulConstant(index, stride) : b.iadd(value, b.mulConstant(index, stride));
}
