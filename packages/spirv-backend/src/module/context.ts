import type { Instruction } from '@tepui/spirv';
import { CompileError, isNumeric, type BitSize, type SourceLocation } from '@tepui/core';
import { containsType } from '@tepui/core/unstable';
import type { NirFunction, Shader, Variable } from '@tepui/nir';
import type { SpirvVersion } from '../environment.js';
import { controlsBySize } from './float-controls.js';
import { ModuleBuilder } from './module-builder.js';
import type { Node } from './node.js';
import { SpecConstants } from './spec-constants.js';
import { Types } from './types.js';
import { decorateVerbatim, verbatimType } from './verbatim.js';

export interface EmitOptions {
  readonly version: SpirvVersion;
  /** Whether to look for matrix products and extended instructions in what NIR has spelt out. */
  readonly findsIdioms: boolean;
  readonly debugInfo?: boolean;
  /** Is given the statement that each instruction of a function comes from. */
  readonly origins?: Map<Instruction, SourceLocation>;
}

/** 8-bit storage is defined only for the class `StorageBuffer`. */
const isByteBuffer = ({ mode, type }: Variable): boolean =>
  mode === 'ssbo' && containsType(type, (part) => isNumeric(part) && part.bitSize === 8);

/** What every part of one shader's emission works on. */
export class Context {
  readonly module: ModuleBuilder;
  readonly types: Types;
  readonly findsIdioms: boolean;
  readonly specConstants: SpecConstants;
  /** The functions that instructions have named so far. */
  readonly callbacks = new Map<NirFunction, Node>();
  /** See `controlsBySize`. */
  readonly floatControls: ReadonlyMap<BitSize, number>;
  /** Of the instruction being emitted. */
  location: SourceLocation | undefined = undefined;
  /** Declares the variable that a verbatim decoration names. */
  variableNamed: (name: string) => Node | undefined = () => undefined;

  constructor(
    readonly shader: Shader,
    { version, findsIdioms }: EmitOptions,
  ) {
    this.findsIdioms = findsIdioms;
    this.floatControls = controlsBySize(shader);
    this.module = new ModuleBuilder(version, (what) => this.unsupported(what));
    // Earlier versions lack that model, and GLSL450 promises as much.
    if (shader.info.memoryModel && version >= '1.3') this.module.require('VulkanMemoryModel');
    const bufferBlocks = version < '1.3' && !shader.variables.some(isByteBuffer);
    this.types = new Types(this.module, (length) => this.specConstants.expression(length), bufferBlocks, {
      type: (type) => verbatimType(this, type),
      decorateMember: (struct, field, index) => decorateVerbatim(this, struct, field.decorations, index),
    });
    this.specConstants = new SpecConstants(this.module, this.types, shader.info.specConstants ?? []);
  }

  /**
   * Whether to write these operations with the extension that came before Vulkan 1.1, which is then declared. Like the
   * GLSL extension, it serves every stage. The core operations serve only the stages that a driver lists.
   */
  usesEarlySubgroups(kind: 'ballot' | 'vote'): boolean {
    if (!this.shader.info.earlySubgroups?.includes(kind)) return false;
    this.module.require(kind === 'vote' ? 'SubgroupVoteKHR' : 'SubgroupBallotKHR');
    return true;
  }

  unsupported(what: string): never {
    const { file } = this.shader.info;
    const location = this.location ?? (file === undefined ? undefined : { file, line: 0, column: 0 });
    throw CompileError.of('unsupported', `the spirv target does not support ${what}`, location);
  }
}
