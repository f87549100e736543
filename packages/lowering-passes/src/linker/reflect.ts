import { explicitSize, layOut, typeName, withoutArrays } from '@tepui/core';
import type {
  BlockLayout,
  InterfaceVariable,
  Reflection,
  Resource,
  SpecConstantReflection,
  StageReflection,
} from '@tepui/core';
import { alignUp, counterBytes, flatLength, isDescriptor, isSpecSized } from '@tepui/core/unstable';
import { forEachInstr, type Shader, type ShaderInfo, type Variable } from '@tepui/nir';
import { isPayloadMode } from '@tepui/nir/unstable';
import { descriptorArrays, looseUniformBuffer } from '../shared/descriptors.js';
import { sizedBy, specLengthsOf } from '../shared/spec-sizes.js';
import { leavesOf, type Draft } from './members.js';
import { isCounter, isResource, resourceName } from './uniforms.js';

/** Describes a program whose locations and bindings are assigned. */
export function reflect(shaders: readonly Shader[]): Reflection {
  const resources = new Map<number, Draft<Resource>>();
  const specConstants = new Map<number, SpecConstantReflection>();
  let pushConstants: BlockLayout | undefined;
  const isUsed = usageOf(shaders);
  const variablesAt = new Map<number, Variable[]>();
  for (const { variables, stage, info } of shaders) {
    for (const spec of info.specConstants ?? []) if (!specConstants.has(spec.id)) specConstants.set(spec.id, spec);
    for (const variable of variables) {
      if (variable.mode === 'push-constant') pushConstants = mergeBlocks(pushConstants, blockOf(variable));
      if (!isResource(variable)) continue;
      for (const resource of resourcesOf(variable)) {
        const key = resource.set * 2 ** 32 + resource.binding;
        let known = resources.get(key);
        const earlier = variablesAt.get(key) ?? [];
        // Of two kinds at one binding, one that no code names does not count.
        if (known && known.kind !== resource.kind && !areHalves(known, resource)) {
          if (!isUsed(variable)) continue;
          if (!earlier.some(isUsed)) known = undefined;
        }
        earlier.push(variable);
        variablesAt.set(key, earlier);
        if (known) mergeResource(known, resource);
        else resources.set(key, resource);
        const merged = known ?? resource;
        if (!merged.stages.includes(stage)) merged.stages = [...merged.stages, stage];
      }
    }
  }
  const reflection: Draft<Reflection> = {
    version: 1,
    api: shaders[0].info.api,
    stages: shaders.map(reflectStage),
    resources: [...resources.values()].sort((a, b) => a.set - b.set || a.binding - b.binding),
    specConstants: [...specConstants.values()],
  };
  if (pushConstants) reflection.pushConstants = pushConstants;
  return reflection;
}

/** A texture and a sampler at one binding are the two halves of a combined sampler. */
function areHalves(...pair: [Resource, Resource]): boolean {
  return pair.every(({ kind }) => kind === 'texture' || kind === 'sampler' || kind === 'combined-sampler');
}

/** Whether any code names a variable. The code is searched when that is first asked, which is seldom. */
function usageOf(shaders: readonly Shader[]): (variable: Variable) => boolean {
  let named: Set<Variable | null> | undefined;
  const search = () => {
    const found = new Set<Variable | null>();
    for (const fn of shaders.flatMap(({ functions }) => functions)) {
      forEachInstr(fn, (instr) => {
        if (instr.kind === 'deref') found.add(instr.data.variable);
      });
    }
    return found;
  };
  return (variable) => (named ??= search()).has(variable);
}

function mergeResource(known: Draft<Resource>, added: Resource): void {
  if (added.holds && added.block) known.block = mergeBlocks(known.block, added.block);
  if (known.count > 0 && (added.count === 0 || added.count > known.count)) {
    [known.count, known.dimensions] = [added.count, added.dimensions];
  }
  if (known.kind === added.kind) return;
  if (areHalves(known, added)) known.kind = 'combined-sampler';
  else known.otherKinds = [...new Set([...(known.otherKinds ?? []), added.kind])];
}

function describeVariable(variable: Variable): InterfaceVariable {
  const { name, type, builtin, location, component, index, stream, xfbBuffer, xfbOffset } = variable;
  const description: Draft<InterfaceVariable> = { name, type: typeName(type), component };
  if (builtin) description.builtin = builtin;
  if (location !== undefined) description.location = location;
  if (index > 0) description.index = index;
  if (variable.perPrimitive) description.perPrimitive = true;
  if (stream > 0) description.stream = stream;
  if (xfbOffset !== undefined) description.xfb = { buffer: xfbBuffer, offset: xfbOffset };
  if (isSpecSized(type)) Object.assign(description, sizedBy(specLengthsOf(type)));
  return description;
}

/** What is for the driver to act on, among all that holds for a stage as a whole. */
// prettier-ignore
const reflectedFields: readonly (keyof ShaderInfo & keyof StageReflection)[] = [
  'workgroupSize', 'subroutines', 'earlyFragmentTests', 'postDepthCoverage', 'perSample', 'originUpperLeft',
  'pixelCenterInteger',
  'depthLayout', 'blendEquations', 'xfbStrides', 'inputPrimitive', 'outputPrimitive', 'outputVertices', 'invocations',
  'tessPrimitive', 'tessSpacing', 'tessWinding', 'tessPointMode', 'meshPrimitive', 'outputPrimitives', 'interlock',
  'subgroupSize', 'fullSubgroups',
];

const reflectedNames: ReadonlySet<string> = new Set(reflectedFields);
const isReflected = (key: string): key is (typeof reflectedFields)[number] => reflectedNames.has(key);

function reflectStage({ stage, variables, info }: Shader): StageReflection {
  const inputs: InterfaceVariable[] = [];
  const outputs: InterfaceVariable[] = [];
  for (const variable of variables) {
    if (variable.mode === 'input' || variable.mode === 'system-value') inputs.push(describeVariable(variable));
    else if (variable.mode === 'output') outputs.push(describeVariable(variable));
  }
  const reflection: Draft<StageReflection> = { stage, inputs, outputs };
  if (info.specWorkgroupSize) Object.assign(reflection, sizedBy(info.specWorkgroupSize));
  for (const variable of variables) {
    const { name, mode: kind, type } = variable;
    if (kind === 'shader-record') reflection.shaderRecord = blockOf(variable);
    if (!isPayloadMode(kind)) continue;
    const payload = { name, kind, type: typeName(type), size: layOut(type, 'scalar').size };
    reflection.payloads = [...(reflection.payloads ?? []), { ...payload, ...sizedBy(specLengthsOf(type)) }];
  }
  // A stage has few of the fields, and asking an object for one that it lacks is slow.
  const given = Object.keys(info).filter(isReflected);
  for (const field of given.length > 1 ? reflectedFields.filter((each) => given.includes(each)) : given) {
    const goesWithoutSaying = field === 'originUpperLeft' && info.api === 'vulkan';
    if (info[field] !== undefined && info[field] !== false && !goesWithoutSaying)
      Object.assign(reflection, { [field]: info[field] });
  }
  return reflection;
}

function mergeBlocks(known: BlockLayout | undefined, added: BlockLayout): BlockLayout {
  if (!known) return added;
  const offsets = new Set(known.members.map(({ offset }) => offset));
  const members = [...known.members, ...added.members.filter(({ offset }) => !offsets.has(offset))];
  const ids = new Set([...(known.sizedBy ?? []), ...(added.sizedBy ?? [])]);
  return { size: Math.max(known.size, added.size), members, ...(ids.size > 0 && { sizedBy: [...ids] }) };
}

function blockOf({ type, mode }: Variable): BlockLayout {
  const block = withoutArrays(type);
  const members = leavesOf(block, { name: '', offset: 0 }, mode === 'ssbo').map(({ member }) => member);
  const size = alignUp(explicitSize(block), mode === 'ubo' ? 16 : 4);
  return isSpecSized(block) ? { size, members, ...sizedBy(specLengthsOf(block)) } : { size, members };
}

/** The resources that a variable is, or is a part of. Their stages are left to the caller. */
function resourcesOf(variable: Variable): Draft<Resource>[] {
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
  const resources = descriptorArrays(variable).map(({ path, element, kind, dimensions }, index) => {
    const count = dimensions.reduce((product, length) => product * length, 1);
    const resource: Draft<Resource> = {
      name: name + path,
      kind,
      set,
      binding: binding + index,
      count,
      dimensions,
      stages: [],
      type: typeName(element),
    };
    if (isSpecSized(type)) Object.assign(resource, sizedBy(specLengthsOf(type)));
    if (variable.format) resource.format = variable.format;
    if (kind === 'input-attachment') resource.inputAttachmentIndex = variable.index;
    if (unit !== undefined) resource.unit = unit;
    if (location !== undefined) resource.locations = locationsOf(name ? name + path : path.slice(1));
    if (mode !== 'uniform') resource.block = blockOf(variable);
    return resource;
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
