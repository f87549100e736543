/** Brings an OpenGL program's uniforms into the one binding model: descriptors in set 0, and a buffer for the loose ones. */
import { explicitSize, layOut, scalarCount, withoutArrays } from '@tepui/core';
import { alignUp, bindingCount, flatLength, sameType, uniformLocationCount } from '@tepui/core/unstable';
import type { Shader, Variable } from '@tepui/nir';
import { descriptorArrays, looseUniformBuffer } from '../shared/descriptors.js';
import type { LimitCheck } from './limits.js';
import { Slots } from './slots.js';

export const isResource = ({ mode }: Variable) => mode === 'uniform' || mode === 'ubo' || mode === 'ssbo';
export const isCounter = ({ type }: Variable) => withoutArrays(type).kind === 'counter';

/** A block goes by the name of its type. */
export function resourceName({ mode, name, type }: Variable): string {
  const element = withoutArrays(type);
  return mode !== 'uniform' && element.kind === 'struct' ? element.name : name;
}

/** Each uniform or block, as its declarations in the stages. SPIR-V's have no names to go by, only places. */
function groupDeclarations(shaders: readonly Shader[]): Variable[][] {
  const groups: Variable[][] = [];
  const byKey = new Map<string, Variable[]>();
  const agree = (a: number | undefined, b: number | undefined) => a === undefined || b === undefined || a === b;
  for (const shader of shaders) {
    const joined = new Set<Variable[]>();
    for (const variable of shader.variables.filter(isResource)) {
      const { mode, location, binding, offset, type } = variable;
      const keys = [`${mode} ${resourceName(variable)}`, ...(location === undefined ? [] : [`at ${location}`])];
      const fits = (group: Variable[]) => {
        const [other] = group;
        const samePlace =
          agree(other.location, location) && agree(other.binding, binding) && agree(other.offset, offset);
        return (
          !joined.has(group) &&
          samePlace &&
          (sameType(other.type, type) || (location !== undefined && other.location === location))
        );
      };
      let group = keys.map((key) => byKey.get(key)).find((candidate) => candidate && fits(candidate));
      if (!group) groups.push((group = []));
      group.push(variable);
      joined.add(group);
      for (const key of keys) byKey.set(key, group);
    }
  }
  return groups;
}

/**
 * `isActive` tells which variables the code names. An inactive loose uniform still reserves its explicit location. With
 * `keepsBindings` there are only descriptors, and each stays at the binding that it declares, used or not.
 */
export function assignUniforms(
  shaders: readonly Shader[],
  isActive: (variable: Variable) => boolean,
  check: LimitCheck,
  keepsBindings: boolean,
): void {
  const groups = groupDeclarations(shaders);
  const locations = new Slots();
  for (const { location, type } of groups.flat())
    if (location !== undefined) locations.reserve(location, uniformLocationCount(type));

  const counterBuffers = new Map<number, number>();
  let nextBinding = looseUniformBuffer.binding + 1;
  let looseBytes = 0;
  for (const group of groups) {
    const [first] = group;
    const stays = keepsBindings || first.mode !== 'uniform';
    if (!stays && !group.some((variable) => isActive(variable) || variable.initializer)) continue;
    const unit = group.find(({ binding }) => binding !== undefined)?.binding;
    const assigned: Partial<Variable> = {
      set: looseUniformBuffer.set,
      unit,
      binding: keepsBindings ? unit : nextBinding,
    };
    if (first.mode !== 'uniform') {
      nextBinding++;
    } else if (isCounter(first)) {
      assigned.unit = unit ?? 0;
      assigned.binding = counterBuffers.get(assigned.unit) ?? nextBinding++;
      counterBuffers.set(assigned.unit, assigned.binding);
    } else {
      // A structure with both samplers and plain data gets the first sampler's binding. Its `offset` then says where
      // the plain data lies in the buffer of loose uniforms.
      if (bindingCount(first.type) === 0) assigned.binding = looseUniformBuffer.binding;
      nextBinding += bindingCount(first.type);
      const explicit = group.find(({ location }) => location !== undefined)?.location;
      assigned.location = explicit ?? locations.allocate(uniformLocationCount(first.type));
      assigned.initializer = group.find(({ initializer }) => initializer)?.initializer;
      if (scalarCount(first.type) > 0) {
        const { type, size, align } = layOut(first.type, 'std140');
        assigned.type = type;
        assigned.offset = alignUp(looseBytes, align);
        looseBytes = assigned.offset + size;
      }
    }
    for (const variable of group) Object.assign(variable, assigned);
  }
  check('the program', locations.end, 'uniformLocations');
}

const limitsByKind = {
  'uniform-buffer': 'uniformBlocks',
  'storage-buffer': 'storageBlocks',
  'acceleration-structure': 'storageBlocks',
  'combined-sampler': 'samplers',
  'uniform-texel-buffer': 'samplers',
  texture: 'samplers',
  sampler: 'samplers',
  image: 'images',
  'storage-texel-buffer': 'images',
  'input-attachment': 'images',
} as const;

export function checkUniformLimits(shader: Shader, isActive: (variable: Variable) => boolean, check: LimitCheck): void {
  const totals = new Map<Parameters<LimitCheck>[2], number>();
  const count = (limit: Parameters<LimitCheck>[2], amount: number) =>
    totals.set(limit, (totals.get(limit) ?? 0) + amount);
  for (const variable of shader.variables.filter((candidate) => isResource(candidate) && isActive(candidate))) {
    const { mode, type } = variable;
    if (mode === 'ubo') check(`'${resourceName(variable)}'`, explicitSize(withoutArrays(type)), 'uniformBlockBytes');
    if (mode === 'uniform') count('uniformComponents', scalarCount(type));
    if (isCounter(variable)) count('atomicCounters', flatLength(type));
    for (const { kind, dimensions } of descriptorArrays(variable))
      count(
        limitsByKind[kind],
        dimensions.reduce((a, b) => a * b, 1),
      );
  }
  for (const [limit, total] of totals) check(`the ${shader.stage} shader`, total, limit);
}
