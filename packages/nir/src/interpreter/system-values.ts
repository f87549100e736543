/** The system values that follow from a lane's position alone. */
import type { SystemValue } from '../ir/builtins.js';
import type { Machine } from './machine.js';

export type Triple = readonly [number, number, number];

export interface Workgroup {
  readonly size: Triple;
  readonly id: Triple;
  readonly count: Triple;
}

/** With `inSquares`, each four lanes are a square of two by two invocations, and not a run. */
type Arrangement = Workgroup & { readonly inSquares: boolean; readonly subgroupSize: number };
type Formula = (lane: number, component: number, group: Arrangement) => number;

function localIndex(lane: number, { size: [width], inSquares }: Arrangement): number {
  if (!inSquares) return lane;
  const inRows = lane % (2 * width);
  return lane - inRows + 2 * (inRows >> 2) + (lane & 1) + (lane & 2 ? width : 0);
}

const localId: Formula = (lane, axis, group) => {
  const [x, y, z] = group.size;
  return Math.floor(localIndex(lane, group) / [1, x, x * y][axis]) % [x, y, z][axis];
};
const mask =
  (includes: (other: number, own: number) => boolean): Formula =>
  (lane, word, { subgroupSize }) => {
    let bits = 0;
    for (let other = 32 * word; other < Math.min(32 * word + 32, subgroupSize); other++)
      if (includes(other, lane % subgroupSize)) bits |= 1 << other;
    return bits;
  };

const formulas: Readonly<Partial<Record<SystemValue, Formula>>> = {
  num_workgroups: (_, axis, { count }) => count[axis],
  workgroup_size: (_, axis, { size }) => size[axis],
  workgroup_id: (_, axis, { id }) => id[axis],
  local_invocation_id: localId,
  local_invocation_index: (lane, _, group) => localIndex(lane, group),
  global_invocation_id: (lane, axis, group) => group.id[axis] * group.size[axis] + localId(lane, axis, group),
  num_subgroups: (_lane, _axis, { size: [x, y, z], subgroupSize }) => Math.ceil((x * y * z) / subgroupSize),
  subgroup_id: (lane, _, { subgroupSize }) => Math.floor(lane / subgroupSize),
  subgroup_size: (_lane, _, { subgroupSize }) => subgroupSize,
  subgroup_invocation: (lane, _, { subgroupSize }) => lane % subgroupSize,
  subgroup_eq_mask: mask((other, own) => other === own),
  subgroup_lt_mask: mask((other, own) => other < own),
  subgroup_le_mask: mask((other, own) => other <= own),
  subgroup_ge_mask: mask((other, own) => other >= own),
  subgroup_gt_mask: mask((other, own) => other > own),
};

/** Sets those that the shader reads. */
export function setPositions(machine: Machine, workgroup: Workgroup, inSquares: boolean): void {
  const group = { ...workgroup, inSquares, subgroupSize: machine.subgroupSize };
  for (const [name, columns] of machine.systemValues) {
    const formula: Formula | undefined =
      name === 'helper_invocation' ? (lane) => machine.helpers[lane] : formulas[name];
    if (!formula) continue;
    columns.forEach((column, component) => {
      const { words } = column.overwrite();
      let differences = 0;
      for (let lane = 0; lane < machine.count; lane++) {
        words[lane] = formula(lane, component, group);
        differences |= words[lane] ^ words[0];
      }
      if (differences === 0) column.fill(words[0]);
    });
  }
}
