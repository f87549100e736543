/** Choosing an entry point, and the API that it is for. */
import type { Api, Stage } from '@tepui/core';
import { enumValue, type Enumerant, type Instruction } from '@tepui/spirv';
import type { Declarations } from './declarations.js';
import type { Source } from './source.js';

export interface EntryPoint {
  readonly name: string;
  readonly stage: Stage;
  readonly function: number;
  readonly interface: readonly number[];
}

const stageOfModel: Readonly<Partial<Record<Enumerant<'ExecutionModel'>, Stage>>> = {
  Vertex: 'vertex',
  TessellationControl: 'tess-control',
  TessellationEvaluation: 'tess-eval',
  Geometry: 'geometry',
  Fragment: 'fragment',
  GLCompute: 'compute',
  TaskEXT: 'task',
  MeshEXT: 'mesh',
  RayGenerationKHR: 'ray-generation',
  IntersectionKHR: 'intersection',
  AnyHitKHR: 'any-hit',
  ClosestHitKHR: 'closest-hit',
  MissKHR: 'miss',
  CallableKHR: 'callable',
};

function readEntryPoint(source: Source, instruction: Instruction): EntryPoint {
  source.current = instruction;
  const model = source.enumerant('ExecutionModel', 0);
  const stage = stageOfModel[model] ?? source.unsupported(`the execution model ${model}`);
  const { text: name, end } = source.string(2);
  return { name, stage, function: instruction.operands[1], interface: instruction.operands.slice(end) };
}

/** Of several that fit, one called `main` is taken. */
export function chooseEntryPoint({ source, entryPoints }: Declarations, name?: string, stage?: Stage): EntryPoint {
  const all = entryPoints.map((instruction) => readEntryPoint(source, instruction));
  const fitting = all.filter((entry) => entry.name === (name ?? entry.name) && entry.stage === (stage ?? entry.stage));
  const chosen = fitting.length > 1 ? fitting.filter((entry) => entry.name === 'main') : fitting;
  source.current = chosen.length === 1 ? entryPoints[all.indexOf(chosen[0])] : undefined;
  if (chosen.length === 1) return chosen[0];
  const wanted = `${stage ? `${stage} ` : ''}entry point${name === undefined ? '' : ` '${name}'`}`;
  const problem = fitting.length ? `more than one ${wanted}: choose one by name or stage` : `no ${wanted}`;
  const hints = all.map((entry) => `it has the ${entry.stage} entry point '${entry.name}'`);
  throw source.error('invalid', `the module has ${problem}`, ...hints);
}

/** A module is for OpenGL if it uses something that Vulkan forbids. */
export function guessApi(module: Declarations): Api {
  // Vulkan has `InstanceId` in the ray stages.
  if (module.capabilities.has('RayTracingKHR')) return 'vulkan';
  const openGlBuiltins = [enumValue('BuiltIn', 'VertexId'), enumValue('BuiltIn', 'InstanceId')];
  const openGlModes = [enumValue('ExecutionMode', 'OriginLowerLeft'), enumValue('ExecutionMode', 'PixelCenterInteger')];
  const isOpenGl = ({ id, operands }: Instruction): boolean => {
    const decorations = module.annotations.of(id);
    if (openGlBuiltins.includes(decorations.get('BuiltIn') ?? -1)) return true;
    return operands[0] === enumValue('StorageClass', 'UniformConstant') && decorations.has('Location');
  };
  const openGl =
    module.capabilities.has('AtomicStorage') ||
    module.executionModes.some(({ operands }) => openGlModes.includes(operands[1])) ||
    [...module.variables.values()].some(isOpenGl);
  return openGl ? 'opengl' : 'vulkan';
}
