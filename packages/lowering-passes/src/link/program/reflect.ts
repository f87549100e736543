import { alignUp, counterBytes, explicitSize, flatLength, isDescriptor, typeName, withoutArrays } from '@tepui/core';
import type { BlockLayout, InterfaceVariable, Reflection, Resource, StageReflection } from '@tepui/core';
import type { Shader, Variable } from '@tepui/nir';
import { descriptorArrays, looseUniformBuffer } from '../../shared/descriptors.js';
import { leavesOf } from './members.js';
import { isCounter, isResource, resourceName } from './uniforms.js';

/** Describes a program whose locations and bindings are assigned. */
export function reflect(shaders: readonly Shader[]): Reflection {
  const resources = new Map<string, Resource>();
  let pushConstants: BlockLayout | undefined;
  for (const { variables, stage } of shaders) {
    for (const variable of variables) {
      if (variable.mode === 'push-constant') pushConstants = mergeBlocks(pushConstants, blockOf(variable));
      for (const resource of isResource(variable) ? resourcesOf(variable) : []) {
        const key = `${resource.set} ${resource.binding}`;
        const known = resources.get(key);
        const block =
          resource.holds && resource.block ? mergeBlocks(known?.block, resource.block) : (known ?? resource).block;
        const stages = [...new Set([...(known?.stages ?? []), stage])];
        // A texture and a sampler at one binding are the two halves of a combined sampler.
        const isPair = known && known.kind !== resource.kind && [known.kind, resource.kind].includes('sampler');
        const kind = isPair ? 'combined-sampler' : (known ?? resource).kind;
        resources.set(key, { ...(known ?? resource), kind, stages, ...(block && { block }) });
      }
    }
  }
  const specConstants = new Map(shaders.flatMap(({ info }) => info.specConstants ?? []).map((spec) => [spec.id, spec]));
  return {
    version: 1,
    api: shaders[0].info.api,
    stages: shaders.map(reflectStage),
    resources: [...resources.values()].sort((a, b) => a.set - b.set || a.binding - b.binding),
    ...(pushConstants && { pushConstants }),
    specConstants: [...specConstants.values()],
  };
}

function reflectStage({ stage, variables, info: { workgroupSize, subroutines } }: Shader): StageReflection {
  const describe = ({ name, type, builtin, location, component, index }: Variable): InterfaceVariable => ({
    name,
    type: typeName(type),
    ...(builtin && { builtin }),
    ...(location !== undefined && { location }),
    component,
    ...(index > 0 && { index }),
  });
  return {
    stage,
    inputs: variables.filter(({ mode }) => mode === 'input' || mode === 'system-value').map(describe),
    outputs: variables.filter(({ mode }) => mode === 'output').map(describe),
    ...(workgroupSize && { workgroupSize }),
    ...(subroutines && { subroutines }),
  };
}

function mergeBlocks(known: BlockLayout | undefined, added: BlockLayout): BlockLayout {
  if (!known) return added;
  const offsets = new Set(known.members.map(({ offset }) => offset));
  const members = [...known.members, ...added.members.filter(({ offset }) => !offsets.has(offset))];
  return { size: Math.max(known.size, added.size), members };
}

function blockOf({ type, mode }: Variable): BlockLayout {
  const block = withoutArrays(type);
  const members = leavesOf(block, { name: '', offset: 0 }, mode === 'ssbo').map(({ member }) => member);
  return { size: alignUp(explicitSize(block), mode === 'ubo' ? 16 : 4), members };
}

/** The resources that a variable is, or is a part of. Their stages are left to the caller. */
function resourcesOf(variable: Variable): Resource[] {
  const { mode, type, set = 0, binding = 0, unit, location, offset, initializer } = variable;
  const name = resourceName(variable);
  const leaves = mode === 'uniform' ? leavesOf(type, { name, offset: offset ?? 0, location, initializer }) : [];
  const single = { count: 1, dimensions: [], stages: [] };
  if (isCounter(variable)) {
    const block = {
      size: (offset ?? 0) + counterBytes * flatLength(type),
      members: leaves.map(({ member }) => member),
    };
    return [
      {
        name: '',
        kind: 'storage-buffer',
        holds: 'atomic-counters',
        set,
        binding,
        ...single,
        type: 'atomic_uint',
        unit,
        block,
      },
    ];
  }

  const locationsOf = (path: string) =>
    leaves
      .filter(({ member, element }) => isDescriptor(element) && member.name.replace(/\[\d+\]/g, '') === path)
      .flatMap(({ member }) => Array.from({ length: member.arrayLength ?? 1 }, (_, i) => (member.location ?? 0) + i));
  const resources = descriptorArrays(variable).map(({ path, element, kind, dimensions }, index): Resource => {
    const count = dimensions.reduce((product, length) => product * length, 1);
    return {
      ...{
        name: name + path,
        kind,
        set,
        binding: binding + index,
        count,
        dimensions,
        stages: [],
        type: typeName(element),
      },
      ...(unit !== undefined && { unit }),
      ...(location !== undefined && { locations: locationsOf(name ? name + path : path.slice(1)) }),
      ...(mode !== 'uniform' && { block: blockOf(variable) }),
    };
  });
  if (mode === 'uniform' && offset !== undefined) {
    const members = leaves.filter(({ element }) => !isDescriptor(element)).map(({ member }) => member);
    const block = { size: alignUp(offset + explicitSize(type), 16), members };
    resources.push({
      name: '',
      kind: 'uniform-buffer',
      holds: 'loose-uniforms',
      ...looseUniformBuffer,
      ...single,
      type: '',
      block,
    });
  }
  return resources;
}
