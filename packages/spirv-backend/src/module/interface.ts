/** Inputs and outputs. */
import {
  arrayType,
  containsType,
  isNumeric,
  locationCount,
  memberType,
  numericType,
  type StructField,
  type Type,
} from '@tepui/core';
import type { Variable } from '@tepui/nir';
import { enumValue } from '@tepui/spirv';
import { builtinIn } from './builtins.js';
import type { Context } from './context.js';
import type { Node } from './node.js';
import type { Decoration } from './types.js';

/** Where a NIR variable is: a SPIR-V variable, or the field that follows the first `dimensions` indices into one. */
export interface InterfacePlace {
  readonly variable: Node;
  readonly field?: { readonly dimensions: number; readonly index: number };
}

export class Interface {
  private readonly places = new Map<Variable, InterfacePlace>();

  constructor(private readonly context: Context) {}

  place(variable: Variable): InterfacePlace {
    if (!this.places.has(variable) && isInterleaved(variable)) this.declareBlock(variable);
    const place = this.places.get(variable) ?? { variable: this.declare(variable) };
    this.places.set(variable, place);
    return place;
  }

  private declare(variable: Variable): Node {
    const { module, types, shader } = this.context;
    const { builtin, location = 0, initializer, type } = variable;
    const node = this.variable(variable, types.data(type, false), initializer && types.initializer(type, initializer));
    if (builtin) {
      const [name, capability] = builtinIn(builtin, shader.stage) ?? this.context.unsupported(`'${variable.name}'`);
      module.require(capability);
      if (name === 'ViewportIndex') module.require('MultiViewport');
      module.decorate(node, 'BuiltIn', enumValue('BuiltIn', name));
    } else {
      module.name(node, variable.name);
      module.decorate(node, 'Location', location);
    }
    for (const [name, ...operands] of this.qualifiers(variable)) module.decorate(node, name, ...operands);
    return node;
  }

  /** Puts the members of an array of blocks together again, since their locations alternate. */
  private declareBlock(member: Variable): void {
    const { module, types, shader } = this.context;
    const name = blockName(member);
    const members = shader.variables
      .filter((other) => other.mode === member.mode && isInterleaved(other) && blockName(other) === name)
      .sort((a, b) => (a.location ?? 0) - (b.location ?? 0));
    const first = members[0].location ?? 0;
    const fields: (StructField & { variable?: Variable })[] = [];
    let next = first;
    const padTo = (location: number): void => {
      if (location > next) fields.push({ name: '', type: arrayType(numericType('float', 4), location - next) });
    };
    for (const variable of members) {
      const { location = 0 } = variable;
      if (location < next) this.context.unsupported('members that share a location in an array of blocks');
      padTo(location);
      fields.push({ name: variable.name.slice(name.length + 1), type: fieldType(variable), variable });
      next = location + locationCount(fieldType(variable));
    }
    padTo(first + member.blockStride);

    const block = module.global(
      'TypeStruct',
      undefined,
      fields.map(({ type }) => types.data(type, false)),
    );
    module.name(block, name);
    module.decorate(block, 'Block');
    const dimensions = outerDimensions(member);
    const wrap = (type: Type, left: number): Node =>
      left > 0 && type.kind === 'array' ? types.array(wrap(type.element, left - 1), type) : block;
    const node = this.variable(member, wrap(member.type, dimensions));
    module.decorate(node, 'Location', first);
    if (member.patch) module.decorate(node, 'Patch');
    fields.forEach(({ name: fieldName, variable }, index) => {
      if (!variable) return;
      module.name(block, fieldName, index);
      for (const [decoration, ...operands] of this.qualifiers(variable))
        module.decorateMember(block, index, decoration, ...operands);
      this.places.set(variable, { variable: node, field: { dimensions, index } });
    });
  }

  private variable({ mode, type: declared }: Variable, type: Node, initializer?: Node): Node {
    const { module, types } = this.context;
    if (containsType(declared, (part) => isNumeric(part) && part.bitSize === 16))
      module.require('StorageInputOutput16');
    const storage = mode === 'output' ? 'Output' : 'Input';
    const operands = [enumValue('StorageClass', storage), ...(initializer ? [initializer] : [])];
    return module.global('Variable', types.pointer(storage, type), operands);
  }

  private qualifiers(variable: Variable): Decoration[] {
    const { module, shader } = this.context;
    const { mode, builtin, interpolation, sampling, component, index, stream, type } = variable;
    const isFragmentInput = shader.stage === 'fragment' && mode !== 'output';
    const interpolates = isFragmentInput && interpolation !== 'explicit';
    const isDiscrete = containsType(
      type,
      (part) => isNumeric(part) && part.bitSize > 1 && (part.class !== 'float' || part.bitSize === 64),
    );
    const isFlat = interpolates && (isDiscrete || (interpolation === 'flat' && !builtin));
    const isSmooth = interpolates && !isFlat && !builtin;
    if (isSmooth && sampling === 'sample') module.require('SampleRateShading');
    if (isFragmentInput && !interpolates) module.require('FragmentBarycentricKHR');
    if (stream > 0) module.require('GeometryStreams');
    const candidates: [boolean, ...Decoration][] = [
      [component > 0, 'Component', component],
      [index > 0, 'Index', index],
      [stream > 0, 'Stream', stream],
      [variable.patch, 'Patch'],
      [variable.invariant && mode === 'output', 'Invariant'],
      [variable.mediump && !builtin, 'RelaxedPrecision'],
      [isFragmentInput && !interpolates, 'PerVertexKHR'],
      [isFlat, 'Flat'],
      [isSmooth && interpolation === 'noperspective', 'NoPerspective'],
      [isSmooth && sampling === 'centroid', 'Centroid'],
      [isSmooth && sampling === 'sample', 'Sample'],
    ];
    return candidates.flatMap(([applies, ...decoration]) => (applies ? [decoration] : []));
  }
}

function blockName({ name }: Variable): string {
  return name.slice(0, Math.max(name.indexOf('.'), 0));
}

function outerDimensions({ perVertex, blockDimensions }: Variable): number {
  return Number(perVertex) + blockDimensions;
}

function fieldType(variable: Variable): Type {
  let { type } = variable;
  for (let i = 0; i < outerDimensions(variable); i++) type = memberType(type);
  return type;
}

function isInterleaved(variable: Variable): boolean {
  return variable.blockStride > 0 && variable.blockStride !== locationCount(fieldType(variable));
}
