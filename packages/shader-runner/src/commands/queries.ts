/** Commands that check a program's reflection, in the terms of OpenGL's queries. */
import type { BaseType, BlockLayout, InterfaceVariable, Reflection, Resource, ResourceKind } from '@tepui/core';
import { alignUp } from '@tepui/core/unstable';
import { countCapturedVaryings } from '../gl/captured-varyings.js';
import { boundUnit, findBinding, findMember } from '../gl/lookup.js';
import { TestFailure, TestSkip } from '../outcome.js';
import { findNumericType } from '../script/values.js';
import type { Words } from '../script/words.js';
import type { Commands } from './command.js';

/** What OpenGL says of one thing, by the name of each query. */
type Properties = Readonly<Partial<Record<string, string | number>>>;
/** A SPIR-V block has no name, and is found by `binding`. */
type Lookup = (reflection: Reflection, name: string, binding?: number) => Properties | undefined;

const baseTypeNames: Readonly<Partial<Record<BaseType, string>>> = {
  uint: 'UNSIGNED_INT',
  uint64: 'UNSIGNED_INT64',
};

function glTypeName(name: string): string {
  const type = findNumericType(name);
  if (!type) return name;
  const shape = /(vec|mat).*/.exec(type.name)?.[0].replace(/^.../, (word) => `_${word.toUpperCase()}`) ?? '';
  return `GL_${baseTypeNames[type.base] ?? type.base.toUpperCase()}${shape}${type.base.endsWith('64') ? '_ARB' : ''}`;
}

function ofKind({ resources }: Reflection, kind: ResourceKind): Resource[] {
  return resources.filter((resource) => resource.kind === kind);
}

function memberOf(kind: ResourceKind): Lookup {
  return (reflection, name) => {
    const found = findMember(ofKind(reflection, kind), name);
    if (!found) return undefined;
    const { member } = found;
    const inBlock = (value = 0): number => (found.resource.holds ? -1 : value);
    return {
      GL_TYPE: glTypeName(member.type),
      GL_ARRAY_SIZE: member.arrayLength ?? 1,
      GL_OFFSET: inBlock(member.offset),
      GL_ARRAY_STRIDE: inBlock(member.arrayStride),
      GL_MATRIX_STRIDE: inBlock(member.matrixStride),
      GL_IS_ROW_MAJOR: member.rowMajor ? 1 : 0,
      GL_LOCATION: member.location ?? -1,
      GL_TOP_LEVEL_ARRAY_SIZE: member.topLevelArray?.length ?? 1,
      GL_TOP_LEVEL_ARRAY_STRIDE: member.topLevelArray?.stride ?? 0,
    };
  };
}

/** OpenGL counts an unsized array as having one element. */
function dataSize({ size, members }: BlockLayout): number {
  const ends = members.map(({ offset, arrayLength, arrayStride = 0, topLevelArray }) => {
    if (topLevelArray?.length === 0) return size + topLevelArray.stride;
    return arrayLength === 0 ? offset + arrayStride : size;
  });
  return alignUp(Math.max(size, ...ends), 16);
}

function blockOf(kind: ResourceKind): Lookup {
  return (reflection, name, binding) => {
    const blocks = ofKind(reflection, kind);
    const named = blocks.find((block) => block.name === name.replace(/\[.*/, ''));
    const resource = binding === undefined ? named : findBinding(blocks, binding);
    if (!resource?.block) return undefined;
    return {
      GL_BUFFER_BINDING: binding ?? boundUnit(resource, Number(/\[(\d+)\]$/.exec(name)?.[1] ?? 0)),
      GL_BUFFER_DATA_SIZE: dataSize(resource.block),
      GL_NUM_ACTIVE_VARIABLES: resource.block.members.length,
    };
  };
}

function variableOf(variables: readonly InterfaceVariable[] | undefined, name: string): Properties | undefined {
  const variable = variables?.find((candidate) => candidate.name === name.replace(/\[0\]$/, ''));
  if (!variable) return undefined;
  const { type, location = -1, component } = variable;
  return { GL_TYPE: glTypeName(type), GL_LOCATION: location, GL_LOCATION_COMPONENT: component };
}

const interfaces: Readonly<Partial<Record<string, Lookup>>> = {
  GL_UNIFORM: memberOf('uniform-buffer'),
  GL_BUFFER_VARIABLE: memberOf('storage-buffer'),
  GL_UNIFORM_BLOCK: blockOf('uniform-buffer'),
  GL_SHADER_STORAGE_BLOCK: blockOf('storage-buffer'),
  GL_PROGRAM_INPUT: ({ stages }, name) => variableOf(stages.at(0)?.inputs, name),
  GL_PROGRAM_OUTPUT: ({ stages }, name) => variableOf(stages.at(-1)?.outputs, name),
};

/** An array of samplers is one uniform, but an array of structures has one in each, with other locations between. */
function uniformCount({ kind, holds, block, count, dimensions, locations = [] }: Resource): number {
  if (block) return kind === 'uniform-buffer' || holds ? block.members.length : 0;
  return locations[1] > locations[0] + 1 ? count : count / (dimensions.at(-1) ?? 1);
}

function programProperties(reflection: Reflection): Properties {
  const blocks = ofKind(reflection, 'uniform-buffer').filter(({ holds }) => !holds);
  return {
    GL_LINK_STATUS: 1,
    GL_ACTIVE_UNIFORMS: reflection.resources.reduce((sum, resource) => sum + uniformCount(resource), 0),
    GL_ACTIVE_UNIFORM_BLOCKS: blocks.reduce((sum, { count }) => sum + count, 0),
  };
}

function verify(subject: string, properties: Properties | undefined, query: string, args: Words): void {
  if (!properties) throw new TestFailure(`the program has no '${subject}'`);
  const observed = Object.hasOwn(properties, query) ? properties[query] : undefined;
  if (observed === undefined) throw new TestSkip(`needs the query ${query}`);
  const expected = args.word('the expected value').replace('GL_TRUE', '1').replace('GL_FALSE', '0');
  if (String(observed) !== expected) {
    throw new TestFailure(`${query} of ${subject} is ${observed}, but should be ${expected}`);
  }
}

export const queryCommands: Commands = {
  'active uniform'({ program }, args) {
    const name = args.word("the uniform's name");
    const query = args.word('a query').replace('UNIFORM_SIZE', 'ARRAY_SIZE').replace('UNIFORM_', '');
    verify(name, memberOf('uniform-buffer')(program.linked().reflection, name), query, args);
  },
  'verify program_query'({ program }, args) {
    const query = args.word('a query');
    const properties =
      query === 'GL_TRANSFORM_FEEDBACK_VARYINGS'
        ? { [query]: countCapturedVaryings(program.linkedNir()) }
        : programProperties(program.linked().reflection);
    verify('the program', properties, query, args);
  },
  'verify program_interface_query'({ program }, args) {
    const kind = args.word('an interface');
    const lookUp = Object.hasOwn(interfaces, kind) ? interfaces[kind] : undefined;
    if (!lookUp) throw new TestSkip(`needs program interface queries of the kind ${kind}`);
    const name = args.word('a name');
    verify(
      name,
      lookUp(program.linked().reflection, name, program.uniforms().selectedBinding()),
      args.word('a query'),
      args,
    );
  },
};
