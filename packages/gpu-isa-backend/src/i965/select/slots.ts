/** Where inputs and outputs are among the slots that pass between stages. */
import { forEachInstr, ioOps, isOneOf, type IoInstr, type Shader } from '@tepui/nir';
import type { VaryingSlot } from '../abi.js';
import { unsupported } from '../unsupported.js';
import { offsetOf } from './selection.js';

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

const named: readonly VaryingSlot[] = ['header', 'position', 'distances-0', 'distances-1'];

/** Each once, in the order of the URB. */
export function inOrder(slots: Iterable<VaryingSlot>): VaryingSlot[] {
  const rank = (slot: VaryingSlot) =>
    typeof slot === 'number' ? slot : named.includes(slot) ? named.indexOf(slot) - 4 : 1024;
  return [...new Set(slots)].sort((a, b) => rank(a) - rank(b));
}
