import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as machine from './index.js';

const { Cfg, Effect, Kind, MachineFunction, MachineInstr } = machine;

/** A target with one file of eight registers, whose instructions carry their name. */
function toyFunction() {
  const file = { name: 'r', first: 0, count: 8, reserved: [], cfg: Cfg.linear, maxAlignment: 2, slack: 0 };
  const fn = new MachineFunction([file], '');
  const block = fn.addBlock();
  const add = (name, results, uses = [], fields = {}) => {
    const defs = Array.from({ length: results }, () => fn.newValue(0));
    block.instrs.push(Object.assign(new MachineInstr(Kind.target, name, defs, uses), fields));
    return defs;
  };
  const allocate = () => {
    machine.isolateOperands(fn);
    return machine.assignRegisters(fn);
  };
  const named = (name) => block.instrs.find(({ data }) => data === name);
  return { fn, block, add, allocate, named };
}

function printed(fn) {
  const instruction = ({ data }, operands) => `${data} ${operands.join(', ')}`;
  const lines = machine.printMachineFunction(fn, { instruction }).split('\n');
  return lines.filter((line) => line.startsWith(' ')).map((line) => line.trim());
}

test('a value that only a back edge uses is live, and a cycle that nothing else uses is dead', () => {
  const { fn, block: entry } = toyFunction();
  const loop = fn.addBlock();
  entry.linkTo(loop, Cfg.linear);
  loop.linkTo(loop, Cfg.linear);
  const [used, usedNext, idle, idleNext, step] = Array.from({ length: 5 }, () => fn.newValue(0));
  const make = (name, defs, uses, effects = 0) =>
    Object.assign(new MachineInstr(Kind.target, name, defs, uses), { effects });
  loop.phis = [
    fn.generic(Kind.phi, [used], [fn.constant(0), usedNext]),
    fn.generic(Kind.phi, [idle], [fn.constant(0), idleNext]),
  ];
  loop.instrs = [
    make('store', [], [used], Effect.writes),
    make('step', [step], []),
    make('add', [usedNext], [used, step]),
    make('add', [idleNext], [idle, step]),
  ];
  expect([...machine.removeDeadCode(fn)]).toEqual([2, 1, 0, 0, 1]);
  expect(printed(fn)).toEqual(['%0:r = phi 0, %1', 'store %0', '%4:r = step', '%1:r = add %0, %4', '-> 1']);
});

describe('allocation', () => {
  test('defines the members of a tuple in place', () => {
    const { fn, add, allocate } = toyFunction();
    const [[a], [b], [c]] = [add('a', 1), add('b', 1), add('c', 1)];
    add('store', 0, [c, a, b], { useWidths: [3] });
    allocate();
    expect(printed(fn)).toEqual(['%0:r1 = a', '%1:r2 = b', '%2:r0 = c', 'store [%2:r0 %0:r1 %1:r2]']);
  });

  test('meets fixed and tied constraints, and keeps the values that they displace', () => {
    const { fn, add, allocate, named } = toyFunction();
    const [x, y] = add('start', 2, [], { fixedDefs: [4, 5] });
    const [z] = add('special', 1, [x], { fixedUses: [5], fixedDefs: [4] });
    const [sum] = add('accumulate', 1, [z, y], { tied: 1 });
    add('end', 0, [x, y, sum, sum], { useWidths: [1, 1, 2] });
    machine.checkAllocation(fn, allocate());
    expect([named('special').useRegisters, named('special').defRegisters]).toEqual([[5], [4]]);
    expect(named('accumulate').defRegisters[0]).toBe(named('accumulate').useRegisters[1]);
  });

  test('the checker notices a value that is overwritten', () => {
    const { fn, add, allocate, named } = toyFunction();
    const [[a], [b]] = [add('a', 1), add('b', 1)];
    add('end', 0, [a, b]);
    const allocation = allocate();
    named('b').defRegisters = named('a').defRegisters;
    expect(() => machine.checkAllocation(fn, allocation)).toThrow('register 0 should hold %0, but holds %1');
  });

  test('spilling makes twenty values fit, and repeats a constant instead of storing it', () => {
    const { fn, block, add, allocate } = toyFunction();
    const constant = fn.newValue(0);
    block.instrs.push(fn.copy(constant, fn.constant(42)));
    const values = Array.from({ length: 20 }, () => add('make', 1)[0]);
    for (const value of [...values, constant]) add('use', 0, [value]);
    const allocation = allocate();
    expect(allocation.spills).toEqual([{ values: 13, slots: 13 }]);
    machine.checkAllocation(fn, allocation);
    expect(allocation.used[0]).toBeLessThanOrEqual(8);
  });
});

test('a load issues early with its address, but not past a store or the register goal', () => {
  const order = (effects, goal) => {
    const { fn, block, add } = toyFunction();
    const [work] = add('work', 1);
    add('store', 0, [work], { effects: Effect.writes });
    const [loaded] = add('load', 1, add('address', 1), { latency: 100, effects });
    add('end', 0, [loaded], { effects: Effect.writes });
    machine.scheduleLoads(fn, machine.computeLiveness(fn), [goal]);
    return block.instrs.map(({ data }) => data).join(' ');
  };
  expect(order(0, 8)).toBe('address load work store end');
  expect(order(Effect.reads, 8)).toBe('work address store load end');
  expect(order(0, 1)).toBe('work store address load end');
});

test('sequenced moves have the effect of simultaneous ones', () => {
  const sources = fc.array(fc.integer({ min: -1, max: 7 }), { minLength: 8, maxLength: 8 });
  const permutations = fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6, 7], { minLength: 8 });
  const property = fc.property(fc.oneof(sources, permutations), (from) => {
    const registers = from.map((_, i) => i);
    machine.sequenceMoves([...registers], from, {
      move: (to, source) => (registers[to] = source < 0 ? -1 : registers[source]),
      swap: (a, b) => ([registers[a], registers[b]] = [registers[b], registers[a]]),
    });
    expect(registers).toEqual(from);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
