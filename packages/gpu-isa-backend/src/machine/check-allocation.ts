import type { Allocation } from './allocate.js';
import { ABSENT, Cfg, Effect, isValue, Kind, registerCount } from './ir.js';
import type { MachineBlock, MachineFunction, MachineInstr } from './ir.js';
import { definingBlocks } from './liveness.js';

/**
 * Proves an allocation right, or throws. It runs each block on symbols, starting from what the allocator claims is in
 * the registers there; every operand must then find its own value, and every edge must deliver the next claim. It
 * trusts neither liveness nor the allocator.
 */
export function checkAllocation<D>(fn: MachineFunction<D>, allocation: Allocation): void {
  const holds = new Int32Array(registerCount(fn.files));
  /** Which register of its range each holds. */
  const parts = new Int32Array(holds.length);
  /** The values that are live into the block but have no register yet, since no path there defines them. */
  const unplaced = new Set<number>();
  const defBlock = definingBlocks(fn);
  let place = '';
  const fail = (problem: string): never => {
    throw new Error(`wrong register allocation in ${place}: ${problem}`);
  };
  const expect = (base: number, operand: number, width = fn.widthOf[operand]): void => {
    if (unplaced.has(operand)) return;
    for (let part = 0, register = base; part < width; part++, register++) {
      if (holds[register] !== operand)
        fail(`register ${register} should hold %${operand}, but holds %${holds[register]}`);
      if (isValue(operand) && parts[register] !== part) fail(`register ${register} holds another part of %${operand}`);
    }
  };
  const write = (base: number, value: number): void => {
    for (let part = 0; part < fn.widthOf[value]; part++) [holds[base + part], parts[base + part]] = [value, part];
  };
  const covered = (operands: readonly number[], registers: readonly number[]): number[] =>
    operands.flatMap((operand, i) =>
      isValue(operand) ? Array.from({ length: fn.widthOf[operand] }, (_, part) => registers[i] + part) : [],
    );

  const checkShape = (
    operands: readonly number[],
    registers: readonly number[],
    widths: readonly number[] | undefined,
    fixed: readonly number[] | undefined,
  ): void => {
    for (let start = 0, operand = 0, count: number; start < operands.length; operand++, start += count) {
      count = widths?.[operand] ?? 1;
      if (!isValue(operands[start])) continue;
      const width = fn.operandWidth(operands[start], count);
      const file = fn.files[fn.fileOf[operands[start]]];
      const base = registers[start];
      if (base < file.first || base + width > file.first + file.count) fail(`register ${base} is outside its file`);
      if ((base - file.first) % fn.operandAlignment(operands[start], count) !== 0)
        fail(`the operand at ${base} is misaligned`);
      if (fixed && fixed[operand] >= 0 && fixed[operand] !== base) fail(`an operand is not in ${fixed[operand]}`);
      for (let i = 0; i < width; i++) if (file.reserved.includes(base + i)) fail(`register ${base + i} is reserved`);
      for (let i = 0; count > 1 && i < count; i++) {
        if (registers[start + i] !== base + i) fail(`the tuple at ${base} is not consecutive`);
        if (fn.widthOf[operands[start + i]] > 1) fail(`the tuple at ${base} has a range in it`);
      }
    }
  };

  const checkPartialWrite = ({ defs, uses, tied, defRegisters: [register] }: MachineInstr<D>): void => {
    if (defs.length !== 1 || fn.widthOf[defs[0]] > 1) fail('a partial write has more than one register');
    if (tied >= 0 && holds[register] !== uses[tied])
      fail(`the partial write to register ${register} does not keep the other channels of %${uses[tied]}`);
  };

  const run = (instr: MachineInstr<D>): void => {
    const { defs, uses, defRegisters, useRegisters } = instr;
    if (instr.kind === Kind.moves) {
      const moved = useRegisters.map((from, i) => (from < 0 ? [uses[i], 0] : [holds[from], parts[from]]));
      moved.forEach((content, i) => ([holds[defRegisters[i]], parts[defRegisters[i]]] = content));
      return;
    }
    checkShape(uses, useRegisters, instr.useWidths, instr.fixedUses);
    checkShape(defs, defRegisters, instr.defWidths, instr.fixedDefs);
    uses.forEach((use, i) => {
      if (isValue(use)) expect(useRegisters[i], use);
    });
    if (instr.writeMask !== 0) checkPartialWrite(instr);
    if (instr.tied >= 0 && defRegisters[0] !== useRegisters[instr.tied]) fail('tied operands differ');
    const read = instr.effects & Effect.earlyClobber ? covered(uses, useRegisters) : [];
    covered(defs, defRegisters).forEach((register, i, written) => {
      if (read.includes(register)) fail('an early clobber');
      if (written.indexOf(register) !== i) fail(`two results share register ${register}`);
    });
    defs.forEach((def, i) => {
      if (isValue(def)) write(defRegisters[i], def);
    });
  };

  const checkEdge = (block: MachineBlock<D>, successor: MachineBlock<D>, cfg: Cfg): void => {
    place = `the edge from block ${block.index} to ${successor.index}`;
    const isDefined = (operand: number): boolean => (isValue(operand) ? defBlock[operand] <= block.index : true);
    allocation.liveIn[successor.index].forEach((value, i) => {
      if (fn.cfgOf(value) === cfg && isDefined(value)) expect(allocation.entryRegisters[successor.index][i], value);
    });
    const edge = successor.phis.length > 0 ? successor.predecessors[cfg].indexOf(block) : -1;
    for (const { defs, uses, defRegisters } of successor.phis) {
      if (fn.cfgOf(defs[0]) !== cfg || uses[edge] === ABSENT) continue;
      if (isDefined(uses[edge])) expect(defRegisters[0], uses[edge], fn.widthOf[defs[0]]);
    }
  };

  for (const block of fn.blocks) {
    place = `block ${block.index}`;
    holds.fill(ABSENT);
    unplaced.clear();
    allocation.liveIn[block.index].forEach((value, i) => {
      if (block.predecessors[fn.cfgOf(value)].length === 0) fail(`%${value} comes from nowhere`);
      const register = allocation.entryRegisters[block.index][i];
      if (register < 0) unplaced.add(value);
      else write(register, value);
    });
    for (const { defs, defRegisters } of block.phis) {
      checkShape(defs, defRegisters, undefined, undefined);
      write(defRegisters[0], defs[0]);
    }
    block.instrs.forEach(run);
    for (const cfg of [Cfg.logical, Cfg.linear]) for (const next of block.successors[cfg]) checkEdge(block, next, cfg);
  }
}
