/** Gives a location to every input and output that is not a built-in, so that the two sides of each interface agree. */
import { locationCount, memberType, scalarCount, type Type } from '@tepui/core';
import { containsType, flatLength } from '@tepui/core/unstable';
import type { Builtin, Shader, Variable } from '@tepui/nir';
import { refreshDerefs } from '../shared/refresh-derefs.js';
import type { LimitCheck } from './limits.js';
import { Slots } from './slots.js';

/** The compatibility profile's built-ins that are ordinary varyings and outputs, and what each is matched as. */
const ordinaryBuiltins: Partial<Record<Builtin, string>> = {
  front_color: 'gl_FrontColor',
  color: 'gl_FrontColor',
  back_color: 'gl_BackColor',
  front_secondary_color: 'gl_FrontSecondaryColor',
  secondary_color: 'gl_FrontSecondaryColor',
  back_secondary_color: 'gl_BackSecondaryColor',
  tex_coord: 'gl_TexCoord',
  fog_frag_coord: 'gl_FogFragCoord',
  clip_vertex: 'gl_ClipVertex',
  frag_color: 'gl_FragColor',
};

const matchName = ({ builtin, name }: Variable) => (builtin && ordinaryBuiltins[builtin]) ?? name;

function locatable(shader: Shader | undefined, mode: 'input' | 'output'): Variable[] {
  const variables = shader?.variables ?? [];
  return variables.filter(
    (variable) => variable.mode === mode && (!variable.builtin || variable.builtin in ordinaryBuiltins),
  );
}

const oneVertex = ({ type, perVertex }: Variable): Type => (perVertex ? memberType(type) : type);

function span(variable: Variable): number {
  const type = oneVertex(variable);
  if (variable.blockStride === 0) return locationCount(type);
  let member = type;
  for (let i = 0; i < variable.blockDimensions; i++) member = memberType(member);
  return (flatLength(type) / flatLength(member) - 1) * variable.blockStride + locationCount(member);
}

/** Gives each group one location: that of a member which has one, or a free one. Returns how many are in use. */
function place(groups: readonly (readonly Variable[])[]): number {
  const slots = new Slots();
  for (const group of groups) {
    for (const variable of group) if (variable.location !== undefined) slots.reserve(variable.location, span(variable));
  }
  for (const group of groups) {
    const placed = group.find(({ location }) => location !== undefined);
    const location = placed?.location ?? slots.allocate(Math.max(...group.map(span)));
    for (const variable of group) {
      if (placed && variable.location === undefined)
        Object.assign(variable, { component: placed.component, blockStride: placed.blockStride });
      variable.location ??= location;
      variable.builtin = undefined;
    }
  }
  return slots.end;
}

export function assignVertexInputs(shader: Shader, check: LimitCheck): void {
  const inputs = locatable(shader, 'input');
  check('the vertex shader', place(inputs.map((input) => [input])), 'vertexAttributes');
}

/**
 * OpenGL counts a dvec3 or dvec4 attribute as one location. It takes two here, so those after it move up, unless
 * the shader may be Vulkan's and has left room.
 */
export function widenDoubleAttributes(shader: Shader, mayHaveRoom: boolean): void {
  const inputs = locatable(shader, 'input');
  const isWide = (type: Type) => containsType(type, (part) => 'rows' in part && part.bitSize === 64 && part.rows > 2);
  const wide = inputs
    .filter(({ type }) => isWide(type))
    .map(({ location = Infinity, type }) => ({ location, extra: locationCount(type) / 2 }));
  const isCovered = ({ location: other = -1 }: Variable) =>
    wide.some(({ location, extra }) => other > location && other < location + 2 * extra);
  if (mayHaveRoom && !inputs.some(isCovered)) return;
  for (const input of inputs) {
    const { location } = input;
    if (location === undefined) continue;
    input.location = wide.reduce((moved, other) => moved + (other.location < location ? other.extra : 0), location);
  }
}

export function assignFragmentOutputs(shader: Shader, check: LimitCheck): void {
  const outputs = locatable(shader, 'output');
  check('the fragment shader', place(outputs.map((output) => [output])), 'drawBuffers');
}

/**
 * With both sides present, an output that no input names becomes a private variable, unless it is captured or the
 * stages are `separable`. With one side missing the order is that of the names, so that stages which declare the same
 * varyings agree when compiled apart.
 */
export function assignVaryings(
  producer: Shader | undefined,
  consumer: Shader | undefined,
  separable: boolean,
  check: LimitCheck,
): void {
  const groups = new Map<string | Variable, Variable[]>();
  for (const variable of [...locatable(consumer, 'input'), ...locatable(producer, 'output')]) {
    const key = matchName(variable) || variable;
    const group = groups.get(key);
    if (group) group.push(variable);
    else groups.set(key, [variable]);
  }
  let live = [...groups.values()];
  if (!producer || !consumer) {
    if (live.some((group) => group[0].location === undefined)) live.sort((a, b) => compareNames(a[0], b[0]));
  } else if (!separable && producer.stage !== 'tess-control') {
    const isUnread = ({ mode, location, xfbOffset }: Variable) =>
      mode === 'output' && location === undefined && xfbOffset === undefined;
    const unread = live.filter((group) => isUnread(group[0]));
    if (unread.length > 0) {
      for (const output of unread.flat()) makePrivate(output);
      refreshDerefs(producer);
      live = live.filter(([first]) => first.mode !== 'private');
    }
  }
  place(live);

  const inputs = locatable(consumer, 'input').filter(({ patch }) => !patch);
  const components = inputs.reduce((sum, input) => sum + scalarCount(oneVertex(input)), 0);
  if (consumer) check(`the ${consumer.stage} shader`, components, 'varyingComponents');
}

function compareNames(a: Variable, b: Variable): number {
  return Number(matchName(a) > matchName(b)) - Number(matchName(a) < matchName(b));
}

function makePrivate(variable: Variable): void {
  Object.assign(variable, { mode: 'private', builtin: undefined, perVertex: false });
}
