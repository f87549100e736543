import { validateShader } from '@tepui/nir';
import { Interpreter } from '@tepui/nir/interpreter';
import { assemble, writeModule } from '@tepui/spirv';
import { spirvToNir } from '../index.js';

/**
 * A compute module around `body`, which starts inside the block `%entry` and must end its last block. `%put` takes a
 * word and logs it, and `%seed` is a word that is no constant. `%c0` to `%c9` are constants.
 */
export function computeModule(body, { capabilities = '', annotations = '', declarations = '', functions = '' } = {}) {
  const constants = Array.from({ length: 10 }, (_, i) => `%c${i} = OpConstant %uint ${i}`);
  return `; Version: 1.5
    OpCapability Shader ${capabilities}
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %log
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %words ArrayStride 4 OpDecorate %Log Block OpMemberDecorate %Log 0 Offset 0
    OpMemberDecorate %Log 1 Offset 4 OpMemberDecorate %Log 2 Offset 8
    OpDecorate %log DescriptorSet 0 OpDecorate %log Binding 0
    ${annotations}
    %void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 %int = OpTypeInt 32 1 %float = OpTypeFloat 32
    %uvec2 = OpTypeVector %uint 2 %vec2 = OpTypeVector %float 2
    %words = OpTypeRuntimeArray %uint %Log = OpTypeStruct %uint %uint %words
    %pLog = OpTypePointer StorageBuffer %Log %pWord = OpTypePointer StorageBuffer %uint
    %pLocal = OpTypePointer Function %uint
    %log = OpVariable %pLog StorageBuffer
    %Main = OpTypeFunction %void %Put = OpTypeFunction %void %uint
    ${constants.join(' ')}
    ${declarations}
    %put = OpFunction %void None %Put %logged = OpFunctionParameter %uint %putEntry = OpLabel
      %pCount = OpAccessChain %pWord %log %c1 %slot = OpAtomicIIncrement %uint %pCount %c1 %c0
      %pSlot = OpAccessChain %pWord %log %c2 %slot OpStore %pSlot %logged
      OpReturn OpFunctionEnd
    ${functions}
    %main = OpFunction %void None %Main %entry = OpLabel
      %pSeed = OpAccessChain %pWord %log %c0 %seed = OpLoad %uint %pSeed
      ${body}
    OpFunctionEnd`;
}

export function translate(text, options = {}) {
  const shader = spirvToNir(writeModule(assemble(text)), { file: 'test.spv', ...options });
  validateShader(shader);
  return shader;
}

/** The words that a module of `computeModule` logs. `other` is the memory of every other binding and address. */
export function run(shader, seed = 0, other = new Uint32Array(64)) {
  const words = new Uint32Array(4096);
  words[0] = seed;
  const host = {
    buffer: (_, binding) => new Uint8Array((binding === 0 ? words : other).buffer),
    memoryAt: (address) => new Uint8Array(other.buffer, Number(address)),
  };
  new Interpreter(shader, host).dispatch([1, 1, 1]);
  return [...words.subarray(2, 2 + words[1])];
}

/** Instructions that log each of the words `ids`. */
export function put(...ids) {
  return ids.map((id) => `${id}_put = OpFunctionCall %void %put ${id}`).join('\n');
}
