/**
 * NIR keeps a value of an abstract type in a variable, where SPIR-V's instructions take and give the value itself. Most
 * such variables are temporaries, written once before they are read. Those stand for their value, and are never declared.
 */
import { asDeref, dominance, forEachInstr, intrinsics, type Instr, type Value, type Variable } from '@tepui/nir';
import { defineAnalysis } from '@tepui/nir/unstable';
import type { Node } from '../module/node.js';
import type { Emitter } from './emitter.js';
import { placeOf, pointerTo } from './pointers.js';

/** What an instruction does to the whole of what source `index` refers to. */
function useOf(instr: Instr, index: number): 'nothing' | 'read' | 'write' | 'other' {
  if (instr.op === intrinsics.cmat_length) return 'nothing';
  if (
    instr.kind !== 'intrinsic' ||
    (instr.op !== intrinsics.copy_abstract && instr.op.needs !== intrinsics.cmat_fill.needs)
  )
    return 'other';
  if (instr.op.sources[index] !== 'destination') return 'read';
  return instr.op === intrinsics.cmat_load_tensor ? 'other' : 'write';
}

const temporaries = defineAnalysis('instructions', (fn) => {
  const dominators = dominance(fn);
  const writers = new Map<Variable | null, Instr>();
  const others = new Set<Variable | null>();
  forEachInstr(fn, (instr) => {
    instr.sources().forEach((source, index) => {
      if (source.kind !== 'deref' || source.op !== 'var' || source.data.mode !== 'local') return;
      const { variable } = source.data;
      const [use, writer] = [useOf(instr, index), writers.get(variable)];
      const followsWrite = writer && writer !== instr && dominators.dominates(writer.block, instr.block);
      if (use === 'write' && !writer) writers.set(variable, instr);
      else if (use !== 'nothing' && !(use === 'read' && followsWrite)) others.add(variable);
    });
  });
  return new Set([...writers.keys()].filter((variable) => !others.has(variable)));
});

export function loadWhole(e: Emitter, deref: Value): Node {
  const held = e.held.get(asDeref(deref).data.variable);
  if (held && deref.op === 'var') return held;
  const place = placeOf(e, asDeref(deref));
  return e.append('Load', place.target, [pointerTo(e, place)]);
}

export function storeWhole(e: Emitter, deref: Value, value: Node): Node {
  const { variable } = asDeref(deref).data;
  if (!temporaries(deref.block.fn).has(variable))
    return e.effect('Store', [pointerTo(e, placeOf(e, asDeref(deref))), value]);
  e.held.set(variable, value);
  return value;
}
