import { expect, test } from 'vitest';
import { encode } from '../isa/encoding.js';
import { arf, Arf, grf, immediate, instruction } from '../isa/instruction.js';
import { encodeDescriptor, Unit } from '../isa/messages.js';
import { fromHalf, toHalf } from './halves.js';
import { Program, Thread } from './thread.js';

const nothing = arf(Arf.null, 'UD');
const [a, b, c] = [2, 4, 6].map((register) => grf(register, 'F'));
const endFrom = (register) => [
  instruction('mov', grf(register, 'UD'), [grf(0, 'UD')], { noMask: true }),
  instruction('send', nothing, [grf(register, 'UD'), immediate(encodeDescriptor({ length: 1, end: true }), 'UD')], {
    function: Unit.thread_spawner,
  }),
];

function run(instructions, channels = 0xff) {
  const words = Int32Array.from(instructions.flatMap((instr) => [...encode(instr)]));
  const thread = new Thread(new Program(new Uint8Array(words.buffer)), {}, { stepLimit: 100 });
  thread.start(channels);
  while (thread.run() !== 'ended');
  return thread;
}

test('the multiplier reads 16 bits of its second source, and a channel that is not dispatched writes nothing', () => {
  const d = grf(2, 'D');
  const { words } = run(
    [
      instruction('mov', d, [immediate(3, 'D')], { noMask: true }),
      instruction('mul', d, [d, immediate(0x10005, 'D')]),
      ...endFrom(127),
    ],
    0b0101,
  );
  expect([...words.subarray(16, 20)]).toEqual([15, 3, 15, 3]);
});

test.each([
  ['only the last of two sources can be an immediate', [instruction('add', a, [immediate(0, 'F'), b])]],
  ['its operands must be general registers', [instruction('math', a, [b, immediate(0, 'F')], { function: 10 })]],
  ['it cannot have sixteen channels', [instruction('mad', a, [a, b, c], { align16: true, size: 16 })]],
  ['must switch threads', [instruction('cmp', nothing, [a, b], { condition: 'l' })]],
  ['floats and integers are mixed', [instruction('add', a, [b, grf(6, 'D')])]],
  ['must be in g112 or above', endFrom(111)],
  ['runs past its code', [instruction('mov', a, [b])]],
  ['is a loop endless', [instruction('mov', a, [b]), instruction('while', nothing, [nothing, immediate(0xfffe, 'W')])]],
])('refuses code where %s', (reason, instructions) => {
  expect(() => run(instructions)).toThrow(reason);
});

test('every half survives a round trip, and a tie goes to even', () => {
  for (let bits = 0; bits <= 0x7c00; bits++) if (toHalf(fromHalf(bits)) !== bits) expect.fail(`at ${bits}`);
  expect([2049, 2051, 65520, -(2 ** -25)].map(toHalf)).toEqual([0x6800, 0x6802, 0x7c00, 0x8000]);
});
