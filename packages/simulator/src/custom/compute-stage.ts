import { BasicInvocation, runTogether, type InvocationRunner, type Slot } from './invocation.js';

type Triple = readonly [number, number, number];

/** As much as any GPU gives a workgroup. */
const sharedBytes = 65536;

interface Workgroup {
  readonly count: Triple;
  readonly size: Triple;
  readonly shared: Uint8Array;
  index: number;
}

const volume = ([x, y, z]: Triple): number => x * y * z;

function coordinate(index: number, extents: Triple, axis: number): number {
  return Math.floor(index / [1, extents[0], extents[0] * extents[1]][axis]) % extents[axis];
}

class ComputeInvocation extends BasicInvocation {
  override readonly shared: Uint8Array;

  constructor(
    private readonly group: Workgroup,
    lane: number,
  ) {
    super('compute', lane);
    this.shared = group.shared;
  }

  read(slot: Slot, axis: number): number {
    const { count, size, index } = this.group;
    const [local, group] = [coordinate(this.lane, size, axis), coordinate(index, count, axis)];
    const values: Partial<Record<Slot, number>> = {
      num_workgroups: count[axis],
      workgroup_size: size[axis],
      workgroup_id: group,
      local_invocation_id: local,
      local_invocation_index: this.lane,
      global_invocation_id: group * size[axis] + local,
    };
    return values[slot] ?? this.lacks('input', slot);
  }
}

export function runWorkgroups(run: InvocationRunner, count: Triple, size: Triple): void {
  const group: Workgroup = { count, size, shared: new Uint8Array(sharedBytes), index: 0 };
  const invocations = Array.from({ length: volume(size) }, (_, lane) => new ComputeInvocation(group, lane));
  for (; group.index < volume(count); group.index++) {
    group.shared.fill(0);
    runTogether(run, invocations);
  }
}
