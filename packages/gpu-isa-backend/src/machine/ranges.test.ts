import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as machine from './index.js';

const { Cfg, Effect, Kind, MachineFunction, MachineInstr } = machine;

function toyFunction(count) {
  const file = { name: 'r', first: 0, count, reserved: [], cfg: Cfg.linear, maxAlignment: 2, slack: 0 };
  const fn = new MachineFunction([file], '');
  const add = (block, defs, uses, fields = {}) => {
    const instr = Object.assign(new MachineInstr(Kind.target, 'op', defs, uses), fields);
    block.instrs.push(instr);
    return instr;
  };
  const allocate = () => {
    machine.isolateOperands(fn);
    return machine.assignRegisters(fn, { validate: true });
  };
  return { fn, add, allocate };
}

test('a range is aligned, and counts in the demand by its width', () => {
  const { fn, add, allocate } = toyFunction(16);
  const block = fn.addBlock();
  const [single, range] = [fn.newValue(0), fn.newRange(0, 4, 4)];
  add(block, [single], []);
  const made = add(block, [range], []);
  add(block, [], [single, range]);
  expect(machine.printMachineFunction(fn, { instruction: () => 'op' })).toContain('%1:r*4 = op');
  expect(machine.measureDemand(fn, machine.computeLiveness(fn)).peak).toEqual([5]);
  const allocation = allocate();
  expect(made.defRegisters).toEqual([4]);
  block.instrs[0].defRegisters = block.instrs[2].useRegisters = [6, 4];
  expect(() => machine.checkAllocation(fn, allocation)).toThrow('register 6 should hold %0, but holds %1');
  expect(() => fn.newRange(0, 3, 2)).toThrow('a range of 3 registers cannot have the alignment 2');
});

const shapes = [
  [1, 1],
  [1, 1],
  [2, 2],
  [3, 1],
  [4, 4],
];

/** Each step defines a value from earlier ones. A diamond follows every ninth, with a phi and a value of one side. */
function build({ fn, add }, steps) {
  const values = [];
  let block = fn.addBlock();
  const after = (...predecessors) => {
    const next = fn.addBlock();
    for (const predecessor of predecessors) predecessor.linkTo(next, Cfg.linear);
    return next;
  };
  steps.forEach(([shape, first, second, clobbers], index) => {
    const fresh = () => fn.newRange(0, ...shapes[shape]);
    const uses = values.length > 0 ? [first, second].map((back) => values.at(-1 - (back % values.length))) : [];
    const result = fresh();
    values.push(result);
    if (index % 9 < 8) {
      const isTuple = uses.length > 0 && uses.every((use) => fn.widthOf[use] === 1);
      add(block, [result], uses, { effects: clobbers ? Effect.earlyClobber : 0, useWidths: isTuple ? [2] : undefined });
      return;
    }
    const [left, right] = [after(block), after(block)];
    const [source, oneSided] = [fresh(), fresh()];
    add(left, [source, oneSided], uses);
    values.push(oneSided);
    block = after(left, right);
    block.phis.push(fn.generic(Kind.phi, [result], [source, fn.constant(7)]));
  });
}

test('ranges of mixed widths fit a small file, by moves and spills that the checker proves', () => {
  const step = fc.tuple(fc.nat(shapes.length - 1), fc.nat(30), fc.nat(30), fc.boolean());
  let spills = 0;
  const property = fc.property(fc.array(step, { minLength: 60, maxLength: 90 }), fc.nat(30), (steps, extra) => {
    const toy = toyFunction(30 + extra);
    build(toy, steps);
    spills += toy.allocate().spills[0].values;
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect(spills).toBeGreaterThan(100);
});
