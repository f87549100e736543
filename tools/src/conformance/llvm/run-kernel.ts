/** Compiles a kernel with `llc`, and runs the bytes on the emulator. */
import { dispatch, Memory, Program } from '@tepui/gpu-isa-backend/rdna3-emulator';
import {
  bufferDescriptor,
  computeRsrc1,
  computeRsrc2,
  formatNumber,
  packFields,
  RangeCheck,
} from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import { workgroupSize, type Inputs, type Kernel } from './kernels.js';
import { RecordingTextures } from './recording-textures.js';
import { assemble, compileIr, configRegister, reservedSgprs } from './toolchain.js';

const groupCount = 24;
const invocations = groupCount * workgroupSize;
const inputWords = 8;
const rsrc1Offset = 0xb848;

export interface CompiledKernel {
  readonly kernel: Kernel;
  readonly uniform: boolean;
  readonly code: Uint8Array;
  readonly rsrc1: number;
}

function moduleOf({ body, flushDenormals }: Kernel, uniform: boolean): string {
  const load = (name: string, index: number): string => {
    const type = index < 3 ? 'i32' : 'float';
    const call = uniform
      ? `s.buffer.load(<4 x i32> %in, i32 %at.${name}, i32 0)`
      : `raw.buffer.load(<4 x i32> %in, i32 %at.${name}, i32 0, i32 0)`;
    return `%at.${name} = add i32 %base, ${4 * index}; %${name} = call ${type} @llvm.amdgcn.${call}`;
  };
  const denormals = flushDenormals ? '"denormal-fp-math-f32"="preserve-sign"' : '';
  return `@lds = addrspace(3) global [${workgroupSize} x i32] undef
    define amdgpu_cs void @main(<4 x i32> inreg %in, <4 x i32> inreg %out, ptr addrspace(1) inreg %memory, i32 inreg %group, i32 %local)
        "amdgpu-flat-work-group-size"="${workgroupSize},${workgroupSize}" ${denormals} {
      entry:
      %origin = mul i32 %group, ${workgroupSize}; %id = add i32 %origin, %local
      %base = mul i32 ${uniform ? '%group' : '%id'}, ${4 * inputWords}
      ${['a', 'b', 'c', 'x', 'y', 'z'].map(load).join('\n')}
      ${body}
      %to = shl i32 %id, 2
      call void @llvm.amdgcn.raw.buffer.store(i32 %result, <4 x i32> %out, i32 %to, i32 0, i32 0)
      ret void
    }`.replaceAll(';', '\n');
}

export function compileKernel(kernel: Kernel, uniform: boolean): CompiledKernel {
  const assembly = compileIr(moduleOf(kernel, uniform));
  // A workgroup may then span two compute units, as LLVM assumes.
  const [wgpMode] = packFields(computeRsrc1, { wgpMode: 1 });
  return { kernel, uniform, code: assemble(assembly), rsrc1: configRegister(assembly, rsrc1Offset) | wgpMode };
}

/** Seeded. Integers of every magnitude, with the extremes among them, and floats between -50 and 50. */
function makeInputs(): Inputs[] {
  let state = 1;
  const next = (): number => (state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9) | 0);
  const extremes = [0, 1, 0x7fffffff, -2, 0x00400000, 0x7f000000];
  const integer = (): number => (next() >>> 28 === 0 ? extremes[(next() >>> 8) % extremes.length] : next());
  const float = (): number => Math.fround((next() / 2 ** 31) * 50);
  return Array.from({ length: invocations }, () => ({
    a: integer(),
    b: integer(),
    c: integer() >> (next() >>> 27),
    x: float(),
    y: float(),
    z: float(),
  }));
}

/** Throws unless every invocation gives what the kernel expects. */
export function runKernel({ kernel, uniform, code, rsrc1 }: CompiledKernel): void {
  const inputs = makeInputs();
  const input = new Int32Array(inputWords * invocations);
  inputs.forEach(({ a, b, c, x, y, z }, index) => {
    input.set([a, b, c, ...new Int32Array(Float32Array.of(x, y, z).buffer)], inputWords * index);
  });
  const output = new Int32Array(invocations);
  const memory = new Memory(2 ** 32);
  const map = ({ buffer }: Int32Array): number => memory.map(new Uint8Array(buffer));
  const descriptor = (words: Int32Array): Uint32Array => {
    const place = { addressLow: map(words) >>> 0, addressHigh: 1, records: words.byteLength };
    return packFields(bufferDescriptor, { ...place, format: formatNumber('32_FLOAT'), rangeCheck: RangeCheck.raw }, 4);
  };
  const userData = [
    ...reservedSgprs,
    ...descriptor(input),
    ...descriptor(output),
    map(new Int32Array(invocations)) >>> 0,
    1,
  ];
  const [rsrc2] = packFields(computeRsrc2, { scratch: 1, userSgprs: userData.length, workgroupIds: 1, ldsSize: 1 });
  dispatch(
    { memory, textures: new RecordingTextures(), stepLimit: 100_000 },
    {
      program: new Program(code, rsrc1),
      rsrc2,
      userData,
      scratchBytesPerLane: 272,
      workgroupSize: [workgroupSize, 1, 1],
    },
    [groupCount, 1, 1],
  );

  const results = kernel.tolerance === undefined ? output : new Float32Array(output.buffer);
  results.forEach((actual, id) => {
    const local = id % workgroupSize;
    const given = inputs[uniform ? (id - local) / workgroupSize : id];
    const expected = kernel.expected(given, local, inputs.slice(id - local, id - local + workgroupSize));
    if (!agrees(actual, expected, kernel.tolerance)) {
      throw new Error(`invocation ${id} gave ${actual}, not ${expected}, for ${JSON.stringify(given)}`);
    }
  });
}

function agrees(actual: number, expected: number | bigint, tolerance: number | undefined): boolean {
  if (tolerance === undefined) return BigInt(actual) === BigInt.asIntN(32, BigInt(expected));
  const rounded = Math.fround(Number(expected));
  return Object.is(actual, rounded) || Math.abs(actual - rounded) <= tolerance * Math.abs(rounded);
}
