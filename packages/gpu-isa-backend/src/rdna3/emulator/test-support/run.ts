import {
  bufferDescriptor,
  computeRsrc1,
  computeRsrc2,
  encode,
  formatNumber,
  NONE,
  NULL,
  packFields,
  RangeCheck,
  waitcnt,
  type Instruction,
  type WaitCounts,
} from '../../isa/index.js';
import { build } from '../../isa/test-support/build.js';
import { dispatch, Memory, Program, type Usage, type WaveSize } from '../index.js';
import { Wave, type Stage } from '../wave.js';

export const wait = (counts: Partial<WaitCounts>) => build('s_waitcnt', [], { imm: waitcnt(counts) });

/** A buffer access through the descriptor in s[0:3]. */
export const bufferLoad = (dst: number, fields: Partial<Instruction> = {}) =>
  build('buffer_load_b32', [dst, NONE, NONE, 0], { src3: NULL, ...fields });

function load(code: Instruction[], mode: object, waveSize: WaveSize = 32) {
  const [rsrc1] = packFields(computeRsrc1, {
    vgprs: waveSize / 16 - 1,
    denormals32: 3,
    denormals16And64: 3,
    dx10Clamp: 1,
    ...mode,
  });
  return new Program(new Uint8Array(encode([...code, build('s_endpgm')]).buffer), rsrc1, waveSize);
}

function mapBuffer(words: Int32Array) {
  const memory = new Memory(0x1000);
  const place = { addressLow: memory.map(new Uint8Array(words.buffer)), records: words.byteLength };
  const fields = { ...place, format: formatNumber('32_FLOAT'), rangeCheck: RangeCheck.raw };
  return { machine: { memory, stepLimit: 5000 }, descriptor: packFields(bufferDescriptor, fields, 4) };
}

const stage: Stage = { export: () => undefined, parameter: (_channel, _m0, values) => void values.fill(0) };

interface WaveOptions {
  /** What each of the first VGPRs holds in a lane. */
  readonly vgprs?: ((lane: number) => number)[];
  readonly exec?: number;
  readonly waveSize?: WaveSize;
  readonly mode?: object;
  readonly buffer?: Int32Array;
  readonly usage?: Usage;
}

/** Runs one wave with 16 VGPRs and a buffer's descriptor in s[0:3], and returns it. */
export function runWave(code: Instruction[], options: WaveOptions = {}): Wave {
  const { vgprs = [], exec = -1, mode = {}, buffer = new Int32Array(64) } = options;
  const program = load(code, mode, options.waveSize);
  const { machine, descriptor } = mapBuffer(buffer);
  const wave = new Wave(
    { machine: { ...machine, usage: options.usage }, codeAddress: 0, scratchBytesPerLane: 16, stage },
    program.vgprCount,
    program.waveSize,
  );
  program.start(wave);
  wave.scalars.set(descriptor);
  wave.scalars.fill(exec, 126, 128);
  for (let lane = 0; lane < wave.size; lane++) vgprs.forEach((value, index) => wave.setLane(index, lane, value(lane)));
  program.run(wave);
  return wave;
}

/** Runs one workgroup of two waves, with LDS, and returns its buffer. */
export function runWorkgroup(code: Instruction[]): Int32Array {
  const buffer = new Int32Array(64);
  const { machine, descriptor } = mapBuffer(buffer);
  const [rsrc2] = packFields(computeRsrc2, { userSgprs: 4, ldsSize: 1 });
  dispatch(
    machine,
    { program: load(code, {}), rsrc2, userData: [...descriptor], workgroupSize: [64, 1, 1] },
    [1, 1, 1],
  );
  return buffer;
}
