/** The variables that are neither inputs nor outputs: descriptors, push constants, and the shader's own memory. */
import { Access, arrayType, isNumeric, numericType, structType, withoutArrays } from '@tepui/core';
import type { StructType, Type } from '@tepui/core';
import { containsType, isSpecSized } from '@tepui/core/unstable';
import { descriptorArrays, looseUniformBuffer } from '@tepui/lowering-passes/unstable';
import type { Variable } from '@tepui/nir';
import { enumValue } from '@tepui/spirv';
import type { Context } from './context.js';
import { demandedAccess } from './demanded-access.js';
import type { Capability } from './module-builder.js';
import type { Node } from './node.js';
import { flatSpecLength } from './spec-constants.js';
import { decorationsOf, type StorageClass } from './types.js';
import { declareOperands, decorateVerbatim, storageClassOf } from './verbatim.js';

/** A variable that holds one descriptor, or an array of them with a single dimension. */
export interface Descriptors {
  readonly variable: Node;
  readonly element: Node;
  readonly storage: StorageClass;
}

const narrowAccess: Readonly<Partial<Record<StorageClass, readonly [bits8: Capability, bits16: Capability]>>> = {
  Uniform: ['UniformAndStorageBuffer8BitAccess', 'UniformAndStorageBuffer16BitAccess'],
  StorageBuffer: ['StorageBuffer8BitAccess', 'StorageBuffer16BitAccess'],
  PhysicalStorageBuffer: ['StorageBuffer8BitAccess', 'StorageBuffer16BitAccess'],
  PushConstant: ['StoragePushConstant8', 'StoragePushConstant16'],
  Workgroup: ['WorkgroupMemoryExplicitLayout8BitAccessKHR', 'WorkgroupMemoryExplicitLayout16BitAccessKHR'],
};

const counterBlock = structType('Counters', [
  { name: 'counters', type: arrayType(numericType('uint'), 0, 4), offset: 0 },
]);

function isWritableKind({ mode, type }: Variable): boolean {
  const element = withoutArrays(type);
  return mode === 'ssbo' || (element.kind === 'image' && element.usage === 'storage' && element.dim !== 'subpass');
}

/** SPIR-V takes it that variables do not overlap unless they say so, where NIR needs `restrict` for that. */
const mayOverlap = (variable: Variable): boolean => isWritableKind(variable) && !(variable.access & Access.restrict);

/** Whether a variable of a verbatim storage class was declared as a block, and so has a layout. */
export const hasBlockLayout = (type: Type): boolean =>
  type.kind === 'struct' && type.fields.at(0)?.offset !== undefined;

export class Storage {
  private readonly owned = new Map<Variable, Node>();
  private readonly bound = new Map<Variable, Map<string, Descriptors>>();
  private readonly counterBuffers = new Map<string, Node>();
  private demanded: ReturnType<typeof demandedAccess> | undefined;
  private loose: { variable: Node; fields: ReadonlyMap<Variable, number> } | undefined;

  constructor(private readonly context: Context) {}

  /** A variable that has no binding and no location. */
  own(variable: Variable, storage: StorageClass): Node {
    const known = this.owned.get(variable);
    if (known) return known;
    const { module, types } = this.context;
    const { type, initializer } = variable;
    const isBlock =
      type.kind === 'struct' &&
      (storage === 'PushConstant' ||
        storage === 'ShaderRecordBufferKHR' ||
        variable.sharedBlock ||
        (variable.spirv && hasBlockLayout(type)));
    const target = isBlock ? this.block(type, storage) : types.data(type, false);
    const operands: Node['operands'] = [enumValue('StorageClass', storage)];
    // Shared memory can only start as zeros.
    if (initializer && storage === 'Workgroup') operands.push(module.unique('ConstantNull', target, []));
    else if (initializer) operands.push(types.initializer(type, initializer));
    if (variable.spirv) declareOperands(this.context, variable);
    const node = module.node('Variable', types.pointer(storage, target), operands);
    (storage === 'Function' ? module.locals : module.globals).push(node);
    module.name(node, variable.name);
    if (variable.mediump) module.decorate(node, 'RelaxedPrecision');
    if (variable.sharedBlock) {
      if (module.version < '1.4') this.context.unsupported(`shared blocks in SPIR-V ${module.version}: they need 1.4`);
      module.require('WorkgroupMemoryExplicitLayoutKHR');
      module.decorate(node, 'Aliased');
    }
    this.owned.set(variable, node);
    if (variable.spirv) decorateVerbatim(this.context, node, variable.spirv.decorations);
    return node;
  }

  /** The descriptors that `path`, such as `.shadow.map`, names inside a variable. */
  descriptors(variable: Variable, path: string): Descriptors {
    let byPath = this.bound.get(variable);
    if (!byPath) this.bound.set(variable, (byPath = new Map<string, Descriptors>()));
    let descriptors = byPath.get(path);
    if (!descriptors) byPath.set(path, (descriptors = this.declareDescriptors(variable, path)));
    return descriptors;
  }

  /** The buffer of an OpenGL program's loose uniforms, and which field of it `uniform` is. */
  looseUniform(uniform: Variable): { variable: Node; field: number } {
    if (!this.loose) {
      const uniforms = this.context.shader.variables
        .filter(({ mode, offset, type }) => mode === 'uniform' && offset !== undefined && containsType(type, isNumeric))
        .sort((a, b) => (a.offset ?? 0) - (b.offset ?? 0));
      const resizable = uniforms.find(({ type }) => isSpecSized(type));
      if (resizable) this.context.unsupported(`'${resizable.name}' until its specialization constants are set`);
      const fields = uniforms.map(({ name, type, offset }) => ({ name, type, offset }));
      const block = this.block(structType('LooseUniforms', fields), 'Uniform');
      const variable = this.bind('Uniform', block, looseUniformBuffer.set, looseUniformBuffer.binding);
      this.loose = { variable, fields: new Map(uniforms.map((field, index) => [field, index])) };
    }
    const field = this.loose.fields.get(uniform) ?? this.context.unsupported(`'${uniform.name}', which is not linked`);
    return { variable: this.loose.variable, field };
  }

  /** The storage buffer, of one array of words, that holds a counter. */
  counterBuffer({ set = 0, binding = 0 }: Variable): Node {
    const key = `${set} ${binding}`;
    const buffer =
      this.counterBuffers.get(key) ??
      this.bind('StorageBuffer', this.block(counterBlock, 'StorageBuffer'), set, binding);
    this.counterBuffers.set(key, buffer);
    return buffer;
  }

  block(type: StructType, storage: StorageClass, access = 0): Node {
    const { module, types } = this.context;
    [8, 16].forEach((bitSize, i) => {
      if (containsType(type, (part) => isNumeric(part) && part.bitSize === bitSize))
        module.require(narrowAccess[storage]?.[i]);
    });
    return types.struct(type, true, { access, storage });
  }

  private declareDescriptors(variable: Variable, path: string): Descriptors {
    const { module, types } = this.context;
    const { mode, type, set = 0, binding = 0 } = variable;
    const arrays = descriptorArrays(variable);
    const index = arrays.findIndex((array) => array.path === path);
    const { element: elementType, dimensions } = arrays[index];
    const usual = mode === 'ubo' ? 'Uniform' : mode === 'ssbo' ? 'StorageBuffer' : 'UniformConstant';
    const storage = storageClassOf(this.context, variable) ?? usual;
    const element = this.descriptorType(variable, elementType, storage);
    const length = dimensions.reduce((product, dimension) => product * dimension, 1);
    if (length === 0) module.require('RuntimeDescriptorArray');
    const specLength = length > 0 ? flatSpecLength(type) : undefined;
    if (path && isSpecSized(type))
      this.context.unsupported(`'${variable.name}' until its specialization constants are set`);
    const whole = dimensions.length > 0 ? types.array(element, { length, specLength }) : element;
    declareOperands(this.context, variable);
    const node = this.bind(storage, whole, set, binding + index);
    module.name(node, variable.name + path);
    if (variable.mediump && storage === 'UniformConstant') module.decorate(node, 'RelaxedPrecision');
    const image = withoutArrays(type);
    if (image.kind === 'image' && image.dim === 'subpass') {
      module.decorate(node, 'InputAttachmentIndex', variable.index);
    } else if (elementType.kind === 'image' && elementType.usage === 'storage') {
      for (const name of decorationsOf(module, this.accessOf(variable))) module.decorate(node, name);
    }
    if (
      mayOverlap(variable) &&
      this.context.shader.variables.some((other) => other !== variable && mayOverlap(other))
    ) {
      module.decorate(node, 'Aliased');
    }
    decorateVerbatim(this.context, node, variable.spirv?.decorations);
    return { variable: node, element, storage };
  }

  private accessOf(variable: Variable): number {
    return variable.access | ((this.demanded ??= demandedAccess(this.context.shader)).get(variable) ?? 0);
  }

  /** A Vulkan driver may take a `NonWritable` buffer as unchanging, but in OpenGL another variable may write to it. */
  private storageBlock(variable: Variable, type: StructType): Node {
    const { info, variables } = this.context.shader;
    const access = this.accessOf(variable);
    const mayWrite = (other: Variable) =>
      other !== variable && isWritableKind(other) && !(other.access & Access.readonly);
    if (info.api === 'vulkan' || !mayOverlap(variable) || !variables.some(mayWrite))
      return this.block(type, 'StorageBuffer', access);
    const fields = type.fields.map((field) => ({ ...field, access: (field.access ?? 0) & ~Access.readonly }));
    return this.block(structType(type.name, fields), 'StorageBuffer', access & ~Access.readonly);
  }

  private descriptorType(variable: Variable, type: Type, storage: StorageClass): Node {
    const { module, types } = this.context;
    if (type.kind === 'struct')
      return storage === 'StorageBuffer' ? this.storageBlock(variable, type) : this.block(type, storage);
    if (type.kind === 'abstract') return types.abstract(type);
    if (type.kind !== 'image') return module.unique('TypeSampler', undefined, []);
    const image = types.image(type, type.usage === 'storage' ? variable.format : undefined);
    return type.usage === 'combined' && type.dim !== 'buffer' ? types.sampledImage(image) : image;
  }

  private bind(storage: StorageClass, type: Node, set: number, binding: number): Node {
    const { module, types } = this.context;
    const node = module.global('Variable', types.pointer(storage, type), [types.storageClass(storage)]);
    module.decorate(node, 'DescriptorSet', set);
    module.decorate(node, 'Binding', binding);
    return node;
  }
}
