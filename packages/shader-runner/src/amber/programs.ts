/** Compiles a pipeline's shaders for a device, as a Vulkan driver would. */
import type { Source } from '@tepui/compiler';
import { CompileError, type Note, type Stage } from '@tepui/core';
import type { CompiledProgram, Device, PipelineState } from '@tepui/simulator';
import { TestSkip } from '../outcome.js';
import { compileFor, type Toolchain } from '../toolchain.js';
import type { AttachedShader } from './script.js';

export type Shaders = ReadonlyMap<Stage, AttachedShader>;

const suffixes = { glsl: 'glsl', assembly: 'spvasm', binary: 'spv' } as const;
const sourceName = (stage: Stage, { code }: AttachedShader): string => `${stage}.${suffixes[code.language]}`;

function subgroupSizeOn({ subgroupSizes = [] }: Device, wanted: NonNullable<AttachedShader['subgroupSize']>): number {
  const size = typeof wanted === 'number' ? wanted : Math[wanted === 'least' ? 'min' : 'max'](...subgroupSizes);
  if (!subgroupSizes.includes(size))
    throw new TestSkip(`needs subgroups of ${typeof wanted === 'number' ? size : 'a chosen size'}`);
  return size;
}

function sourceOf(stage: Stage, shader: AttachedShader, device: Device): Source {
  const { code, entryPoint, specialization = {}, subgroupSize, fullSubgroups } = shader;
  if (!device.stages.includes(stage)) throw new TestSkip(`the ${device.name} device has no ${stage} stage`);
  return {
    name: sourceName(stage, shader),
    stage,
    ...(code.language === 'binary' ? { bytes: code.bytes } : { text: code.source.text }),
    entryPoint,
    specialization,
    subgroupSize: subgroupSize && subgroupSizeOn(device, subgroupSize),
    fullSubgroups,
  };
}

/** Moves a message about a shader to the lines of the file that holds it. */
function relocated<Message extends Note>(message: Message, shaders: Shaders): Message {
  const { location } = message;
  const code = [...shaders].find(([stage, shader]) => sourceName(stage, shader) === location?.file)?.[1].code;
  if (!location || !code) return message;
  const { line, column, lineText, word } = location;
  if (code.language === 'binary') return { ...message, location: { file: code.file, line, column, lineText, word } };
  const { file, firstLine } = code.source;
  return { ...message, location: { file, line: firstLine + Math.max(line - 1, 0), column, lineText } };
}

export function compileShaders(shaders: Shaders, toolchain: Toolchain, state?: PipelineState): CompiledProgram {
  const { device } = toolchain;
  const sources = [...shaders].map(([stage, shader]) => sourceOf(stage, shader, device));
  const targetOptions = device.compileOptions(state).target === 'spirv' ? { env: 'vulkan1.3' } : {};
  try {
    return compileFor(toolchain, { sources, api: 'vulkan', targetOptions }, state);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    throw new CompileError(
      error.diagnostics.map((diagnostic) => ({
        ...relocated(diagnostic, shaders),
        notes: diagnostic.notes?.map((note) => relocated(note, shaders)),
      })),
    );
  }
}
