/** A table is one constant in SPIR-V, where the stores that it was lowered to take two instructions an element. */
import { isNumeric, memberType, scalarCount, type Bits } from '@tepui/core';
import { containsType, isAbstract } from '@tepui/core/unstable';
import { asDeref, constantUint, definePass, derefPath, features, intrinsics, is } from '@tepui/nir';
import type { DerefInstr, IntrinsicInstr, Variable } from '@tepui/nir';

interface Filling {
  readonly stores: IntrinsicInstr[];
  /** By their position in the variable. */
  readonly scalars: Map<number, Bits>;
}

export const restoreInitializers = definePass({
  name: 'restore-initializers',
  summary: 'Gives an initializer to each local array that starts by being filled with constants.',
  rejects: [features.calls],
  introduces: [features.initializers],
  run({ entry }) {
    const fillings = new Map<Variable, Filling>();
    const started = new Set<Variable>();
    for (let instr = entry.body.first.first; instr; instr = instr.next) {
      if (instr.kind !== 'intrinsic') continue;
      for (const source of instr.sources()) {
        const variable = source.kind === 'deref' ? source.data.variable : null;
        if (variable?.mode !== 'local' || variable.initializer || started.has(variable)) continue;
        const filling = fillings.get(variable) ?? { stores: [], scalars: new Map<number, Bits>() };
        fillings.set(variable, filling);
        if (!fill(filling, instr)) started.add(variable);
      }
    }
    const tables = [...fillings].filter(
      ([{ type }, { scalars }]) => scalars.size === scalarCount(type) && !containsType(type, isAbstract),
    );
    for (const [variable, { stores, scalars }] of tables) {
      variable.initializer = [...scalars].sort(([a], [b]) => a - b).map(([, bits]) => bits);
      for (const store of stores) store.remove();
      entry.changed(false);
    }
    return tables.length > 0;
  },
});

/** Adds `instr`, if it stores constants to a known place. */
function fill({ stores, scalars }: Filling, instr: IntrinsicInstr): boolean {
  if (!is(instr, intrinsics.store_deref)) return false;
  const [start, value] = [positionOf(asDeref(instr.src(0))), instr.src(1)];
  if (start === undefined || value.kind !== 'const') return false;
  value.data.forEach((bits, i) => instr.data.writeMask & (1 << i) && scalars.set(start + i, bits));
  stores.push(instr);
  return true;
}

/** How many of the variable's scalars come before it, if only arrays and matrices of a fixed size lead there. */
function positionOf(deref: DerefInstr): number | undefined {
  const path = derefPath(deref);
  let position = 0;
  for (let i = 1; i < path.length; i++) {
    const parent = path[i - 1].data.type;
    if (parent.kind === 'struct' || (parent.kind === 'array' && parent.specLength)) return undefined;
    const offset = (constantUint(path[i].src(1)) ?? Infinity) * scalarCount(memberType(parent));
    if (offset >= scalarCount(parent)) return undefined;
    position += offset;
  }
  return isNumeric(deref.data.type) ? position : undefined;
}
