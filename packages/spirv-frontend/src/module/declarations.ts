/** One pass over a module, which declares everything outside functions and sets the functions aside. */
import type { VerbatimInfo } from '@tepui/nir';
import type { Enumerant, Instruction, Module, Op } from '@tepui/spirv';
import { Annotations } from './annotations.js';
import { supportedCapabilities } from './capabilities.js';
import { Constants } from './constants.js';
import type { Source } from './source.js';
import { declareType, pointerType, type SpirvType } from './types.js';
import { verbatimOf } from './verbatim.js';

export interface FunctionDeclaration {
  readonly header: Instruction;
  /** From the parameters to the last terminator. */
  readonly body: Instruction[];
}

/**
 * `OpExtension` is among these: it only makes opcodes and enumerants available, and an unknown one is refused where it
 * is used.
 */
const ignored: ReadonlySet<Op> = new Set([
  'Nop',
  'Source',
  'SourceContinued',
  'SourceExtension',
  'ModuleProcessed',
  'Extension',
  'Line',
  'NoLine',
]);

export class Declarations {
  /** Set if the module may have verbatim parts. */
  readonly verbatim: VerbatimInfo | undefined;
  readonly annotations: Annotations;
  readonly constants: Constants;
  readonly capabilities = new Set<Enumerant<'Capability'>>();
  readonly entryPoints: Instruction[] = [];
  readonly executionModes: Instruction[] = [];
  readonly variables = new Map<number, Instruction>();
  readonly functions = new Map<number, FunctionDeclaration>();
  /** The text of each `OpString`, and the name of each imported instruction set. */
  readonly strings = new Map<number, string>();
  /** The constant that is decorated as the workgroup size. */
  workgroupSize: number | undefined = undefined;
  hasVulkanModel = false;
  private readonly types = new Map<number, SpirvType>();

  constructor(
    module: Module,
    readonly source: Source,
  ) {
    this.verbatim = verbatimOf(module);
    this.annotations = new Annotations(source, this.verbatim !== undefined);
    this.constants = new Constants(this);
    const pointers = new Map(module.instructions.filter(({ op }) => op === 'TypePointer').map((i) => [i.id, i]));
    const defined = new Set<number>();
    let body: Instruction[] | undefined;
    for (const instruction of module.instructions) {
      source.current = instruction;
      const { op, id } = instruction;
      if (defined.has(id)) source.invalid(`%${id} is defined twice`);
      if (id) defined.add(id);
      if (op === 'Function') {
        source.check(!body, 'a function starts inside another');
        this.functions.set(id, { header: instruction, body: (body = []) });
      } else if (body && op === 'FunctionEnd') {
        body = undefined;
      } else if (body) {
        body.push(instruction);
      } else if (op === 'TypeForwardPointer') {
        this.declareForward(pointers.get(source.word(0)));
      } else if (!ignored.has(op) && !this.annotations.read(instruction)) {
        this.declare(instruction);
      }
    }
    source.check(!body, 'the module is truncated: it ends inside a function');
    if (this.verbatim) this.annotations.checkVerbatimTargets(module);
  }

  get hasVariablePointers(): boolean {
    return this.capabilities.has('VariablePointers') || this.capabilities.has('VariablePointersStorageBuffer');
  }

  type(id: number): SpirvType {
    return this.types.get(id) ?? this.source.invalid(`%${id} is not a type`);
  }

  /** A type that a variable, an element or a field can have. */
  storableType(id: number): SpirvType {
    const type = this.type(id);
    if (type.plain.kind !== 'void') return type;
    if (type.pointer) this.source.invalid('only a variable pointer or a device address can be a value');
    return this.source.invalid(`%${id} is not the type of a value`);
  }

  /** Whether an `OpExtInst` is of a set that has no effect on results. */
  isNonSemantic({ operands }: Instruction): boolean {
    return /^(NonSemantic\.|DebugInfo$|OpenCL\.DebugInfo\.100$)/.test(this.strings.get(operands[0]) ?? '');
  }

  private declareForward(pointer: Instruction | undefined): void {
    if (!pointer) return this.source.invalid('this pointer type is never declared');
    const storage = this.source.enumerant('StorageClass', 1);
    this.types.set(pointer.id, pointerType(this, pointer.id, storage, pointer.operands[1]));
  }

  private declare(instruction: Instruction): void {
    const { source } = this;
    const { op, id } = instruction;
    switch (op) {
      case 'Capability': {
        const passes = (name: unknown) => this.verbatim?.capabilities?.some((other) => other === name);
        if (passes(source.word(0))) return;
        const capability = source.enumerant('Capability', 0);
        if (!supportedCapabilities.has(capability) && !passes(capability))
          source.unsupported(`the capability ${capability}`);
        this.capabilities.add(capability);
        return;
      }
      case 'MemoryModel':
        if (/^Physical\d/.test(source.enumerant('AddressingModel', 0))) source.unsupported('physical addressing');
        this.hasVulkanModel = source.enumerant('MemoryModel', 1) === 'Vulkan';
        return;
      case 'String':
      case 'ExtInstImport':
        this.strings.set(id, source.string(0).text);
        return;
      case 'EntryPoint':
        this.entryPoints.push(instruction);
        return;
      case 'ExecutionMode':
      case 'ExecutionModeId':
        this.executionModes.push(instruction);
        return;
      case 'Variable':
        this.variables.set(id, instruction);
        return;
      case 'ExtInst':
      case 'ExtInstWithForwardRefsKHR':
        source.check(this.isNonSemantic(instruction), 'this instruction must be inside a function');
        return;
    }
    if (this.constants.read(instruction)) {
      if (this.annotations.of(id).has('BuiltIn')) this.workgroupSize = id;
      return;
    }
    const type = declareType(this, instruction) ?? source.invalid(`Op${op} cannot stand outside a function`);
    // A pointer that was declared forward keeps its identity.
    if (!this.types.has(id)) this.types.set(id, type);
  }
}
