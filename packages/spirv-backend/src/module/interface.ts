/** Inputs and outputs. */
import { arrayType, isNumeric, locationCount, numericType, type Stage, type StructField, type Type } from '@tepui/core';
import { containsType } from '@tepui/core/unstable';
import { ioBlockName, ioMemberType, movingIoMembers } from '@tepui/lowering-passes/unstable';
import type { Variable } from '@tepui/nir';
import { isVolatileIn } from '@tepui/nir/unstable';
import { enumValue, type Enumerant } from '@tepui/spirv';
import { builtinIn } from './builtins.js';
import type { Context } from './context.js';
import type { Node, Operand } from './node.js';
import { declareOperands, decorateVerbatim } from './verbatim.js';

/** Where a NIR variable is: a SPIR-V variable, or the field that follows the first `dimensions` indices into one. */
export interface InterfacePlace {
  readonly variable: Node;
  readonly field?: { readonly dimensions: number; readonly index: number };
}

type Decorate = (decoration: Enumerant<'Decoration'>, operand?: number) => void;

export class Interface {
  private readonly places = new Map<Variable, InterfacePlace>();
  private moving: Variable[][] | undefined;

  constructor(private readonly context: Context) {}

  place(variable: Variable): InterfacePlace {
    const known = this.places.get(variable);
    if (known) return known;
    const members = this.inseparableFrom(variable);
    if (members) this.declareBlock(members);
    const place = this.places.get(variable) ?? { variable: this.declare(variable), field: undefined };
    this.places.set(variable, place);
    return place;
  }

  private declare(variable: Variable): Node {
    const { module, types, shader } = this.context;
    const { builtin, location = 0, initializer, type } = variable;
    if (variable.spirv) declareOperands(this.context, variable);
    const node = this.variable(variable, types.data(type, false), initializer && types.initializer(type, initializer));
    if (builtin === 'spirv') {
      module.name(node, variable.name);
    } else if (builtin) {
      const [name, capability] =
        builtinIn(builtin, shader, module.version) ?? this.context.unsupported(`'${variable.name}'`);
      const isEarly = /^Subgroup(Size|Local|..Mask)/.test(name) && this.context.usesEarlySubgroups('ballot');
      if (!isEarly) module.require(capability);
      if (name === 'ViewportIndex' && shader.stage !== 'mesh') module.require('MultiViewport');
      // From version 1.6 on, a demotion changes this variable.
      const changes = (name === 'HelperInvocation' && module.version >= '1.6') || isVolatileIn(shader.stage, builtin);
      if (changes && !module.hasVulkanModel) module.decorate(node, 'Volatile');
      module.decorate(node, 'BuiltIn', enumValue('BuiltIn', name));
    } else {
      module.name(node, variable.name);
      module.decorate(node, 'Location', location);
    }
    this.qualify(variable, (decoration, operand) => module.decorate(node, decoration, operand));
    this.nameBuffer(node, [variable]);
    if (variable.spirv) decorateVerbatim(this.context, node, variable.spirv.decorations);
    return node;
  }

  /** The members of its block, if their locations alternate in an array of blocks, or move with specialization. */
  private inseparableFrom(member: Variable): Variable[] | undefined {
    const { shader } = this.context;
    const moving = (this.moving ??= movingIoMembers(shader)).find((members) => members.includes(member));
    if (moving ?? !isInterleaved(member)) return moving;
    return shader.variables
      .filter(
        (other) => other.mode === member.mode && isInterleaved(other) && ioBlockName(other) === ioBlockName(member),
      )
      .sort((a, b) => (a.location ?? 0) - (b.location ?? 0));
  }

  /** Declares as one block the members that NIR has as separate variables. */
  private declareBlock(members: readonly Variable[]): void {
    const { module, types } = this.context;
    const [member] = members;
    const name = ioBlockName(member);
    const first = member.location ?? 0;
    const fields: (StructField & { variable?: Variable })[] = [];
    let next = first;
    const padTo = (location: number): void => {
      if (location > next) fields.push({ name: '', type: arrayType(numericType('float', 4), location - next) });
    };
    for (const variable of members) {
      const { location = 0 } = variable;
      if (location < next) this.context.unsupported('members that share a location in an array of blocks');
      padTo(location);
      fields.push({ name: variable.name.slice(name.length + 1), type: ioMemberType(variable), variable });
      next = location + locationCount(ioMemberType(variable));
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
    this.nameBuffer(node, members);
    fields.forEach(({ name: fieldName, variable }, index) => {
      if (!variable) return;
      module.name(block, fieldName, index);
      this.qualify(variable, (decoration, operand) => module.decorateMember(block, index, decoration, operand));
      decorateVerbatim(this.context, block, variable.spirv?.decorations, index);
      this.places.set(variable, { variable: node, field: { dimensions, index } });
    });
  }

  private nameBuffer(node: Node, members: readonly Variable[]): void {
    const { module, shader } = this.context;
    const captured = members.find((member) => isCaptured(member, shader.stage));
    if (!captured) return;
    module.decorate(node, 'XfbBuffer', captured.xfbBuffer);
    module.decorate(node, 'XfbStride', shader.info.xfbStrides?.[captured.xfbBuffer] ?? 0);
  }

  private variable({ mode, type: declared }: Variable, type: Node, initializer?: Node): Node {
    const { module, types } = this.context;
    if (containsType(declared, (part) => isNumeric(part) && part.bitSize === 16))
      module.require('StorageInputOutput16');
    const storage = mode === 'output' ? 'Output' : 'Input';
    const operands: Operand[] = [enumValue('StorageClass', storage)];
    if (initializer) operands.push(initializer);
    return module.global('Variable', types.pointer(storage, type), operands);
  }

  private qualify(variable: Variable, decorate: Decorate): void {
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
    if (component > 0) decorate('Component', component);
    if (index > 0) decorate('Index', index);
    if (stream > 0) decorate('Stream', stream);
    if (isCaptured(variable, shader.stage)) decorate('Offset', variable.xfbOffset);
    if (variable.patch) decorate('Patch');
    if (variable.perPrimitive) module.require('MeshShadingEXT');
    if (variable.perPrimitive && builtin !== 'primitive_indices') decorate('PerPrimitiveEXT');
    if (variable.invariant && mode === 'output') decorate('Invariant');
    if (variable.mediump && !builtin) decorate('RelaxedPrecision');
    if (isFragmentInput && !interpolates) decorate('PerVertexKHR');
    if (isFlat) decorate('Flat');
    if (isSmooth && interpolation === 'noperspective') decorate('NoPerspective');
    if (isSmooth && sampling !== 'center') decorate(sampling === 'centroid' ? 'Centroid' : 'Sample');
  }
}

/**
 * Whether transform feedback captures an output. It never does in a control shader, which cannot be the last stage
 * before the rasterizer. An array of blocks is left out, since each block would need a buffer of its own.
 */
export function isCaptured({ xfbOffset, blockDimensions }: Variable, stage: Stage): boolean {
  return xfbOffset !== undefined && stage !== 'tess-control' && blockDimensions === 0;
}

function outerDimensions({ perVertex, blockDimensions }: Variable): number {
  return Number(perVertex) + blockDimensions;
}

function isInterleaved(variable: Variable): boolean {
  return variable.blockStride > 0 && variable.blockStride !== locationCount(ioMemberType(variable));
}
