/** An emulator. It sees only the encoded bytes and the launch data, as hardware would. */
import { UnsupportedByDevice, type Device, type DispatchCall } from '@tepui/simulator';
import { arithmetic, atomics, decode, registerCount, type Instruction, type Launch } from './isa.js';

type Program = readonly Required<Instruction>[];

export function createPebbleDevice(): Device {
  return {
    name: 'pebble',
    stages: ['compute'],
    compileOptions: () => ({ target: 'pebble' }),
    load: ({ shaders: [{ code, launch }] }) => ({
      dispatch: (call) => dispatch(decode(code), launch as Launch, call),
      draw() {
        throw new UnsupportedByDevice('Pebble cannot draw');
      },
    }),
  };
}

function* positions([width, height, depth]: readonly number[]): Generator<number[]> {
  for (let i = 0; i < width * height * depth; i++)
    yield [i % width, Math.floor(i / width) % height, Math.floor(i / width / height)];
}

function dispatch(program: Program, launch: Launch, { descriptors, workgroups }: DispatchCall): void {
  const buffers = launch.buffers.map(({ set, binding, index }) => {
    const bytes = descriptors.find((d) => d.set === set && d.binding === binding && d.index === index)?.buffer;
    return bytes ? new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2) : new Int32Array();
  });
  for (const group of positions(workgroups)) {
    const segments = [new Int32Array(Math.ceil(launch.sharedSize / 4)), ...buffers];
    let running = [...positions(launch.workgroupSize)].map((local) =>
      invocation(program, [...local, ...group, ...workgroups], segments, new Int32Array(launch.spillWords)),
    );
    // Each round takes every invocation to its next barrier.
    while (running.length > 0) running = running.filter((core) => !core.next().done);
  }
}

function* invocation(
  program: Program,
  ids: readonly number[],
  segments: readonly Int32Array[],
  spilled: Int32Array,
): Generator<void> {
  const registers = new Int32Array(registerCount);
  for (let pc = 0; program[pc].opcode !== 'end';) {
    const { opcode, destination, sources, immediate } = program[pc++];
    const [a, b, c, d] = sources.map((register) => registers[register]);
    if (opcode in arithmetic) registers[destination] = Number(arithmetic[opcode](a, b, c));
    else if (opcode === 'constant') registers[destination] = immediate;
    else if (opcode === 'id') registers[destination] = ids[immediate];
    else if (opcode === 'reload') registers[destination] = spilled[immediate];
    else if (opcode === 'spill') spilled[immediate] = a;
    else if (opcode === 'jump') pc = immediate;
    else if (opcode === 'branch') pc = a ? immediate : pc;
    else if (opcode === 'barrier') yield;
    else {
      // Out of bounds, a load gives zero and a store does nothing.
      const [memory, word] = [segments[a], b >>> 2];
      const old = memory.at(word) ?? 0;
      if (opcode !== 'store') registers[destination] = old;
      if (opcode !== 'load') memory[word] = opcode === 'store' ? c : Number(atomics[opcode](old, c, d));
    }
  }
}
