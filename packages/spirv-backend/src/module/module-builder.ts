/** The sections of a module while it is built, and their flattening into instructions. */
import {
  encodeString,
  enumValue,
  hasResult,
  type Enumerant,
  type Instruction,
  type Module,
  type Op,
} from '@tepui/spirv';
import { NodeTable } from './node-table.js';
import { Node, type Operand } from './node.js';

export type Capability = Enumerant<'Capability'>;

/** Version 1.3 is that of Vulkan 1.1. */
const version = 0x10300;

/** The extension that brings each capability that this version lacks. */
const extensions: Readonly<Partial<Record<Capability, string>>> = {
  AtomicFloat32AddEXT: 'SPV_EXT_shader_atomic_float_add',
  AtomicFloat64AddEXT: 'SPV_EXT_shader_atomic_float_add',
  AtomicFloat32MinMaxEXT: 'SPV_EXT_shader_atomic_float_min_max',
  AtomicFloat64MinMaxEXT: 'SPV_EXT_shader_atomic_float_min_max',
  DemoteToHelperInvocation: 'SPV_EXT_demote_to_helper_invocation',
  DenormPreserve: 'SPV_KHR_float_controls',
  FragmentBarycentricKHR: 'SPV_KHR_fragment_shader_barycentric',
  FragmentShadingRateKHR: 'SPV_KHR_fragment_shading_rate',
  ImageReadWriteLodAMD: 'SPV_AMD_shader_image_load_store_lod',
  Int64ImageEXT: 'SPV_EXT_shader_image_int64',
  PhysicalStorageBufferAddresses: 'SPV_KHR_physical_storage_buffer',
  RuntimeDescriptorArray: 'SPV_EXT_descriptor_indexing',
  ShaderNonUniform: 'SPV_EXT_descriptor_indexing',
  ShaderViewportIndexLayerEXT: 'SPV_EXT_shader_viewport_index_layer',
  SignedZeroInfNanPreserve: 'SPV_KHR_float_controls',
  StencilExportEXT: 'SPV_EXT_shader_stencil_export',
  StorageBuffer8BitAccess: 'SPV_KHR_8bit_storage',
  StoragePushConstant8: 'SPV_KHR_8bit_storage',
  UniformAndStorageBuffer8BitAccess: 'SPV_KHR_8bit_storage',
};

export class ModuleBuilder {
  /** Types, constants and variables, each after what it refers to. */
  readonly globals: Node[] = [];
  readonly locals: Node[] = [];
  readonly code: Node[] = [];
  readonly glsl: Node;
  private readonly capabilities = new Set<Capability>(['Shader']);
  private readonly interned = new NodeTable();
  private readonly roots: Node[] = [];
  private serial = 0;

  constructor() {
    this.glsl = this.node('ExtInstImport', undefined, encodeString('GLSL.std.450'));
  }

  /** An instruction that is in no section yet. */
  node(op: Op, type: Node | undefined, operands: Operand[] = []): Node {
    return new Node(this.serial++, op, type, operands);
  }

  /** Has `node` written even if nothing refers to it. */
  keep(node: Node): Node {
    this.roots.push(node);
    return node;
  }

  global(op: Op, type: Node | undefined, operands: Operand[] = []): Node {
    const node = this.node(op, type, operands);
    this.globals.push(node);
    return node;
  }

  /** A global that is made only once. `variant` tells apart those that only `annotate` makes differ. */
  unique(op: Op, type: Node | undefined, operands: Operand[], variant = '', annotate?: (node: Node) => void): Node {
    let node = this.interned.find(op, type, operands, variant);
    if (!node) {
      node = this.global(op, type, operands);
      this.interned.add(node, variant);
      annotate?.(node);
    }
    return node;
  }

  require(capability: Capability | undefined): void {
    if (capability) this.capabilities.add(capability);
  }

  decorate(target: Node, decoration: Enumerant<'Decoration'>, ...operands: number[]): void {
    this.annotate(target, 'Decorate', [enumValue('Decoration', decoration), ...operands]);
  }

  decorateMember(target: Node, member: number, decoration: Enumerant<'Decoration'>, ...operands: number[]): void {
    this.annotate(target, 'MemberDecorate', [member, enumValue('Decoration', decoration), ...operands]);
  }

  name(target: Node, name: string, member?: number): void {
    if (name === '') return;
    if (member === undefined) this.annotate(target, 'Name', encodeString(name));
    else this.annotate(target, 'MemberName', [member, ...encodeString(name)]);
  }

  executionMode(entry: Node, mode: Enumerant<'ExecutionMode'>, ...operands: number[]): void {
    this.annotate(entry, 'ExecutionMode', [enumValue('ExecutionMode', mode), ...operands]);
  }

  /** The module of one function. `code` starts with its first label. */
  finish(entry: Node, model: Enumerant<'ExecutionModel'>, name: string): Module {
    this.markNeeded([entry, ...this.roots]);
    const body = this.globals
      .concat(entry, this.code[0], this.locals, this.code.slice(1))
      .filter(({ needed }) => needed);
    const annotations: Node[] = [];
    for (const node of body) for (const annotation of node.annotations ?? []) annotations.push(annotation);
    const section = (...ops: Op[]): Node[] => annotations.filter(({ op }) => ops.includes(op));
    const interfaceClasses: Operand[] = [enumValue('StorageClass', 'Input'), enumValue('StorageClass', 'Output')];
    const variables = body.filter(({ op, operands }) => op === 'Variable' && interfaceClasses.includes(operands[0]));
    const capabilities = [...this.capabilities];
    const addressing = this.capabilities.has('PhysicalStorageBufferAddresses') ? 'PhysicalStorageBuffer64' : 'Logical';
    const plain = (op: Op, ...operands: Operand[]): Node => this.node(op, undefined, operands);
    const header = [
      ...capabilities.map((capability) => plain('Capability', enumValue('Capability', capability))),
      ...[...new Set(capabilities.flatMap((capability) => extensions[capability] ?? []))].map((extension) =>
        plain('Extension', ...encodeString(extension)),
      ),
      ...(this.glsl.needed ? [this.glsl] : []),
      plain('MemoryModel', enumValue('AddressingModel', addressing), enumValue('MemoryModel', 'GLSL450')),
      plain('EntryPoint', enumValue('ExecutionModel', model), entry, ...encodeString(name), ...variables),
    ];
    const annotated = [section('ExecutionMode'), section('Name', 'MemberName'), section('Decorate', 'MemberDecorate')];
    return number(header.concat(...annotated, body, plain('FunctionEnd')));
  }

  private annotate(target: Node, op: Op, operands: number[]): void {
    (target.annotations ??= []).push(this.node(op, undefined, [target, ...operands]));
  }

  private markNeeded(pending: Node[]): void {
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.needed) continue;
      node.needed = true;
      if (node.type) pending.push(node.type);
      for (const operand of node.operands) if (typeof operand !== 'number') pending.push(operand);
    }
  }
}

function number(nodes: readonly Node[]): Module {
  let bound = 1;
  for (const node of nodes) if (hasResult(node.op)) node.id = bound++;
  const instructions = nodes.map(({ op, type, id, operands }): Instruction => ({
    op,
    type: type?.id ?? 0,
    id,
    operands: operands.map((operand) => (typeof operand === 'number' ? operand : operand.id)),
  }));
  return { version, generator: 0, bound, instructions };
}
