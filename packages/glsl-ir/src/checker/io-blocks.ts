/** Input and output blocks, which become one variable a member. */
import { locationCount, type Type } from '@tepui/core';
import { alignUp, hasWorkgroups, isRayStage } from '@tepui/core/unstable';
import { builtinVariables, perVertexMembers, type BuiltinVariable } from '../builtins/variables.js';
import { Variable, type InterfaceBlock } from '../ir/index.js';
import { features } from '../language/features.js';
import type { Token } from '../source/token.js';
import { arrayOf } from './array-sizes.js';
import type { BlockDeclaration } from './blocks.js';
import type { Context } from './context.js';
import { checkName, declareName } from './names.js';
import { applyKeywords, precisionOf, type Qualifiers } from './qualifiers.js';
import { meshBlock } from './ray-builtins.js';
import { checkBuiltinType } from './redeclarations.js';
import { isPerVertex } from './stage-layout.js';
import {
  checkXfbOffset,
  placeOutput,
  setXfbStride,
  streamOf,
  xfbAlignment,
  xfbBufferOf,
  xfbSize,
} from './transform-feedback.js';
import { elementAt, intType, isUnsized, withElement } from './types.js';
import { applyLocation, checkVarying } from './varyings.js';
import { isPassedThrough } from './verbatim.js';

export function declareIoBlock(c: Context, declaration: BlockDeclaration, storage: 'in' | 'out'): InterfaceBlock {
  const { qualifiers: q, name, instance, dimensions } = declaration;
  const { stage } = c.language;
  c.require(features.ioBlocks, name);
  if (stage === (storage === 'in' ? 'vertex' : 'fragment')) {
    c.fail(name, `a ${stage} shader cannot have an ${storage}put block`);
  }
  const builtin = /^gl_(PerVertex|PerFragment|MeshPerVertexEXT|MeshPerPrimitiveEXT)$/.test(name.text);
  const shape = arrayOf(c, intType, dimensions);
  if (isUnsized(elementAt(shape, 1))) c.fail(name, 'only the outermost dimension of an array may lack a size');
  if (builtin) checkBuiltinBlock(c, declaration, storage);
  else checkName(c, name);

  const members: Variable[] = [];
  const rank = dimensions.length;
  const block = { name: name.text, instanceName: instance?.text, packing: undefined, rank, members, location: name };
  for (const member of declaration.members) {
    const fullName = builtin ? member.name.text : `${name.text}.${member.name.text}`;
    const variable = new Variable(fullName, withElement(shape, member.type), storage, member.name);
    variable.builtin = builtin;
    variable.block = block;
    variable.perPrimitive = name.text === 'gl_MeshPerPrimitiveEXT';
    applyKeywords(q, variable);
    applyKeywords(member.qualifiers, variable);
    variable.precision = precisionOf(c, member.qualifiers, member.type, member.name);
    const needsVertices = isPerVertex(stage, storage) && !variable.patch && !isPassedThrough(variable);
    if (needsVertices && rank === 0) {
      c.fail(name, `block '${name.text}' must be an array, with an element for each vertex`);
    }
    checkVarying(c, variable);
    if (!builtin && isUnsized(variable.perVertex ? member.type : variable.type)) {
      c.require(features.implicitArraySize, member.name);
    }
    if (!instance) bind(c, member.name, { kind: 'variable', variable }, builtin);
    else if (!builtin) checkName(c, member.name);
    members.push(variable);
    c.unit.variables.push(variable);
  }
  if (instance) bind(c, instance, { kind: 'instance', block }, builtin);
  assignLocations(c, declaration, members);
  if (storage === 'out') placeOutputs(c, declaration, members);
  return block;
}

function bind(c: Context, name: Token, meaning: Parameters<typeof declareName>[2], builtin: boolean): void {
  if (builtin) c.builtins.set(name.text, meaning);
  else declareName(c, name, meaning);
}

const perFragmentMembers = ['gl_FogFragCoord', 'gl_TexCoord', 'gl_Color', 'gl_SecondaryColor'];

/** The extensions that give these to the stages before geometry let `gl_PerVertex` hold them. */
const layeringMembers = ['gl_Layer', 'gl_ViewportIndex'];

function checkBuiltinBlock(c: Context, declaration: BlockDeclaration, storage: 'in' | 'out'): void {
  const { name, instance, dimensions, members } = declaration;
  const { language } = c;
  const { stage } = language;
  const mesh = storage === 'out' ? meshBlock(c, name.text) : undefined;
  const own = stage === 'fragment' ? 'gl_PerFragment' : 'gl_PerVertex';
  if (!mesh && (name.text !== own || hasWorkgroups(stage) || isRayStage(stage))) {
    c.fail(name, `a ${stage} shader has no block '${name.text}'`);
  }
  const isBare = !instance && declaration.qualifiers.item('passthrough');
  const expected = mesh?.instance ?? (isPerVertex(stage, storage) && !isBare ? `gl_${storage}` : undefined);
  if (instance?.text !== expected || dimensions.length !== (expected ? 1 : 0)) {
    c.fail(
      instance ?? name,
      `this '${name.text}' must have ${expected ? `the instance '${expected}[]'` : 'no instance name'}`,
    );
  }
  const available = (names: readonly string[]): BuiltinVariable[] =>
    names.flatMap((member) => builtinVariables().get(member) ?? []).filter((row) => c.has(row.gate));
  const rows = mesh?.rows ?? (stage === 'fragment' ? available(perFragmentMembers) : perVertexMembers(language));
  const layering = layeringMembers.filter((extra) => members.some((member) => member.name.text === extra));
  if (layering.length > 0 && storage === 'out' && (stage === 'vertex' || stage === 'tess-eval'))
    rows.push(...available(layering));
  const used = (expected ? [expected] : rows.map((row) => row.name)).find((known) => c.builtins.has(known));
  if (used) c.fail(name, `'${name.text}' must be declared before '${used}' is used or declared`);
  for (const member of members) {
    const row = rows.find((candidate) => candidate.name === member.name.text);
    if (!row) c.fail(member.name, `'${name.text}' has no member '${member.name.text}'`);
    checkBuiltinType(c, member.name, row.make(c.limits, member.name).type, member.type);
  }
}

/** A member with no location of its own follows the one before it. */
function assignLocations(c: Context, declaration: BlockDeclaration, members: readonly Variable[]): void {
  const { qualifiers: q, name } = declaration;
  const own = declaration.members.map(({ qualifiers }) => qualifiers.item('location'));
  const ofBlock = q.item('location');
  const located = own.find(Boolean);
  if (ofBlock && c.language.api !== 'vulkan') c.require(features.varyingLocations, ofBlock.token);
  if (located && !ofBlock && !own.every(Boolean)) {
    c.reportMissing('layout', name, 'in a block with no location, either every member has one or none has');
  }
  if (located && declaration.dimensions.length > Number(members[0].perVertex)) {
    c.error(located.token, 'a member of an array of blocks cannot have a location');
  }
  let next = ofBlock?.value;
  members.forEach((variable, i) => {
    if (next !== undefined) variable.layout.location = next;
    applyLocation(c, declaration.members[i].qualifiers, variable);
    const { location } = variable.layout;
    next = location === undefined ? undefined : location + locationCount(declaration.members[i].type);
  });
}

function placeOutputs(c: Context, declaration: BlockDeclaration, members: readonly Variable[]): void {
  const { qualifiers: q, name } = declaration;
  const stream = streamOf(c, q) ?? c.defaults.stream;
  const buffer = xfbBufferOf(c, q) ?? c.defaults.xfbBuffer;
  const types = declaration.members.map(({ type }): Type => type);
  const checkInherited = (own: Qualifiers, key: string, value: number): void => {
    const item = own.item(key);
    if (item && item.value !== value) {
      c.error(item.token, `the '${key}' of a member must be its block's, which is ${value}`);
    }
  };
  setXfbStride(c, q, buffer);
  let next = q.value('xfb_offset');
  if (next !== undefined) checkXfbOffset(c, name, next, Math.max(...types.map(xfbAlignment)));
  members.forEach((variable, i) => {
    const own = declaration.members[i].qualifiers;
    checkInherited(own, 'stream', stream);
    checkInherited(own, 'xfb_buffer', buffer);
    setXfbStride(c, own, buffer);
    const offset = own.value('xfb_offset') ?? (next === undefined ? undefined : alignUp(next, xfbAlignment(types[i])));
    placeOutput(c, variable, stream, buffer, offset);
    if (next !== undefined && offset !== undefined) next = offset + xfbSize(types[i]);
  });
}
