/** The sections of a module while it is built, and their flattening into instructions. */
import {
  encodeString,
  enumName,
  enumValue,
  type Enumerant,
  type Instruction,
  type Module,
  type Op,
} from '@tepui/spirv';
import { hasResult, rayExtensions } from '@tepui/spirv/unstable';
import { coreSince, versionWord, type SpirvVersion } from '../environment.js';
import type { EmitOptions } from './context.js';
import { DebugInfo, plain } from './debug-info.js';
import { NodeTable } from './node-table.js';
import { Node, type Operand } from './node.js';

export type Capability = Enumerant<'Capability'>;

/** The extension that brings each capability that version 1.0 lacks. */
const extensions: Readonly<Partial<Record<Capability, string>>> = {
  TensorAddressingNV: 'SPV_NV_tensor_addressing',
  AtomicFloat32AddEXT: 'SPV_EXT_shader_atomic_float_add',
  AtomicFloat64AddEXT: 'SPV_EXT_shader_atomic_float_add',
  AtomicFloat32MinMaxEXT: 'SPV_EXT_shader_atomic_float_min_max',
  AtomicFloat64MinMaxEXT: 'SPV_EXT_shader_atomic_float_min_max',
  BFloat16TypeKHR: 'SPV_KHR_bfloat16',
  CooperativeMatrixKHR: 'SPV_KHR_cooperative_matrix',
  CooperativeMatrixNV: 'SPV_NV_cooperative_matrix',
  CooperativeMatrixConversionsNV: 'SPV_NV_cooperative_matrix2',
  CooperativeMatrixPerElementOperationsNV: 'SPV_NV_cooperative_matrix2',
  CooperativeMatrixReductionsNV: 'SPV_NV_cooperative_matrix2',
  CooperativeMatrixTensorAddressingNV: 'SPV_NV_cooperative_matrix2',
  ComputeDerivativeGroupLinearKHR: 'SPV_KHR_compute_shader_derivatives',
  ComputeDerivativeGroupQuadsKHR: 'SPV_KHR_compute_shader_derivatives',
  DemoteToHelperInvocation: 'SPV_EXT_demote_to_helper_invocation',
  DenormFlushToZero: 'SPV_KHR_float_controls',
  DenormPreserve: 'SPV_KHR_float_controls',
  DeviceGroup: 'SPV_KHR_device_group',
  DotProduct: 'SPV_KHR_integer_dot_product',
  DrawParameters: 'SPV_KHR_shader_draw_parameters',
  Float8EXT: 'SPV_EXT_float8',
  FloatControls2: 'SPV_KHR_float_controls2',
  FragmentBarycentricKHR: 'SPV_KHR_fragment_shader_barycentric',
  FragmentFullyCoveredEXT: 'SPV_EXT_fragment_fully_covered',
  FragmentShaderPixelInterlockEXT: 'SPV_EXT_fragment_shader_interlock',
  FragmentShaderSampleInterlockEXT: 'SPV_EXT_fragment_shader_interlock',
  FragmentShadingRateKHR: 'SPV_KHR_fragment_shading_rate',
  GroupNonUniformRotateKHR: 'SPV_KHR_subgroup_rotate',
  ImageReadWriteLodAMD: 'SPV_AMD_shader_image_load_store_lod',
  Int64ImageEXT: 'SPV_EXT_shader_image_int64',
  MultiView: 'SPV_KHR_multiview',
  PhysicalStorageBufferAddresses: 'SPV_KHR_physical_storage_buffer',
  RoundingModeRTE: 'SPV_KHR_float_controls',
  RoundingModeRTZ: 'SPV_KHR_float_controls',
  RuntimeDescriptorArray: 'SPV_EXT_descriptor_indexing',
  SampleMaskPostDepthCoverage: 'SPV_KHR_post_depth_coverage',
  ShaderClockKHR: 'SPV_KHR_shader_clock',
  ShaderNonUniform: 'SPV_EXT_descriptor_indexing',
  ShaderViewportIndexLayerEXT: 'SPV_EXT_shader_viewport_index_layer',
  SignedZeroInfNanPreserve: 'SPV_KHR_float_controls',
  StencilExportEXT: 'SPV_EXT_shader_stencil_export',
  SubgroupBallotKHR: 'SPV_KHR_shader_ballot',
  SubgroupVoteKHR: 'SPV_KHR_subgroup_vote',
  StorageBuffer16BitAccess: 'SPV_KHR_16bit_storage',
  StorageInputOutput16: 'SPV_KHR_16bit_storage',
  StoragePushConstant16: 'SPV_KHR_16bit_storage',
  UniformAndStorageBuffer16BitAccess: 'SPV_KHR_16bit_storage',
  StorageBuffer8BitAccess: 'SPV_KHR_8bit_storage',
  StoragePushConstant8: 'SPV_KHR_8bit_storage',
  UniformAndStorageBuffer8BitAccess: 'SPV_KHR_8bit_storage',
  ...rayExtensions,
  VulkanMemoryModel: 'SPV_KHR_vulkan_memory_model',
  WorkgroupMemoryExplicitLayoutKHR: 'SPV_KHR_workgroup_memory_explicit_layout',
};

/** A name, a decoration or an execution mode, which is written if its target is. Its first operand is the target's id. */
interface Annotation {
  readonly target: Node;
  readonly op: Op;
  readonly operands: number[];
}

const glslSetName = encodeString('GLSL.std.450');
const interfaceClasses: readonly Operand[] = [enumValue('StorageClass', 'Input'), enumValue('StorageClass', 'Output')];

export class ModuleBuilder {
  /** Types, constants and variables, each after what it refers to. */
  readonly globals: Node[] = [];
  /** The pointer types that get an `OpTypeForwardPointer`. */
  readonly forwardPointers = new Set<Node>();
  readonly locals: Node[] = [];
  readonly code: Node[] = [];
  readonly glsl: Node;
  readonly sourceExtensions: string[] = [];
  private readonly imports = new Map<string, Node>();
  private readonly strings = new Map<string, Node>();
  /** Those that the grammar lacks. */
  private readonly numberedCapabilities = new Set<number>();
  /** Execution modes and decorations whose operands may be ids. The first operand is the target. */
  private readonly verbatim: Node[] = [];
  private readonly capabilities = new Set<Capability>(['Shader']);
  private readonly extensions = new Set<string>();
  private readonly interned = new NodeTable();
  private readonly roots: Node[] = [];
  private readonly modes: Annotation[] = [];
  private readonly names: Annotation[] = [];
  private readonly decorations: Annotation[] = [];
  private serial = 0;

  constructor(
    readonly version: SpirvVersion,
    private readonly unsupported: (what: string) => never,
  ) {
    this.glsl = this.node('ExtInstImport', undefined, [...glslSetName]);
    this.imports.set('GLSL.std.450', this.glsl);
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
    if (this.version < '1.3' && capability?.startsWith('GroupNonUniform'))
      this.unsupported(`subgroup operations in SPIR-V ${this.version}: they need Vulkan 1.1 and SPIR-V 1.3`);
    if (this.version < '1.4' && (capability === 'MeshShadingEXT' || capability === 'RayTracingKHR')) {
      const feature = capability === 'RayTracingKHR' ? 'ray tracing' : 'mesh shading';
      this.unsupported(`${feature} in SPIR-V ${this.version}: it needs SPIR-V 1.4, which Vulkan 1.2 has`);
    }
    if (!this.hasVulkanModel && capability?.startsWith('CooperativeMatrix'))
      this.unsupported('cooperative matrices without the Vulkan memory model, which needs Vulkan 1.1 and SPIR-V 1.3');
    if (capability) this.capabilities.add(capability);
  }

  has(capability: Capability): boolean {
    return this.capabilities.has(capability);
  }

  get hasVulkanModel(): boolean {
    return this.has('VulkanMemoryModel');
  }

  requireNumbered(capability: number): void {
    const name = enumName('Capability', capability);
    if (name) this.capabilities.add(name);
    else this.numberedCapabilities.add(capability);
  }

  instructionSet(name: string): Node {
    if (name.startsWith('NonSemantic.')) this.requireExtension('SPV_KHR_non_semantic_info');
    return this.textNode(this.imports, 'ExtInstImport', name);
  }

  string(text: string): Node {
    return this.textNode(this.strings, 'String', text);
  }

  /** For an extension that has no capability. */
  requireExtension(name: string): void {
    this.extensions.add(name);
  }

  decorate(target: Node, decoration: Enumerant<'Decoration'>, operand?: number): void {
    const value = enumValue('Decoration', decoration);
    const operands = operand === undefined ? [0, value] : [0, value, operand];
    this.decorations.push({ target, op: 'Decorate', operands });
  }

  decorateMember(target: Node, member: number, decoration: Enumerant<'Decoration'>, operand?: number): void {
    const value = enumValue('Decoration', decoration);
    const operands = operand === undefined ? [0, member, value] : [0, member, value, operand];
    this.decorations.push({ target, op: 'MemberDecorate', operands });
  }

  name(target: Node, name: string, member?: number): void {
    if (name === '') return;
    const operands = encodeString(name, member === undefined ? [0] : [0, member]);
    this.names.push({ target, op: member === undefined ? 'Name' : 'MemberName', operands });
  }

  executionMode(entry: Node, mode: Enumerant<'ExecutionMode'>, ...operands: number[]): void {
    this.modes.push({
      target: entry,
      op: 'ExecutionMode',
      operands: [0, enumValue('ExecutionMode', mode), ...operands],
    });
  }

  /** Adds a decoration or a mode, in place of any plain one of the target whose operands start with `key`. */
  annotate(op: Op, target: Node, key: readonly number[], operands: readonly Operand[]): void {
    this.withdraw(op, target, key);
    this.verbatim.push(this.node(op, undefined, [target, ...key, ...operands]));
  }

  withdraw(op: Op, target: Node, key: readonly number[]): void {
    const section = op === 'ExecutionMode' ? this.modes : this.decorations;
    const index = section.findIndex(
      (other) => other.target === target && other.op === op && key.every((word, i) => other.operands[i + 1] === word),
    );
    if (index >= 0) section.splice(index, 1);
  }

  /** The instructions that would be written if the module were finished now. */
  neededNodes(): Node[] {
    markNeeded([...this.roots]);
    const needed = [this.glsl, ...this.globals, ...this.locals, ...this.code].filter((node) => node.needed);
    for (const node of needed) node.needed = false;
    return needed;
  }

  /** `code` starts with the entry point's first label, and lacks the end of the last function. */
  finish(entry: Node, model: Enumerant<'ExecutionModel'>, name: string, { debugInfo, origins }: EmitOptions): Module {
    this.keep(entry);
    markNeeded(this.roots);
    const body: Node[] = [];
    for (const node of this.globals) if (node.needed) body.push(node);
    const isListed = (storage: Operand) => this.version >= '1.4' || interfaceClasses.includes(storage);
    const variables = body.filter(({ op, operands }) => op === 'Variable' && isListed(operands[0]));
    body.push(entry, this.code[0]);
    for (const node of this.locals) if (node.needed) body.push(node);
    for (let i = 1; i < this.code.length; i++) if (this.code[i].needed) body.push(this.code[i]);
    let bound = 1;
    for (const node of this.imports.values()) if (node.needed) node.id = bound++;
    for (const node of this.strings.values()) node.id = bound++;
    for (const node of body) if (node.type || hasResult(node.op)) node.id = bound++;
    const debug = debugInfo ? new DebugInfo(body, () => bound++) : undefined;

    const instructions = this.preamble();
    const entryPoint = encodeString(name, [enumValue('ExecutionModel', model), entry.id]);
    for (const { id } of variables) entryPoint.push(id);
    instructions.push(plain('EntryPoint', entryPoint));
    for (const section of [this.modes, this.names, this.decorations]) {
      if (section === this.names) instructions.push(...this.sources(debug));
      for (const { target, op, operands } of section) {
        operands[0] = target.id;
        if (target.needed) instructions.push(plain(op, operands));
      }
      for (const node of this.verbatim) {
        const own = node.op.startsWith('ExecutionMode') ? this.modes : this.decorations;
        if (own === section && node.input(0).needed) instructions.push(withIds(node));
      }
    }
    for (const node of body) {
      const line = debug?.lineBefore(node);
      if (line) instructions.push(line);
      if (node.op === 'TypePointer' && this.forwardPointers.has(node))
        instructions.push(plain('TypeForwardPointer', [node.id, node.operands[0] as number]));
      const instruction = withIds(node);
      instructions.push(instruction);
      if (origins && node.location) origins.set(instruction, node.location);
    }
    instructions.push(plain('FunctionEnd', []));
    return { version: versionWord(this.version), generator: 0, bound, instructions };
  }

  private textNode(known: Map<string, Node>, op: Op, text: string): Node {
    const node = known.get(text) ?? this.node(op, undefined, encodeString(text));
    known.set(text, node);
    return node;
  }

  private sources(debug: DebugInfo | undefined): Instruction[] {
    const extensions = this.sourceExtensions.map((name) => plain('SourceExtension', encodeString(name)));
    return [...Array.from(this.strings.values(), withIds), ...(debug?.sources() ?? []), ...extensions];
  }

  /** All that comes before the entry point. */
  private preamble(): Instruction[] {
    const instructions: Instruction[] = [];
    const needed = [...this.extensions];
    // These two imply it.
    if (this.capabilities.has('RayTracingKHR') || this.capabilities.has('MeshShadingEXT'))
      this.capabilities.delete('Shader');
    for (const capability of this.capabilities) {
      instructions.push(plain('Capability', [enumValue('Capability', capability)]));
      const extension = extensions[capability];
      if (extension && !needed.includes(extension)) needed.push(extension);
    }
    for (const capability of this.numberedCapabilities) instructions.push(plain('Capability', [capability]));
    for (const extension of needed) {
      const since = coreSince[extension];
      if (!since || this.version < since) instructions.push(plain('Extension', encodeString(extension)));
    }
    for (const node of this.imports.values()) if (node.needed) instructions.push(withIds(node));
    const addressing = this.capabilities.has('PhysicalStorageBufferAddresses') ? 'PhysicalStorageBuffer64' : 'Logical';
    instructions.push(
      plain('MemoryModel', [
        enumValue('AddressingModel', addressing),
        enumValue('MemoryModel', this.hasVulkanModel ? 'Vulkan' : 'GLSL450'),
      ]),
    );
    return instructions;
  }
}

/** Marks the nodes of `pending`, which it empties, and all that they refer to. */
function markNeeded(pending: Node[]): void {
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.needed) continue;
    node.needed = true;
    const { type, operands } = node;
    if (type && !type.needed) pending.push(type);
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (typeof operand !== 'number' && !operand.needed) pending.push(operand);
    }
  }
}

function withIds({ op, type, id, operands }: Node): Instruction {
  const words = new Array<number>(operands.length);
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    words[i] = typeof operand === 'number' ? operand : operand.id;
  }
  return { op, type: type?.id ?? 0, id, operands: words };
}
