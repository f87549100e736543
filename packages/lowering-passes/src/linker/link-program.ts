/** Linking on NIR, whichever front end made it: locations, bindings, the driver's limits, and reflection. */
import { checkOptions, CompileError, layOut, type OptionShapes, type Reflection } from '@tepui/core';
import { hasWorkgroups, stageConflict } from '@tepui/core/unstable';
import { forEachInstr, type Shader, type Variable } from '@tepui/nir';
import { adjustFragCoord } from '../lower/gl-state/lower-window-coordinates.js';
import { refreshDerefs } from '../shared/refresh-derefs.js';
import { sharedBlockBytes } from '../shared/shared-blocks.js';
import { limitCheck, resourceLimitShapes, type LimitCheck, type ResourceLimits } from './limits.js';
import { assignFragmentOutputs, assignVaryings, assignVertexInputs, widenDoubleAttributes } from './locations.js';
import { checkMeshInterfaces } from './mesh-interfaces.js';
import { reflect } from './reflect.js';
import { assignUniforms, checkUniformLimits, isResource } from './uniforms.js';
import { checkVariableSizes } from './variable-sizes.js';

/** For `linkProgram`. */
export interface LinkOptions {
  /** Keeps the varyings that the neighbouring stage does not use. */
  readonly separable?: boolean;
  readonly resourceLimits?: Partial<ResourceLimits>;
}

const optionShapes: OptionShapes<LinkOptions> = { 'separable?': 'boolean', 'resourceLimits?': resourceLimitShapes };

/**
 * Takes the stages in pipeline order, and changes them in place. What has a place keeps it, so linking twice changes
 * nothing. Throws a `CompileError` for a program that exceeds a limit.
 */
export function linkProgram(shaders: readonly Shader[], options: LinkOptions = {}): Reflection {
  checkOptions(options, optionShapes);
  const { separable = false, resourceLimits } = options;
  checkStages(shaders);
  shaders.forEach(checkVariableSizes);
  const check = limitCheck(resourceLimits, shaders[0].info.file);
  const isLinked = shaders.every(({ info }) => info.linked);
  const keepsNumbers = isPortable(shaders);
  for (const shader of shaders) {
    shader.info.portable = undefined;
    if (!isLinked) adjustFragCoord(shader, shader.info.api === 'opengl' && !keepsNumbers);
  }
  const isActive = activeVariables(shaders);

  if (shaders[0].info.api === 'vulkan') {
    for (const { variables } of shaders) {
      for (const variable of variables.filter(isResource)) {
        variable.set ??= 0;
        variable.binding ??= 0;
      }
    }
  } else if (!isLinked) {
    // Our default limits are OpenGL's, which a program that may be Vulkan's need not meet.
    if (resourceLimits ?? !keepsNumbers) for (const shader of shaders) checkUniformLimits(shader, isActive, check);
    assignUniforms(shaders, isActive, check, keepsNumbers);
    for (const shader of shaders) refreshDerefs(shader);
    if (shaders[0].stage === 'vertex') widenDoubleAttributes(shaders[0], keepsNumbers);
  }

  shaders.forEach((shader, index) => {
    if (shader.stage === 'fragment' && runsPerSample(shader, isActive)) shader.info.perSample = true;
    const matched = index > 0 ? !separable : shader.stage === 'vertex';
    shader.variables = shader.variables.filter((variable) => {
      if (variable.mode === 'uniform') return variable.set !== undefined;
      return !(variable.mode === 'input' && matched && variable.location === undefined) || isActive(variable);
    });
    shader.info.linked = true;
  });
  for (const shader of shaders) if (hasWorkgroups(shader.stage)) checkWorkgroup(shader, isActive, check);
  if (shaders[0].stage !== 'compute') assignInterfaces(shaders, separable, check);
  if (!separable) checkMeshInterfaces(shaders, isActive);
  return reflect(shaders);
}

function checkStages(shaders: readonly Shader[]): void {
  const stages = shaders.map(({ stage }) => stage);
  const repeated = stages.find((stage, index) => stages.indexOf(stage) !== index);
  const refuse = (message: string) => {
    const file = shaders.at(-1)?.info.file;
    return CompileError.of('invalid', message, file === undefined ? undefined : { file, line: 0, column: 0 });
  };
  if (shaders.length === 0) throw refuse('a program needs at least one shader');
  if (repeated) throw refuse(`a program cannot have two ${repeated} shaders`);
  const conflict = stageConflict(stages);
  if (conflict) throw refuse(conflict);
  if (shaders.some(({ info }) => info.api !== shaders[0].info.api))
    throw refuse('OpenGL and Vulkan shaders cannot be linked together');
}

/**
 * Whether the program may be meant for Vulkan too. A resource with no binding, such as a loose uniform that a pass has
 * added, shows that the driver is OpenGL's.
 */
function isPortable(shaders: readonly Shader[]): boolean {
  return shaders.every(
    ({ info, variables }) =>
      info.portable && variables.every((variable) => !isResource(variable) || variable.binding !== undefined),
  );
}

/** Whether the code names a variable. The code is searched when that is first asked. */
function activeVariables(shaders: readonly Shader[]): (variable: Variable) => boolean {
  let named: ReadonlySet<Variable | null> | undefined;
  return (variable) => (named ??= namedVariables(shaders)).has(variable);
}

function namedVariables(shaders: readonly Shader[]): ReadonlySet<Variable | null> {
  const named = new Set<Variable | null>();
  for (const { functions } of shaders) {
    for (const fn of functions) {
      forEachInstr(fn, (instr) => {
        if (instr.kind === 'deref' && instr.op === 'var') named.add(instr.data.variable);
      });
    }
  }
  return named;
}

/**
 * A shader runs per sample if it so much as mentions `gl_SampleID`, `gl_SamplePosition` or a `sample` input, so this
 * must be decided before dead code is removed. In Vulkan, declaring a `sample` input is enough.
 */
function runsPerSample({ variables, info }: Shader, isActive: (variable: Variable) => boolean): boolean {
  return variables.some((variable) => {
    const { mode, builtin, sampling } = variable;
    if (builtin === 'sample_id' || builtin === 'sample_position') return true;
    return mode !== 'output' && sampling === 'sample' && (info.api === 'vulkan' || isActive(variable));
  });
}

function assignInterfaces(shaders: readonly Shader[], separable: boolean, check: LimitCheck): void {
  const [first, last] = [shaders[0], shaders[shaders.length - 1]];
  if (first.stage === 'vertex') assignVertexInputs(first, check);
  else assignVaryings(undefined, first, separable, check);
  for (let i = 1; i < shaders.length; i++) assignVaryings(shaders[i - 1], shaders[i], separable, check);
  if (last.stage === 'fragment') assignFragmentOutputs(last, check);
  else assignVaryings(last, undefined, separable, check);
}

function checkWorkgroup(
  { stage, variables, info }: Shader,
  isActive: (variable: Variable) => boolean,
  check: LimitCheck,
): void {
  const shared = variables.filter((variable) => variable.mode === 'shared' && isActive(variable));
  const apart = shared.filter(({ sharedBlock }) => !sharedBlock);
  const bytes = apart.reduce(
    (sum, { type }) => sum + layOut(type, 'std430').size,
    (info.sharedSize ?? 0) + sharedBlockBytes(shared),
  );
  const [x, y, z] = info.workgroupSize ?? [1, 1, 1];
  check(`the ${stage} shader`, bytes, 'sharedBytes');
  check(`the ${stage} shader`, x * y * z, 'workgroupInvocations');
}
