import { Builder } from '../build/builder.js';
import { Cloner, cloneShader } from '../build/clone.js';
import { phiBlock, type NirFunction } from '../ir/control-flow.js';
import { insertInstr, type Instr, type Value } from '../ir/instr.js';
import type { Shader } from '../ir/shader.js';
import { blocksOf, forEachInstr } from '../ir/walk.js';
import { intrinsics } from '../ops/intrinsics.js';

/**
 * A copy of the shader that the interpreter runs as hardware with registers would. There `load_reg` and `store_reg`
 * are no instructions of their own: a register is read by each instruction that uses the load, and written by the one
 * that computes the stored value. The two agree with SSA's meaning only once `trivialize-registers` has run.
 */
export function asRegisterHardware(shader: Shader): Shader {
  const copy = cloneShader(shader);
  for (const fn of copy.functions) {
    writeAtDefinitions(fn);
    readAtUses(fn);
  }
  return copy;
}

function writeAtDefinitions(fn: NirFunction): void {
  forEachInstr(fn, (store) => {
    if (store.op !== intrinsics.store_reg) return;
    const value = store.src(0);
    const following = value.kind === 'phi' ? value.block.firstAfterPhis() : value.next;
    if (following !== store) insertInstr(store, value.block, following);
  });
}

function readAtUses(fn: NirFunction): void {
  const b = new Builder(fn);
  const reread = (value: Value): Value => {
    if (value.op !== intrinsics.load_reg) return value;
    const cloner = new Cloner(b);
    for (const source of value.sources()) cloner.values.set(source, reread(source));
    return cloner.instr(value);
  };
  forEachInstr(fn, (instr: Instr) => {
    if (instr.op === intrinsics.load_reg) return;
    instr.sources().forEach((source, i) => {
      if (instr.kind === 'phi') b.atEnd(phiBlock(instr, i));
      else b.before(instr);
      instr.setSrc(i, reread(source), instr.kind === 'alu' ? instr.swizzle(i) : undefined);
    });
  });
  for (const block of blocksOf(fn.body)) {
    if (block.next?.kind !== 'if') continue;
    b.atEnd(block);
    block.next.condition = reread(block.next.condition);
  }
}
