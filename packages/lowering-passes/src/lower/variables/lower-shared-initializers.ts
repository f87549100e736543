import { memberCount, memberType, type ArrayType, type Type } from '@tepui/core';
import {
  addPhiSource,
  Builder,
  constantUint,
  definePass,
  features,
  intrinsics,
  Memory,
  opcodeFeature,
} from '@tepui/nir';
import type { DerefInstr, Shader, Value, Variable } from '@tepui/nir';
import { buildArrayLength, buildSpecExpression, isZeroedShared, valueShape } from '@tepui/nir/unstable';
import { opcodeFeatures } from '../../shared/claims.js';

/** What `zeroSharedVariables` may add. */
export const zeroingFeatures = () => [
  features.phis,
  opcodeFeature(intrinsics.load_local_invocation_index),
  ...opcodeFeatures('udiv', 'umod'),
];

/**
 * Hardware leaves shared memory as the last workgroup left it. Here each invocation clears every Nth element of an array,
 * N being the size of the workgroup, and then all wait at a barrier. So the code is short whatever the array's size.
 */
export const lowerSharedInitializers = definePass({
  name: 'lower-shared-initializers',
  summary: 'Has all invocations of a workgroup clear the shared variables that start as zeros.',
  looksFor: [(shader) => features.sharedInitializers.presentIn(shader)],
  removes: [features.sharedInitializers],
  introduces: zeroingFeatures,
  run: (shader) => zeroSharedVariables(shader),
});

export function zeroSharedVariables({ variables, entry }: Shader): boolean {
  const zeroed = variables.filter(isZeroedShared);
  if (zeroed.length === 0) return false;
  const b = new Builder(entry).atStart(entry.body.first);
  for (const variable of zeroed) {
    zeroElements(b, variable, [], variable.type);
    variable.initializer = undefined;
  }
  b.intrinsic(intrinsics.barrier, [], { execution: 'workgroup', scope: 'workgroup', memory: Memory.shared });
  return true;
}

/** Steps from a variable: to a field or a column by its number, or to every element of an array. */
type Route = readonly (number | ArrayType)[];

/** Clears all that `route` leads to, which is of `type`. Each array inside that gets a loop of its own. */
function zeroElements(b: Builder, variable: Variable, route: Route, type: Type): void {
  const vectors: number[][] = [];
  const visit = (part: Type, path: number[]): void => {
    if (valueShape(part)) vectors.push(path);
    else if (part.kind === 'array') zeroElements(b, variable, [...route, ...path, part], part.element);
    else for (let i = 0; i < memberCount(part); i++) visit(memberType(part, i), [...path, i]);
  };
  visit(type, []);
  if (vectors.length === 0) return;
  const lengths = route.flatMap((step) => (typeof step === 'number' ? [] : buildArrayLength(b, step)));
  shareOut(b, product(b, lengths), (position) => {
    const indices = unflatten(b, position, lengths);
    const follow = (parent: DerefInstr, step: Route[number]) =>
      typeof step === 'number' ? b.derefMember(parent, step) : b.derefArray(parent, indices.shift() ?? position);
    const element = route.reduce(follow, b.derefVar(variable));
    for (const path of vectors) {
      const target = path.reduce(follow, element);
      const shape = valueShape(target.data.type);
      if (shape) b.store(target, b.zero(shape.components, shape.bitSize));
    }
  });
}

const product = (b: Builder, factors: readonly Value[]): Value => factors.reduce((x, y) => b.imul(x, y), b.int(1));

/** The indices of an element in nested arrays, from its position among them all. */
function unflatten(b: Builder, position: Value, lengths: readonly Value[]): Value[] {
  const indices = [position];
  for (const length of lengths.slice(1).reverse())
    indices.splice(0, 1, b.udiv(indices[0], length), b.umod(indices[0], length));
  return indices;
}

/** Runs `build` once for each number below `count`, in one invocation or another. */
function shareOut(b: Builder, count: Value, build: (position: Value) => void): void {
  const { workgroupSize = [1, 1, 1], specWorkgroupSize } = b.fn.shader.info;
  const sizes =
    specWorkgroupSize?.map((size) => buildSpecExpression(b, size)) ?? workgroupSize.map((size) => b.int(size));
  const invocations = product(b, sizes);
  const first = b.systemValue('local_invocation_index');
  if ((constantUint(count) ?? Infinity) <= (constantUint(invocations) ?? 1)) {
    b.ifThen(b.ult(first, count), () => build(first));
    return;
  }
  const loop = b.beginLoop();
  const position = b.phi(1, 32);
  b.ifThen(b.uge(position, count), () => b.jump('break'));
  build(position);
  addPhiSource(position, loop.prev, first);
  addPhiSource(position, loop.body.last, b.iadd(position, invocations));
  b.end(loop);
}
