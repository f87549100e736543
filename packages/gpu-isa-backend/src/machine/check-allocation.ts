import type { Allocation } from './allocate.js';
import { ABSENT, Cfg, Effect, isValue, Kind, registerCount, tupleAlignment } from './ir.js';
import type { MachineBlock, MachineFunction, MachineInstr } from './ir.js';
import { definingBlocks } from './liveness.js';

/**
 * Proves an allocation right, or throws. It runs each block on symbols, starting from what the allocator claims is in
 * the registers there; every operand must then find its own value, and every edge must deliver the next claim. It
 * trusts neither liveness nor the allocator.
 */
export function checkAllocation<D>(fn: MachineFunction<D>, allocation: Allocation): void {
  const holds = new Int32Array(registerCount(fn.files));
  const defBlock = definingBlocks(fn);
  let place = '';
  const fail = (problem: string): never => {
    throw new Error(`wrong register allocation in ${place}: ${problem}`);
  };
  const expect = (register: number, operand: number): void => {
    if (holds[register] !== operand)
      fail(`register ${register} should hold %${operand}, but holds %${holds[register]}`);
  };

  const checkShape = (
    operands: readonly number[],
    registers: readonly number[],
    widths: readonly number[] | undefined,
    fixed: readonly number[] | undefined,
  ): void => {
    for (let start = 0, operand = 0, width: number; start < operands.length; operand++, start += width) {
      width = widths?.[operand] ?? 1;
      if (!isValue(operands[start])) continue;
      const file = fn.files[fn.fileOf[operands[start]]];
      const base = registers[start];
      if (base < file.first || base + width > file.first + file.count) fail(`register ${base} is outside its file`);
      if ((base - file.first) % tupleAlignment(file, width) !== 0) fail(`the tuple at ${base} is misaligned`);
      if (fixed && fixed[operand] >= 0 && fixed[operand] !== base) fail(`an operand is not in ${fixed[operand]}`);
      for (let i = 0; i < width; i++) {
        if (registers[start + i] !== base + i) fail(`the tuple at ${base} is not consecutive`);
        if (file.reserved.includes(base + i)) fail(`register ${base + i} is reserved`);
      }
    }
  };

  const run = (instr: MachineInstr<D>): void => {
    const { defs, uses, defRegisters, useRegisters } = instr;
    if (instr.kind === Kind.moves) {
      const moved = uses.map((use, i) => (useRegisters[i] < 0 ? use : holds[useRegisters[i]]));
      moved.forEach((operand, i) => (holds[defRegisters[i]] = operand));
      return;
    }
    checkShape(uses, useRegisters, instr.useWidths, instr.fixedUses);
    checkShape(defs, defRegisters, instr.defWidths, instr.fixedDefs);
    uses.forEach((use, i) => {
      if (isValue(use)) expect(useRegisters[i], use);
    });
    if (instr.tied >= 0 && defRegisters[0] !== useRegisters[instr.tied]) fail('tied operands differ');
    defs.forEach((def, i) => {
      if (!isValue(def)) return;
      if (instr.effects & Effect.earlyClobber && useRegisters.includes(defRegisters[i])) fail('an early clobber');
      if (defRegisters.indexOf(defRegisters[i]) !== i) fail(`two results share register ${defRegisters[i]}`);
      holds[defRegisters[i]] = def;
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
      if (isDefined(uses[edge])) expect(defRegisters[0], uses[edge]);
    }
  };

  for (const block of fn.blocks) {
    place = `block ${block.index}`;
    holds.fill(ABSENT);
    allocation.liveIn[block.index].forEach((value, i) => {
      if (block.predecessors[fn.cfgOf(value)].length === 0) fail(`%${value} comes from nowhere`);
      holds[allocation.entryRegisters[block.index][i]] = value;
    });
    for (const { defs, defRegisters } of block.phis) {
      checkShape(defs, defRegisters, undefined, undefined);
      holds[defRegisters[0]] = defs[0];
    }
    block.instrs.forEach(run);
    for (const cfg of [Cfg.logical, Cfg.linear]) for (const next of block.successors[cfg]) checkEdge(block, next, cfg);
  }
}
