import { expect, test } from 'vitest';
import * as machine from './index.js';

const { ABSENT, Cfg, Effect, Kind, MachineFunction, MachineInstr, Variables } = machine;

function toyFunction(count = 8) {
  const file = { name: 'r', first: 0, count, reserved: [], cfg: Cfg.linear, maxAlignment: 1, slack: 0 };
  const fn = new MachineFunction([file], '');
  const add = (block, uses, hasResult = true) => {
    const instr = new MachineInstr(Kind.target, 'op', hasResult ? [fn.newValue(0)] : [], uses);
    if (!hasResult) instr.effects = Effect.writes;
    block.instrs.push(instr);
    return instr;
  };
  const after = (...predecessors) => {
    const next = fn.addBlock();
    for (const predecessor of predecessors) predecessor.linkTo(next, Cfg.linear);
    return next;
  };
  const allocate = () => {
    machine.isolateOperands(fn);
    return machine.assignRegisters(fn, { validate: true });
  };
  const text = () => machine.printMachineFunction(fn, { instruction: (_, operands) => `op ${operands.join(', ')}` });
  const moves = () =>
    fn.blocks
      .flatMap(({ instrs }) => instrs)
      .filter((i) => i.kind !== Kind.target && i.defRegisters[0] !== i.useRegisters[0]);
  return { fn, add, after, allocate, text, moves, variables: new Variables(fn) };
}

test('a variable gets a phi only where its writes meet', () => {
  const { add, after, text, variables } = toyFunction();
  const [changed, constant, unwritten] = [0, 0, 0].map((file) => variables.declare(file));
  const entry = after();
  for (const variable of [changed, constant]) variables.write(entry, variable, add(entry, []).defs[0]);
  const header = after(entry);
  const [body, exit] = [after(header), after(header)];
  body.linkTo(header, Cfg.linear);
  variables.writePart(body, changed, add(body, [variables.read(body, constant)]), 0b0110);
  add(
    exit,
    [changed, constant, unwritten].map((variable) => variables.read(exit, variable)),
    false,
  );
  variables.finish();
  expect(text().replace(/^(block| +->).*\n/gm, '')).toBe(
    '  %0:r = op\n  %1:r = op\n  %9:r = phi %0, %3\n  %3:r.yz = op %1, %9\n  op %9, %1, _\n',
  );
});

test('partial writes work in place, even where one reads its own register', () => {
  const { add, after, allocate, moves } = toyFunction();
  const block = after();
  const first = add(block, []);
  first.writePart(1, ABSENT);
  const second = add(block, [first.defs[0]]);
  second.writePart(2, first.defs[0]);
  add(block, [second.defs[0]], false);
  allocate();
  expect(second.defRegisters).toEqual(first.defRegisters);
  expect(moves()).toEqual([]);
});

test('a base that lives on is copied first, and the checker sees a partial write that misses its base', () => {
  const { fn, add, after, allocate, moves } = toyFunction();
  const block = after();
  const [base] = add(block, []).defs;
  const part = add(block, []);
  part.writePart(8, base);
  const user = add(block, [base, part.defs[0]], false);
  const allocation = allocate();
  expect(moves()).toHaveLength(1);
  part.defRegisters = [7];
  user.useRegisters = [user.useRegisters[0], 7];
  expect(() => machine.checkAllocation(fn, allocation)).toThrow('does not keep the other channels');
});

test('registers that are written in part can be spilled', () => {
  const { add, after, allocate, variables } = toyFunction(4);
  const block = after();
  const all = Array.from({ length: 9 }, () => variables.declare(0));
  for (const mask of [1, 2, 12]) for (const variable of all) variables.writePart(block, variable, add(block, []), mask);
  for (const variable of all) add(block, [variables.read(block, variable)], false);
  variables.finish();
  expect(allocate().spills[0].values).toBeGreaterThan(9);
});

test('a source that is no value stays so beside a base that was never written', () => {
  const { add, after, allocate, variables } = toyFunction();
  const block = after();
  const variable = variables.declare(0);
  const part = add(block, [ABSENT]);
  variables.writePart(block, variable, part, 1);
  add(block, [variables.read(block, variable)], false);
  variables.finish();
  allocate();
  expect(part.uses[0]).toBe(ABSENT);
});
