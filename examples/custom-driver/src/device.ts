/** An emulator. It sees only the encoded bytes and the launch data, as hardware would. */
import { createDevice, type Device, type Invocation, type Slot, type StageCallback } from '@tepui/simulator';
import { arithmetic, atomics, decode, ids, registerCount, type Launch } from './isa.js';

export function createPebbleDevice(): Device {
  return createDevice({ name: 'pebble', compute: core });
}

const core: StageCallback<Launch> = ({ code, launch }, resources) => {
  const program = decode(code);
  const buffers = launch.buffers.map((name) => resources.words(name));

  return function* (invocation: Invocation) {
    const segments = [new Int32Array(invocation.shared.buffer, 0, Math.ceil(launch.sharedSize / 4)), ...buffers];
    const registers = new Int32Array(registerCount);
    const spilled = new Int32Array(launch.spillWords);
    const id = (number: number) => invocation.read(ids[Math.floor(number / 3)] as Slot, number % 3);
    for (let pc = 0; program[pc].opcode !== 'end';) {
      const { opcode, destination, sources, immediate } = program[pc++];
      const [a, b, c, d] = sources.map((register) => registers[register]);
      if (opcode in arithmetic) registers[destination] = Number(arithmetic[opcode](a, b, c));
      else if (opcode === 'constant') registers[destination] = immediate;
      else if (opcode === 'id') registers[destination] = id(immediate);
      else if (opcode === 'reload') registers[destination] = spilled[immediate];
      else if (opcode === 'spill') spilled[immediate] = a;
      else if (opcode === 'jump') pc = immediate;
      else if (opcode === 'branch') pc = a ? immediate : pc;
      else if (opcode === 'barrier') yield pc;
      else {
        // Out of bounds, a load gives zero and a store does nothing.
        const [memory, word] = [segments[a], b >>> 2];
        const old = memory.at(word) ?? 0;
        if (opcode !== 'store') registers[destination] = old;
        if (opcode !== 'load') memory[word] = opcode === 'store' ? c : Number(atomics[opcode](old, c, d));
      }
    }
  };
};
