/** The rules on a stage's inputs and outputs, in blocks or not. */
import { isNumeric, locationCount, withoutArrays, type Type } from '@tepui/core';
import { containsType, isRayStage } from '@tepui/core/unstable';
import type { Variable } from '../ir/index.js';
import { features } from '../language/features.js';
import type { Context } from './context.js';
import { checkLimit, refuseLayout } from './layout-qualifiers.js';
import type { Qualifiers } from './qualifiers.js';
import { isPerVertex, sizePerVertexArray } from './stage-layout.js';
import {
  contains64Bits,
  containsNumber,
  containsOpaque,
  containsSmallFloat,
  elementAt,
  quoted,
  rankOf,
} from './types.js';
import { isPassedThrough, isVerbatimBuiltin } from './verbatim.js';

/** Whether it meets the application, and not another stage. */
function isVertexInput(c: Context, { storage }: Variable): boolean {
  return c.language.stage === 'vertex' && storage === 'in';
}

function isFragmentOutput(c: Context, { storage }: Variable): boolean {
  return c.language.stage === 'fragment' && storage === 'out';
}

/** Checks an input or output whose keywords have been applied, and sizes it if it is an array of vertices. */
export function checkVarying(c: Context, variable: Variable): void {
  const { stage } = c.language;
  const { storage, location, interpolation, sampling, patch } = variable;
  if (variable.layout.spirv && isVerbatimBuiltin(variable)) return;
  if (stage === 'mesh' && storage === 'in') c.fail(location, 'a mesh shader cannot declare inputs');
  if (stage === 'compute' || stage === 'task' || isRayStage(stage))
    c.fail(location, `${/^[ai]/.test(stage) ? 'an' : 'a'} ${stage} shader cannot declare inputs or outputs`);
  if (variable.perPrimitive && stage !== (storage === 'in' ? 'fragment' : 'mesh'))
    c.error(location, "'perprimitiveEXT' is only for mesh outputs and fragment inputs");
  if (variable.perPrimitive && interpolation && !c.followsGlslc)
    c.error(location, `'${interpolation}' is not allowed with 'perprimitiveEXT'`);

  if (patch && stage !== (storage === 'in' ? 'tess-eval' : 'tess-control')) {
    c.error(location, "'patch' is only for tessellation control outputs and tessellation evaluation inputs");
  }
  const atEdge = isVertexInput(c, variable) || isFragmentOutput(c, variable);
  const interpolating = interpolation ?? sampling;
  if (atEdge && interpolating) c.error(location, `'${interpolating}' is not allowed on a ${stage} ${storage}put`);
  if (variable.invariant) checkInvariant(c, variable);
  const isBare =
    variable.layout.spirv && isPassedThrough(variable) && (variable.block?.rank ?? rankOf(variable.type)) === 0;
  if ((isPerVertex(stage, storage) && !patch && !isBare) || interpolation === 'pervertex')
    sizePerVertexArray(c, variable);
  if (variable.builtin) return;
  const problem = typeProblem(c, variable);
  if (problem) c.error(location, `a ${stage} ${storage}put cannot ${problem}`);
  else checkInterpolation(c, variable);
}

export function checkInvariant(c: Context, variable: Variable, at = variable.location): void {
  const { language } = c;
  const { storage, name } = variable;
  const valid =
    storage === 'out'
      ? language.stage !== 'fragment' || language.atLeast(130, 100)
      : storage === 'in' && language.stage !== 'vertex' && !language.atLeast(420, 300);
  const isFacing = name === 'gl_FrontFacing' && language.es;
  if (!valid || isFacing) c.error(at, `'${name}' cannot be 'invariant', which is for values that a stage hands on`);
}

function typeProblem(c: Context, variable: Variable): string | undefined {
  const { language } = c;
  const { location } = variable;
  const type = elementAt(variable.type, variable.block?.rank ?? Number(variable.perVertex));
  // Every version allows these everywhere, and few varyings are anything else.
  if ((type.kind === 'scalar' || type.kind === 'vector') && type.base === 'float') return undefined;
  const element = withoutArrays(type);
  if (containsOpaque(type) || containsSmallFloat(type) || containsNumber(type, (part) => part.class === 'bool')) {
    return `have the type ${quoted(type)}`;
  }
  if (containsNumber(type, (part) => part.class !== 'float')) c.require(features.integerInterface, location);
  if (isVertexInput(c, variable)) {
    if (element.kind === 'struct') return 'be a structure';
    if (type.kind === 'array') c.require(features.arrayAttributes, location);
    if (contains64Bits(type)) c.require(features.doubleAttributes, location);
  } else if (isFragmentOutput(c, variable)) {
    if (element.kind === 'struct' || element.kind === 'matrix' || contains64Bits(type)) {
      return `have the type ${quoted(type)}`;
    }
  } else if (element.kind === 'struct') {
    c.require(features.structInterface, location);
  }
  return language.es && !variable.block ? esNestingProblem(type) : undefined;
}

function esNestingProblem(type: Type): string | undefined {
  const element = withoutArrays(type);
  if (rankOf(type) > 1) return 'be an array of arrays in GLSL ES';
  if (element.kind !== 'struct') return undefined;
  if (type !== element) return 'be an array of structures in GLSL ES';
  const nests = element.fields.some((field) => !isNumeric(field.type));
  return nests ? 'be a structure that holds an array or a structure in GLSL ES' : undefined;
}

function checkInterpolation(c: Context, variable: Variable): void {
  const { stage, version, es } = c.language;
  const { type, storage, interpolation, location, name } = variable;
  const interpolated = stage === 'fragment' ? storage === 'in' : es && version === 300 && storage === 'out';
  if (!interpolated || variable.perPrimitive || interpolation === 'flat' || interpolation === 'pervertex') return;
  // A verbatim decoration may say how to interpolate it.
  if (variable.layout.spirv) return;
  if (containsType(type, (part) => isNumeric(part) && (part.class !== 'float' || part.bitSize === 64))) {
    c.error(location, `'${name}' must be 'flat', since ${quoted(type)} cannot be interpolated`);
  }
}

/** The locations that an input or output takes. */
function slotCount(variable: Variable): number {
  return locationCount(elementAt(variable.type, Number(variable.perVertex)));
}

/** Applies `location`, `component` and `index`. */
export function applyLocation(c: Context, q: Qualifiers, variable: Variable): void {
  const { layout } = variable;
  const location = q.item('location');
  const component = q.item('component');
  const index = q.item('index');
  const atEdge = isVertexInput(c, variable) || isFragmentOutput(c, variable);
  if (location) {
    layout.location = location.value;
    const feature = variable.block
      ? features.memberLocations
      : atEdge
        ? features.attributeLocations
        : features.varyingLocations;
    if (c.language.api !== 'vulkan') c.require(feature, location.token);
  }
  if (component?.value !== undefined) {
    layout.component = component.value;
    const subject = `'component = ${component.value}'`;
    const problem = componentProblem(variable.type, component.value);
    if (layout.location === undefined) c.reportMissing('layout', component.token, `${subject} needs a 'location'`);
    else if (problem) c.error(component.token, `${subject} ${problem}`);
  }
  if (index?.value !== undefined) {
    layout.index = index.value;
    if (!isFragmentOutput(c, variable)) refuseLayout(c, index.token, 'an output between stages');
    else if (index.value > 1) c.error(index.token, "'index' must be 0 or 1");
    else if (!location) c.reportMissing('layout', index.token, "'index' needs a 'location'");
  }
  if (layout.location === undefined) {
    if (c.language.api === 'vulkan' && !variable.builtin && !isVerbatimBuiltin(variable)) {
      c.reportMissing('layout', variable.location, `'${variable.name}' needs a 'location' in Vulkan`);
    }
  } else if (c.language.es && isFragmentOutput(c, variable)) {
    checkLimit(
      c,
      variable.location,
      `the location of '${variable.name}'`,
      layout.location + slotCount(variable),
      'gl_MaxDrawBuffers',
    );
  }
}

function componentProblem(declared: Type, component: number): string | undefined {
  const type = withoutArrays(declared);
  if (type.kind !== 'scalar' && type.kind !== 'vector') return `is not allowed on ${quoted(type)}`;
  const width = type.bitSize === 64 ? 2 : 1;
  if (component % width !== 0) return `must be even for ${quoted(type)}`;
  return component + type.rows * width > 4 ? `leaves no room for ${quoted(type)}` : undefined;
}
