/** `SHADER`, and the lines of a pipeline that are about its shaders. */
import type { SpecializationInfo } from '@tepui/compiler';
import type { Stage } from '@tepui/core';
import { TestSkip } from '../../outcome.js';
import { readValue } from '../data-types.js';
import type { Excerpt, Reader } from '../reader.js';
import { viewOf, writeScalar } from '../scalars.js';
import type { AttachedShader, Pipeline, ShaderCode } from '../script.js';
import { fromHex, passthrough } from '../shader-code.js';
import { onOrOff } from './buffers.js';
import type { Declarations } from './declarations.js';
import { readType } from './types.js';

const stages: Readonly<Record<string, Stage>> = {
  vertex: 'vertex',
  tessellation_control: 'tess-control',
  tessellation_evaluation: 'tess-eval',
  geometry: 'geometry',
  fragment: 'fragment',
  compute: 'compute',
  ray_generation: 'ray-generation',
  any_hit: 'any-hit',
  closest_hit: 'closest-hit',
  miss: 'miss',
  intersection: 'intersection',
  callable: 'callable',
};

export const needs = (feature: string) => (): never => {
  throw new TestSkip(`needs ${feature}`);
};

function readCode(declared: Declarations): ShaderCode {
  const { reader } = declared;
  const text = (): Excerpt => {
    if (reader.accept('VIRTUAL_FILE')) return reader.named(declared.virtualFiles, 'a virtual file');
    return reader.accept('FILE') ? declared.textFile() : reader.verbatim();
  };
  const read = reader.oneOf<() => ShaderCode>(
    {
      PASSTHROUGH: () => passthrough(reader.here()),
      GLSL: () => ({ language: 'glsl', source: text() }),
      'SPIRV-ASM': () => ({ language: 'assembly', source: text() }),
      'SPIRV-HEX': () => fromHex(text()),
      'SPIRV-BIN': () => (reader.expect('FILE'), { language: 'binary', ...declared.file() }),
      HLSL: needs('HLSL'),
      'OPENCL-C': needs('OpenCL C'),
    },
    "a shader's format",
  );
  // The front ends take what any version allows.
  if (reader.accept('TARGET_ENV')) reader.word('a target environment');
  return read();
}

export function readShader(declared: Declarations): void {
  const { reader, shaders } = declared;
  const stage = reader.oneOf<Stage | 'multi'>({ ...stages, multi: 'multi' }, "a shader's type");
  const name = reader.newName(shaders, 'a shader');
  if (reader.peek() === 'PASSTHROUGH' && stage !== 'vertex') reader.fail('only a vertex shader can be PASSTHROUGH');
  shaders.set(name, { name, stage, code: readCode(declared) });
}

/** As raw bytes, since the type that a script names need not be the constant's. */
function readSpecialization(reader: Reader): SpecializationInfo {
  const mapEntries = [];
  const bytes: number[] = [];
  while (reader.accept('SPECIALIZE')) {
    const constantID = reader.count();
    const type = readType(reader.expect('AS'), new Map());
    if (type.scalars.length > 1) reader.fail('a specialization constant is a scalar');
    const data = new Uint8Array(type.stride);
    writeScalar(viewOf(data), 0, type.scalars[0], readValue(reader, type, 0));
    mapEntries.push({ constantID, offset: bytes.length, size: data.length });
    bytes.push(...data);
  }
  return { mapEntries, data: Uint8Array.from(bytes) };
}

export function shaderLines({ reader, shaders }: Declarations, pipeline: Pipeline): Record<string, () => void> {
  /** Reads the name of a shader, and returns each stage that it is attached as. */
  const attached = (): [Stage, AttachedShader][] => {
    const { name } = reader.named(shaders, 'a shader');
    const found = [...pipeline.shaders].filter(([, shader]) => shader.name === name);
    return found.length > 0 ? found : reader.fail(`'${name}' is not attached to this pipeline`);
  };
  const ignoreOptions = (): void => {
    attached();
    reader.untilEnd(() => reader.word('an option'));
  };
  return {
    ATTACH() {
      const { name, stage: own, code } = reader.named(shaders, 'a shader');
      const stage = reader.accept('TYPE') ? reader.oneOf(stages, "a shader's type") : own;
      if (stage === 'multi') return reader.fail('a multi shader is attached with a TYPE');
      if ((stage === 'compute') !== (pipeline.kind === 'compute'))
        reader.fail(`a ${pipeline.kind} pipeline cannot have a ${stage} shader`);
      const entryPoint = reader.accept('ENTRY_POINT') ? reader.word('an entry point') : 'main';
      pipeline.shaders.set(stage, { name, code, entryPoint, specialization: readSpecialization(reader) });
    },
    SUBGROUP() {
      const stagesOfShader = attached();
      const settings: { fullSubgroups?: boolean; subgroupSize?: AttachedShader['subgroupSize'] } = {};
      const size = () => (reader.accept('MIN') ? 'least' : reader.accept('MAX') ? 'most' : reader.count(128, 1));
      const lines = {
        FULLY_POPULATED: () => (settings.fullSubgroups = onOrOff(reader)),
        REQUIRED_SIZE: () => (settings.subgroupSize = size()),
        // A device need not use this freedom.
        VARYING_SIZE: () => onOrOff(reader),
      };
      reader.untilEnd(() => reader.oneOf(lines, 'a setting of subgroups')());
      for (const [stage, shader] of stagesOfShader) pipeline.shaders.set(stage, { ...shader, ...settings });
    },
    // These are for other compilers, and change no result.
    SHADER_OPTIMIZATION: ignoreOptions,
    COMPILE_OPTIONS: ignoreOptions,
  };
}
