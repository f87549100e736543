/** Where inputs and outputs are among the slots that pass between stages. */
import { constantUint, forEachInstr, ioOps, isOneOf, type IoInstr, type Shader } from '@tepui/nir';
import type { VaryingSlot } from '../abi.js';
import { unsupported } from '../unsupported.js';

type Place = readonly [slot: VaryingSlot, component: number];

const distance = (word: number): Place => [word < 4 ? 'distances-0' : 'distances-1', word & 3];

const builtins: Partial<Record<IoInstr['data']['builtin'], (element: number) => Place>> = {
  position: () => ['position', 0],
  layer: () => ['header', 1],
  viewport_index: () => ['header', 2],
  point_size: () => ['header', 3],
  primitive_id: () => ['primitive-id', 0],
  clip_distance: distance,
  cull_distance: (element) => distance(7 - element),
};

/** The constant offset of an input or an output: in locations, or for a built-in array in elements. */
export function offsetOf(instr: IoInstr): number {
  const offset = constantUint(instr.src(instr.srcCount - 1));
  if (offset === undefined) throw unsupported('cannot index inputs or outputs', instr.block.fn.shader, instr);
  return offset;
}

export function placeOf(instr: IoInstr): Place {
  const { builtin, location, component } = instr.data;
  if (builtin === 'none') return [location + offsetOf(instr), component];
  const place = builtins[builtin]?.(offsetOf(instr));
  if (!place) throw unsupported(`has no built-in ${builtin}`, instr.block.fn.shader, instr);
  return [place[0], place[1] + component];
}

export function accessesTo({ entry }: Shader, space: 'input' | 'output'): IoInstr[] {
  const accesses: IoInstr[] = [];
  forEachInstr(entry, (instr) => isOneOf(instr, ioOps) && instr.op.memory?.space === space && accesses.push(instr));
  return accesses;
}

/** If so, no output's value has to pass from one block to another. */
export const storesOutputsAtEnd = (shader: Shader): boolean =>
  accessesTo(shader, 'output').every(({ block }) => block === shader.entry.body.last);

const named: readonly VaryingSlot[] = ['header', 'position', 'distances-0', 'distances-1'];

/** Each once, in the order of the URB: the named ones, the locations, and what fixed function supplies. */
export function inOrder(slots: Iterable<VaryingSlot>): VaryingSlot[] {
  const rank = (slot: VaryingSlot) =>
    typeof slot === 'number'
      ? slot
      : named.includes(slot)
        ? named.indexOf(slot) - named.length
        : Number.MAX_SAFE_INTEGER;
  return [...new Set(slots)].sort((a, b) => rank(a) - rank(b));
}
