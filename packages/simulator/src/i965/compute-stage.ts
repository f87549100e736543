/** Runs the threads of each workgroup in turn, each as far as a barrier. */
import type { ComputeLaunch, PushedWord } from '@tepui/gpu-isa-backend/i965';
import type { Thread } from '@tepui/gpu-isa-backend/i965-emulator';
import type { DispatchCall } from '../device.js';
import type { LoadedShader } from './loaded-shader.js';
import { SharedFunctions } from './shared-functions.js';

type Triple = readonly [number, number, number];

const volume = ([x, y, z]: Triple): number => x * y * z;
const coordinate = (index: number, extents: Triple, axis: number): number =>
  Math.floor(index / [1, extents[0], extents[0] * extents[1]][axis]) % extents[axis];
/** The words of g0 that have the workgroup's id. */
const idWords = [1, 6, 7];
/** The chip does not clear shared memory, so code that counts on zeros there must fail here too. */
const garbage = 0x7eadbeef;

export function runWorkgroups(shader: LoadedShader<ComputeLaunch>, call: DispatchCall): void {
  const { kernels, workgroupSize, sharedBytes } = shader.launch;
  const invocations = volume(workgroupSize);
  // The widest kernel, unless one thread of the narrowest is enough.
  const kernel = invocations <= kernels[0].width ? kernels[0] : kernels[kernels.length - 1];
  const host = new SharedFunctions(shader.launch, call);
  host.shared = new Int32Array(Math.ceil(sharedBytes / 4));
  const members = Array.from({ length: Math.ceil(invocations / kernel.width) }, (_, index) => {
    const first = index * kernel.width;
    const own = (word: PushedWord): number => {
      if (word.kind === 'local-id') return coordinate(first + word.channel, workgroupSize, word.axis);
      return word.kind === 'workgroup-count' ? call.workgroups[word.axis] : 0;
    };
    const channels = (1 << Math.min(kernel.width, invocations - first)) - 1;
    return { thread: shader.newThread(kernel, host), pushed: host.pushedWords(own), channels };
  });
  for (let group = 0; group < volume(call.workgroups); group++) {
    host.shared.fill(garbage);
    for (const { thread, pushed, channels } of members) {
      thread.start(channels);
      idWords.forEach((word, axis) => (thread.words[word] = coordinate(group, call.workgroups, axis)));
      thread.words.set(pushed, 8 * kernel.firstPushRegister);
    }
    runTogether(members.map(({ thread }) => thread));
  }
}

function runTogether(threads: readonly Thread[]): void {
  for (let running = threads, waiting: Thread[] = []; running.length > 0;) {
    running = running.filter((thread) => {
      const stop = thread.run();
      if (stop === 'barrier') waiting.push(thread);
      return stop === 'turn';
    });
    if (running.length === 0) [running, waiting] = [waiting, []];
  }
}
