/** Module-scope variables. Each becomes a NIR variable when it is first needed, so one module can serve many stages. */
import {
  locationCount,
  memberCount,
  memberType,
  numericType,
  withoutArrays,
  type SpirvAnnotation,
  type Type,
} from '@tepui/core';
import { containsType, counterType, isDescriptor, isVerbatimType } from '@tepui/core/unstable';
import { createVariable, type Shader, type Variable, type VariableMode } from '@tepui/nir';
import { checkStageMemory, union } from '@tepui/nir/unstable';
import { enumValue, type Instruction } from '@tepui/spirv';
import { stageStorageClasses } from '@tepui/spirv/unstable';
import { accessOf, type Decorations } from './annotations.js';
import { makeBuiltin, makeVerbatimBuiltin } from './builtins.js';
import type { Declarations } from './declarations.js';
import type { Source } from './source.js';
import { hasLayout, type SpirvType, type StorageClass } from './types.js';
import { decorationsOf } from './verbatim.js';

/** An input or output block, or an array of them: NIR has a variable for each member, with the array's dimensions. */
export interface SplitBlock {
  readonly dimensions: number;
  member(index: number): Variable;
}

export interface Global {
  readonly type: SpirvType;
  readonly storage: Variable | SplitBlock;
}

const modes: Readonly<Partial<Record<StorageClass, VariableMode>>> = {
  Input: 'input',
  Output: 'output',
  UniformConstant: 'uniform',
  AtomicCounter: 'uniform',
  Uniform: 'ubo',
  StorageBuffer: 'ssbo',
  PushConstant: 'push-constant',
  Workgroup: 'shared',
  Private: 'private',
  ...Object.fromEntries(Object.entries(stageStorageClasses).map(([mode, storage]) => [storage, mode])),
};

const mostLocations = 4096;
const highestXfbBuffer = 255;

export class Globals {
  readonly used = new Map<number, Global>();

  constructor(
    private readonly module: Declarations,
    private readonly shader: Shader,
  ) {}

  find(id: number): Global | undefined {
    const declaration = this.module.variables.get(id);
    if (!declaration || this.used.has(id)) return this.used.get(id);
    const global = this.at(declaration, () => this.create(declaration));
    this.used.set(id, global);
    return global;
  }

  isInterface(id: number): boolean {
    const storage = this.module.variables.get(id)?.operands[0];
    return storage === enumValue('StorageClass', 'Input') || storage === enumValue('StorageClass', 'Output');
  }

  /** Runs `action` with diagnostics pointing at `declaration`. */
  private at<T>(declaration: Instruction, action: () => T): T {
    const { source } = this.module;
    const user = source.current;
    source.current = declaration;
    const result = action();
    source.current = user;
    return result;
  }

  private create(declaration: Instruction): Global {
    const { source, annotations } = this.module;
    const { id } = declaration;
    const storageClass = source.enumerant('StorageClass', 0);
    const pointer = this.module.type(declaration.type).pointer ?? source.invalid('a variable must have a pointer type');
    const type = this.module.storableType(pointer.target);
    const element = innermost(type);
    const decorations = annotations.of(id);
    const isVerbatim = this.module.verbatim && (!modes[storageClass] || containsType(type.plain, isVerbatimType));
    if (isVerbatim && !type.hasOpaque) return { type, storage: this.createVerbatim(id, type, storageClass) };
    let mode =
      modes[isVerbatim ? 'UniformConstant' : storageClass] ??
      source.unsupported(`a module-scope variable in ${storageClass} storage`);
    if (mode === 'ubo' && annotations.of(element.id).has('BufferBlock')) mode = 'ssbo';
    if (type.hasOpaque && mode !== 'uniform') source.unsupported(`an image or sampler in ${storageClass} storage`);
    if (mode === 'input' || mode === 'output') return { type, storage: this.createInterface(declaration, type, mode) };

    const variable = createVariable(this.nameOf(id, mode), type.plain, mode, {
      access: accessOf(decorations),
      mediump: decorations.has('RelaxedPrecision'),
    });
    const misplaced = checkStageMemory(variable, this.shader.stage);
    if (misplaced) source.invalid(misplaced);
    variable.spirv = this.verbatimOf(decorationsOf(this.module, id), isVerbatim ? storageClass : undefined);
    variable.sharedBlock = mode === 'shared' && this.isSharedBlock(type);
    if (
      mode === 'ubo' ||
      mode === 'ssbo' ||
      mode === 'push-constant' ||
      mode === 'shader-record' ||
      variable.sharedBlock
    ) {
      source.check(element.plain.kind === 'struct', 'a buffer must be a structure, or an array of them');
      source.check(hasLayout(element.laidOut), 'this buffer lacks an Offset, ArrayStride or MatrixStride decoration');
      variable.type = withElement(type.plain, element.laidOut);
    }
    if (storageClass === 'AtomicCounter') {
      variable.type = asCounters(source, type.plain);
      variable.offset = decorations.get('Offset') ?? 0;
    }
    if (mode === 'uniform' || mode === 'ubo' || mode === 'ssbo') this.bind(variable, element, decorations);
    return { type, storage: this.shader.addVariable(variable) };
  }

  private isSharedBlock(type: SpirvType): boolean {
    const { annotations, capabilities, source } = this.module;
    const hasLayouts = [...capabilities].some((name) => name.startsWith('WorkgroupMemoryExplicitLayout'));
    const isBlock = hasLayouts && annotations.of(innermost(type).id).has('Block');
    if (isBlock && type.plain.kind === 'array') source.unsupported('an array of blocks in Workgroup storage');
    return isBlock;
  }

  private verbatimOf(decorations: SpirvAnnotation[] | undefined, storageClass?: StorageClass): Variable['spirv'] {
    return (decorations ?? storageClass) && { decorations, storageClass };
  }

  /** To NIR it is private. What places it, such as its binding, stays a decoration. */
  private createVerbatim(id: number, type: SpirvType, storageClass: StorageClass): Variable {
    const { annotations } = this.module;
    const placing = (['Location', 'DescriptorSet', 'Binding'] as const).flatMap((name) => {
      const value = annotations.of(id).get(name);
      return value === undefined ? [] : [{ name, literals: [value] }];
    });
    const accesses = (['NonWritable', 'NonReadable', 'Coherent'] as const).filter((name) =>
      annotations.of(id).has(name),
    );
    const spirv = {
      decorations: [...placing, ...accesses.map((name) => ({ name })), ...(decorationsOf(this.module, id) ?? [])],
      storageClass,
    };
    const declared = annotations.of(type.id).has('Block') ? type.laidOut : type.plain;
    return this.shader.addVariable(createVariable(this.nameOf(id, 'private'), declared, 'private', { spirv }));
  }

  private bind(variable: Variable, element: SpirvType, decorations: Decorations): void {
    variable.binding = decorations.get('Binding');
    variable.format = element.format;
    variable.index = decorations.get('InputAttachmentIndex') ?? 0;
    if (this.shader.info.api === 'opengl') {
      variable.location = decorations.get('Location');
      return;
    }
    const isResource = variable.mode !== 'uniform' || isDescriptor(withoutArrays(variable.type));
    this.module.source.check(isResource, 'in Vulkan, a uniform outside a block must be an image or a sampler');
    variable.set = decorations.get('DescriptorSet') ?? 0;
    variable.binding ??= 0;
  }

  /** Without a name, it is called after what identifies it across stages. */
  private nameOf(id: number, mode: VariableMode): string {
    const decorations = this.module.annotations.of(id);
    const keys = ['Location', 'Component', 'DescriptorSet', 'Binding', 'Offset'] as const;
    const place = keys.flatMap((key) =>
      decorations.has(key) ? [`${key[0].toLowerCase()}${decorations.get(key) ?? 0}`] : [],
    );
    return this.module.annotations.name(id) ?? [mode.replaceAll('-', '_'), ...place].join('_');
  }

  private createInterface(declaration: Instruction, type: SpirvType, mode: 'input' | 'output'): Variable | SplitBlock {
    const { annotations, source } = this.module;
    const decorations = annotations.of(declaration.id);
    const block = innermost(type);
    const verbatim = decorationsOf(this.module, declaration.id);
    source.limit(locationCount(type.plain), mostLocations, 'the number of locations of a variable');
    // A structure that is captured whole is laid out by its type, though glslang also gives its members offsets.
    const implied = (own: Decorations): number => Number(decorations.has('Offset') && own.has('Offset'));
    const members = block.members.map((_, i) => annotations.of(block.id, i));
    const isDecorated = members.some((own) => own.size > implied(own));
    if (block.plain.kind !== 'struct' || !(isDecorated || annotations.of(block.id).has('Block'))) {
      return this.addInterface(this.nameOf(declaration.id, mode), type.plain, mode, decorations, verbatim);
    }

    const { name, fields } = block.plain;
    const dimensions = type.depth - block.depth;
    let next = decorations.get('Location');
    const creators = fields.map((field, i) => {
      const own = annotations.of(block.id, i);
      const merged = new Map([...decorations, ...own]);
      const location = own.get('Location') ?? next;
      if (location !== undefined) merged.set('Location', location);
      next = location === undefined ? undefined : location + locationCount(field.type);
      let variable: Variable | undefined;
      const create = (): Variable => {
        const fullName = own.has('BuiltIn') ? field.name : `${name}.${field.name}`;
        const member = this.addInterface(
          fullName,
          withElement(type.plain, field.type),
          mode,
          merged,
          union(verbatim, field.decorations),
        );
        member.blockDimensions = dimensions - (member.perVertex ? 1 : 0);
        source.check(member.blockDimensions >= 0, 'this block must be an array, with an element for each vertex');
        member.blockStride = member.blockDimensions > 0 ? locationCount(block.plain) : 0;
        this.repeatStride(member);
        return member;
      };
      // Producers declare every built-in of `gl_PerVertex`, and merely having clip distances would turn clipping on.
      if (!own.has('BuiltIn') || own.has('Offset')) variable = create();
      return () => (variable ??= this.at(declaration, create));
    });
    return { dimensions, member: (index) => creators[index]() };
  }

  private addInterface(
    name: string,
    type: Type,
    mode: 'input' | 'output',
    decorations: Decorations,
    verbatim?: SpirvAnnotation[],
  ): Variable {
    const { source } = this.module;
    const { stage } = this.shader;
    const has = (decoration: Parameters<Decorations['has']>[0]): boolean => decorations.has(decoration);
    const hasVertices =
      stage === 'tess-control' || (mode === 'input' ? stage === 'tess-eval' || stage === 'geometry' : stage === 'mesh');
    const isBare = type.kind !== 'array' && verbatim?.some((decoration) => decoration.name === 'PassthroughNV');
    const variable = createVariable(name, type, mode, {
      location: decorations.get('Location'),
      component: decorations.get('Component') ?? 0,
      index: decorations.get('Index') ?? 0,
      stream: decorations.get('Stream') ?? 0,
      patch: has('Patch'),
      perVertex: has('PerVertexKHR') || (hasVertices && !has('Patch') && !isBare),
      perPrimitive: has('PerPrimitiveEXT'),
      invariant: has('Invariant'),
      spirv: this.verbatimOf(verbatim),
      mediump: has('RelaxedPrecision'),
      access: accessOf(decorations),
    });
    if (has('NoPerspective')) variable.interpolation = 'noperspective';
    if (has('Flat')) variable.interpolation = 'flat';
    if (has('PerVertexKHR')) variable.interpolation = 'explicit';
    if (has('Centroid')) variable.sampling = 'centroid';
    if (has('Sample')) variable.sampling = 'sample';
    if (mode === 'output') this.capture(variable, decorations);
    const builtin = decorations.get('BuiltIn');
    if (builtin === undefined)
      source.check(variable.location !== undefined, `'${name}' has neither a Location nor a BuiltIn decoration`);
    else if (!this.module.verbatim || !makeVerbatimBuiltin(variable, builtin))
      makeBuiltin(source, variable, stage, builtin);
    if (variable.builtin?.startsWith('bary_coord') && variable.sampling !== 'center') {
      source.ignore('Centroid and Sample on barycentric coordinates are not supported, and do not move them');
    }
    source.limit(variable.location ?? 0, mostLocations, 'a location');
    source.check(variable.component < 4 && variable.index < 2, 'a Component or an Index decoration is out of range');
    source.check(!variable.perVertex || type.kind === 'array', `'${name}' must have an element for each vertex`);
    return this.shader.addVariable(variable);
  }

  /** Each block of an array is captured in the next buffer, and all have the stride of the first. */
  private repeatStride({ type, blockDimensions, xfbBuffer, xfbOffset }: Variable): void {
    const { info } = this.shader;
    if (xfbOffset === undefined || !info.xfbStrides) return;
    let blocks = 1;
    for (let i = 0, array = type; i < blockDimensions; i++, array = memberType(array)) blocks *= memberCount(array);
    this.module.source.limit(xfbBuffer + blocks - 1, highestXfbBuffer, 'a transform feedback buffer');
    const strides = [...info.xfbStrides];
    for (let block = 1; block < blocks; block++) strides[xfbBuffer + block] = strides[xfbBuffer];
    info.xfbStrides = strides;
  }

  /** The decorations of transform feedback count only under the mode `Xfb`. */
  private capture(output: Variable, decorations: Decorations): void {
    const { info } = this.shader;
    const [buffer, offset, stride] = (['XfbBuffer', 'Offset', 'XfbStride'] as const).map((key) => decorations.get(key));
    if (!info.xfbStrides || buffer === undefined) return;
    this.module.source.limit(buffer, highestXfbBuffer, 'a transform feedback buffer');
    if (offset !== undefined) Object.assign(output, { xfbBuffer: buffer, xfbOffset: offset });
    const strides = info.xfbStrides;
    info.xfbStrides = Array.from(
      { length: Math.max(strides.length, buffer + 1) },
      (_, i) => (i === buffer ? stride : undefined) ?? strides.at(i) ?? 0,
    );
  }
}

function innermost(type: SpirvType): SpirvType {
  return type.plain.kind === 'array' ? innermost(type.members[0]) : type;
}

/** `type` with what is inside all its arrays replaced. */
function withElement(type: Type, element: Type): Type {
  return type.kind === 'array' ? { ...type, element: withElement(type.element, element) } : element;
}

/** SPIR-V declares a counter as an integer. */
export function asCounters(source: Source, type: Type): Type {
  source.check(withoutArrays(type) === numericType('uint'), 'a counter must be a 32-bit unsigned integer');
  return withElement(type, counterType);
}
