/**
 * Device addresses without `Int64`. In NIR an address is a 64-bit integer, but a device may have addresses and no such
 * integers. So where they are only moved, compared and followed, each becomes a vector of two words, which has the same
 * size and needs no more alignment.
 */
import { numericType } from '@tepui/core';
import { enumName, type Op } from '@tepui/spirv';
import type { ModuleBuilder } from './module-builder.js';
import type { Node, Operand } from './node.js';
import type { Types } from './types.js';

/** What works on two words as it does on one integer, or can be made to. */
// prettier-ignore
const indifferent: ReadonlySet<Op> = new Set([
  'Constant', 'ConstantNull', 'ConstantComposite', 'Undef', 'Load', 'Store', 'Phi', 'Select', 'Bitcast', 'IEqual',
  'INotEqual', 'ConvertUToPtr', 'ConvertUToAccelerationStructureKHR', 'Variable', 'TypePointer', 'TypeStruct', 'TypeArray',
  'TypeRuntimeArray',
]);

/** No other stage sees these by their types. */
// prettier-ignore
const ownClasses: ReadonlySet<unknown> = new Set([
  'Function', 'Private', 'Workgroup', 'Uniform', 'StorageBuffer', 'PushConstant', 'PhysicalStorageBuffer',
  'ShaderRecordBufferKHR',
]);

const isWideType = (part: Operand | undefined): part is Node =>
  typeof part === 'object' && part.op === 'TypeInt' && part.operands[0] === 64;
const isWide = (part: Operand | undefined): boolean => typeof part === 'object' && isWideType(part.type);

function areOnlyMoved(nodes: readonly Node[]): boolean {
  const holders = new Set<Operand>(nodes.filter(isWideType));
  return nodes.every((node) => {
    const { op, operands } = node;
    const holds = op.startsWith('Type') && operands.some((operand) => holders.has(operand));
    if (holds && op === 'TypePointer') return ownClasses.has(enumName('StorageClass', operands[0] as number));
    if (holds) holders.add(node);
    return indifferent.has(op) || !(holds || isWide(node) || operands.some(isWide));
  });
}

function reaches(type: Node, test: (part: Node) => boolean): boolean {
  return test(type) || type.operands.some((part) => typeof part !== 'number' && reaches(part, test));
}

/**
 * Returns whether no 64-bit integer is left. `isOnlyStored` tells the narrow numbers that the device cannot compute on:
 * no `OpBitcast` may give a pointer that leads to one.
 */
export function splitAddresses(module: ModuleBuilder, types: Types, isOnlyStored: (type: Node) => boolean): boolean {
  const { globals, code } = module;

  const nodes = module.neededNodes();
  const pointers = new Set(nodes.flatMap(({ op, type }) => (op === 'ConvertUToPtr' && type ? type : [])));
  if (pointers.size === 0 || [...pointers].some((type) => reaches(type, isOnlyStored)) || !areOnlyMoved(nodes))
    return false;

  const [word, pair, flags] = [numericType('uint'), numericType('uint', 2), numericType('bool', 2)].map((shape) =>
    types.numeric(shape),
  );
  const first = new Set([word, pair]);
  const before = new Map<Node, Node>();
  const insert = (node: Node, op: Op, operands: Operand[]): Node => {
    const inserted = module.node(op, flags, operands);
    before.set(node, inserted);
    return inserted;
  };
  for (const node of nodes) {
    const { op, operands } = node;
    if (op === 'Constant' && isWide(node)) {
      const halves = operands.map((half) => types.uint(half as number));
      for (const half of halves) first.add(half);
      Object.assign(node, { op: 'ConstantComposite', operands: halves });
    } else if (op === 'Select' && isWide(node)) {
      operands[0] = insert(node, 'CompositeConstruct', [operands[0], operands[0]]);
    } else if ((op === 'IEqual' || op === 'INotEqual') && isWide(operands[0])) {
      Object.assign(node, { op: op === 'IEqual' ? 'All' : 'Any', operands: [insert(node, op, operands)] });
    } else if (op === 'ConvertUToPtr') {
      Object.assign(node, { op: 'Bitcast' });
    } else if (op === 'Bitcast' && [node, node.input(0)].every((side) => isWide(side) || side.type === pair)) {
      Object.assign(node, { op: 'CopyObject' });
    }
  }
  for (const node of nodes) {
    if (isWide(node)) Object.assign(node, { type: pair });
    node.operands.forEach((operand, i) => isWideType(operand) && (node.operands[i] = pair));
  }
  for (const node of code.splice(0)) {
    const inserted = before.get(node);
    if (inserted) code.push(inserted);
    code.push(node);
  }
  // What the declarations now refer to must come before them.
  const others = globals.splice(0, Infinity, ...first).filter((node) => !first.has(node));
  for (const node of others) globals.push(node);
  return true;
}
