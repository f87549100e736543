/** Quartz's shader core. It sees only the encoded bytes and the launch data; the simulator is the rest of the GPU. */
import { createDevice, type Device, type Invocation, type StageCallback } from '@tepui/simulator';
import { arithmetic, decode, type Launch } from './isa.js';

export function createQuartzDevice(): Device {
  return createDevice({ name: 'quartz', vertex: core, fragment: core });
}

const core: StageCallback<Launch> = ({ code, launch }, resources) => {
  // For each instruction: the channels that it writes, and the word that each channel of each source reads.
  const program = decode(code).map(({ opcode, destination, mask, sources, immediate }) => {
    const [a, b = a, c = a] = sources.map(({ register, swizzle }) => swizzle.map((channel) => 4 * register + channel));
    const channels = [0, 1, 2, 3].filter((channel) => mask & (1 << channel));
    return { opcode, row: arithmetic[opcode], to: 4 * destination, channels, a, b, c, immediate };
  });
  const files = [0, 1, 2, 3].map(() => {
    const int = Int32Array.from(launch.registers);
    return { int, float: new Float32Array(int.buffer) };
  });

  const result = new Int32Array(4);
  const floatResult = new Float32Array(result.buffer);

  return function* (invocation: Invocation) {
    const { int, float } = files[invocation.lane];
    for (let pc = 0; pc < program.length;) {
      const { opcode, row, to, channels, a, b, c, immediate } = program[pc++];
      if (row) {
        const from = row[0] === 'int' ? int : float;
        const into = row[1] === 'int' ? result : floatResult;
        for (const i of channels) into[i] = Number(row[2](from[a[i]], from[b[i]], from[c[i]]));
      } else if (opcode === 'read' || opcode === 'write') {
        const { slot, component, interpolation } = launch.ports[immediate];
        for (const i of channels) {
          if (opcode === 'write') invocation.write(slot, component + i, int[a[i]]);
          else result[i] = invocation.read(slot, component + i, interpolation);
        }
      } else if (opcode === 'load') {
        const words = resources.words(launch.descriptors[immediate]);
        for (const i of channels) result[i] = words[(int[a[0]] >>> 2) + i];
      } else if (opcode === 'skip') {
        if (!int[a[0]]) pc = immediate;
      } else if (opcode === 'repeat') {
        yield pc;
        pc = immediate;
      } else if (opcode === 'dot') {
        floatResult[0] = float[a[0]] * float[b[0]];
        for (let i = 1; i < immediate; i++) floatResult[0] += Math.fround(float[a[i]] * float[b[i]]);
      } else if (opcode === 'gather' || opcode === 'scatter') {
        const step = 4 * Math.min(int[b[0]] >>> 0, immediate - 1);
        for (const i of channels) {
          if (opcode === 'scatter') int[to + step + i] = int[a[i]];
          else result[i] = int[a[i] + step];
        }
      } else if (opcode === 'discard' || opcode === 'kill') {
        if (int[a[0]]) invocation.discard();
        if (int[a[0]] && opcode === 'kill') return;
      } else {
        const values = a.map((word) => float[word]);
        const derivatives = opcode === 'sample_lod' ? undefined : yield* invocation.derivatives(pc, values);
        if (derivatives && (opcode === 'ddx' || opcode === 'ddy')) floatResult.set(derivatives[opcode]);
        else {
          // Without derivatives, the bias is the whole level.
          const options = { derivatives, bias: float[b[0]], reference: c === a ? undefined : float[c[0]] };
          result.set(resources.sample(launch.descriptors[immediate], values, options));
        }
      }
      if (opcode !== 'write' && opcode !== 'scatter') for (const i of channels) int[to + i] = result[i];
    }
  };
};
