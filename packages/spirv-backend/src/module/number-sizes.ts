/**
 * The capabilities for numbers that are not of 32 bits.
 *
 * A device may store 8- and 16-bit numbers without computing on them: it then only loads, stores and converts them.
 * Optimising such code leaves constants, phis and swizzles of those types, so these are done at 32 bits.
 */
import type { BaseType, NumericType } from '@tepui/core';
import { decodeFloat, encodeFloat } from '@tepui/nir';
import { enumName, type Op } from '@tepui/spirv';
import { splitAddresses } from './address-words.js';
import type { Capability, ModuleBuilder } from './module-builder.js';
import type { Node, Operand } from './node.js';
import { shapeOf, type Types } from './types.js';

// prettier-ignore
const arithmetic: Readonly<Partial<Record<BaseType, Capability>>> = {
  int8: 'Int8', uint8: 'Int8', int16: 'Int16', uint16: 'Int16', int64: 'Int64', uint64: 'Int64',
  float16: 'Float16', double: 'Float64', bfloat16: 'BFloat16TypeKHR', floate5m2: 'Float8EXT', floate4m3: 'Float8EXT',
};

const mayOnlyBeStored: readonly Capability[] = ['Int8', 'Int16', 'Float16'];

const resize = ({ class: type }: NumericType): Op =>
  type === 'float' ? 'FConvert' : type === 'int' ? 'SConvert' : 'UConvert';
const storageOps: ReadonlySet<Op> = new Set(['Load', 'Store', 'FConvert', 'SConvert', 'UConvert']);
// prettier-ignore
const moves: ReadonlySet<Op> = new Set([
  'Constant', 'ConstantComposite', 'Undef', 'Phi', 'Select', 'Bitcast', 'CompositeExtract', 'CompositeConstruct', 'VectorShuffle',
]);
const storingClasses = new Set<unknown>(['Uniform', 'StorageBuffer', 'PhysicalStorageBuffer', 'PushConstant']);

const isNode = (operand: Operand | undefined): operand is Node => typeof operand === 'object';
const capabilityOf = ({ numeric }: Node): Capability | undefined => numeric && arithmetic[numeric.base];

export function declareNumberSizes(module: ModuleBuilder, types: Types): void {
  if (!module.globals.some(capabilityOf)) return;
  const nodes = module.neededNodes();
  const capabilities = new Set(nodes.map(capabilityOf));
  const onlyStored = new Set<Capability | undefined>();
  for (const capability of capabilities) {
    if (!capability || capability === 'Int64') continue;
    const numbers = new NumbersOfSize(module, types, capability);
    if (mayOnlyBeStored.includes(capability) && numbers.areOnlyStored(nodes)) {
      numbers.widenMoves();
      onlyStored.add(capability);
    } else module.require(capability);
  }
  const isOnlyStored = (type: Node) => onlyStored.has(capabilityOf(type));
  if (capabilities.has('Int64') && !splitAddresses(module, types, isOnlyStored)) module.require('Int64');
}

/** The numbers that one capability is for. */
class NumbersOfSize {
  /** The types that hold one, other than through a pointer. */
  private readonly holders = new Set<Operand | undefined>();
  private readonly twins = new Map<Node, Node>();

  constructor(
    private readonly module: ModuleBuilder,
    private readonly types: Types,
    private readonly capability: Capability,
  ) {
    for (const node of module.globals) {
      const holdsOne = node.op.startsWith('Type') && node.op !== 'TypePointer' && node.operands.some(this.isHolder);
      if (holdsOne || capabilityOf(node) === capability) this.holders.add(node);
    }
  }

  areOnlyStored(nodes: readonly Node[]): boolean {
    const pointers = nodes.filter(({ op, operands }) => op === 'TypePointer' && this.isHolder(operands[1]));
    const classes = pointers.map(({ operands }) => enumName('StorageClass', operands[0] as number));
    const isByte = this.capability === 'Int8';
    if (classes.includes('PhysicalStorageBuffer'))
      this.module.require(isByte ? 'StorageBuffer8BitAccess' : 'StorageBuffer16BitAccess');
    const stores = (name: unknown) =>
      storingClasses.has(name) ||
      (name === 'Workgroup' && this.module.has('WorkgroupMemoryExplicitLayoutKHR')) ||
      (!isByte && (name === 'Input' || name === 'Output'));
    return classes.length > 0 && classes.every(stores) && nodes.every((node) => this.needsNoArithmetic(node));
  }

  /** Gives each value a twin of 32 bits. A move works on twins, and whatever else uses its result narrows it first. */
  widenMoves(): void {
    const { code } = this.module;
    const original = code.splice(0);
    for (const node of original) {
      if (moves.has(node.op) && this.isValue(node)) {
        code.push(this.twin(node));
        continue;
      }
      node.operands.forEach((operand, i) => {
        if (!this.isValue(operand) || !moves.has(operand.op)) return;
        const narrowed = this.module.node(resize(operand.shape), operand.type, [this.twin(operand)]);
        code.push((node.operands[i] = narrowed));
      });
      code.push(node);
      if (this.isValue(node)) code.push(this.twin(node));
    }
    // Only now, since a phi's operands may follow it.
    for (const node of original) {
      if (moves.has(node.op) && this.isValue(node))
        this.twin(node).operands.push(
          ...node.operands.map((operand) => (this.isValue(operand) ? this.twin(operand) : operand)),
        );
    }
  }

  private readonly isHolder = (type: Operand | undefined): boolean => this.holders.has(type);

  /** Whether it is a scalar or a vector of these numbers. */
  private readonly isValue = (operand: Operand): operand is Node & { type: Node } =>
    isNode(operand) && this.isHolder(operand.type) && operand.type?.numeric?.columns === 1;

  private needsNoArithmetic(node: Node): boolean {
    const { op, operands } = node;
    if (op === 'Bitcast' && ![node, node.input(0)].every(({ type }) => this.allowCast(type))) return false;
    const involved = [node, ...operands].filter((part): part is Node => isNode(part) && this.isHolder(part.type));
    if (involved.length === 0) return true;
    if (!involved.every(this.isValue)) return false;
    if (op === 'Store' && this.capability === 'Float16') return !this.movesLoadedBits(node.input(1));
    if (op === 'Bitcast') return involved.length === 2;
    return storageOps.has(op) || moves.has(op);
  }

  /** `spirv-val` lets a pointer to such storage be cast only if it is declared forward, which needs a structure. */
  private allowCast(type: Node | undefined): boolean {
    if (type?.op !== 'TypePointer' || !this.isHolder(type.input(1))) return true;
    if (type.input(1).op !== 'TypeStruct') return false;
    this.module.forwardPointers.add(type);
    return true;
  }

  /** A copy of a half float must not go through conversions, which may flush a denormal or change a NaN. */
  private movesLoadedBits(stored: Node): boolean {
    const sources = new Set([stored]);
    for (const { op, operands } of sources) {
      if (moves.has(op)) for (const operand of operands) if (this.isValue(operand)) sources.add(operand);
    }
    return stored.op !== 'Load' && [...sources].some(({ op }) => op === 'Load');
  }

  private twin(node: Node): Node {
    let twin = this.twins.get(node);
    if (!twin) this.twins.set(node, (twin = this.createTwin(node, shapeOf(node.shape.class, 32, node.shape.rows))));
    return twin;
  }

  private createTwin(node: Node, shape: NumericType): Node {
    const { module, types } = this;
    const { op, bits } = node;
    if (op === 'Undef') return types.undefined(shape);
    if (bits)
      return types.constant(
        shape,
        shape.class === 'float' ? bits.map((half) => encodeFloat(decodeFloat(half, 16), 32)) : bits,
      );
    const type = types.numeric(shape);
    return moves.has(op) ? module.node(op, type) : module.node(resize(shape), type, [node]);
  }
}
