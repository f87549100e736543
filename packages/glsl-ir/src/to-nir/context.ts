import { Access, type SourceLocation, type Type } from '@tepui/core';
import { containsType, isOpaque } from '@tepui/core/unstable';
import { Builder, createVariable, type Variable as NirVariable } from '@tepui/nir';
import type { Block, CfList, DerefInstr, NirFunction, Value } from '@tepui/nir';
import { anyRelaxation } from '@tepui/nir/unstable';
import { isNonUniform, type Constant, type Expression, type GlslShader } from '../ir/index.js';
import type { ShaderFunction, Variable } from '../ir/index.js';
import { isRelaxed, type Precisions } from './precision.js';
import type { Columns } from './values.js';
import { translateVariable } from './variables.js';

/** What the functions of one shader share while they are translated. */
export interface ShaderContext {
  readonly source: GlslShader;
  readonly globals: Map<Variable, NirVariable>;
  readonly functions: Map<ShaderFunction, NirFunction>;
  /** The variables that hold constant arrays and structures, by their value. */
  readonly tables: Map<Constant['value'], NirVariable>;
  /** The outermost expressions that feed a `precise` or `invariant` variable. */
  readonly exact: { has(expression: Expression): boolean };
  readonly precisions: Precisions;
  /** In all comparisons of aggregates so far, each of which is unrolled. */
  scalarsCompared: number;
  /** Those that are only defined by an expression count too. */
  hasSpecConstants: boolean;
}

/** What a local that is not yet in memory was last set to, and where. */
interface Held {
  readonly value: Columns;
  /** The block goes by its place, since the first half of one that is split becomes a new object. */
  readonly list: CfList;
  readonly after: Block['prev'];
  readonly location: SourceLocation | undefined;
}

const blockOf = ({ list, after }: Held): Block => after?.next ?? list.first;

/**
 * The function that is being translated.
 *
 * Most locals are set and read whole, within one block. Those need no NIR variable: their value is held here, and a read
 * is that value. A local moves to memory, for good, when another block names it or a part of it is accessed.
 */
export class FunctionContext {
  readonly b: Builder;
  /** Parameters and locals, and the specialization constants that the function has computed. */
  readonly locals = new Map<Variable, NirVariable>();
  private readonly held = new Map<Variable, Held>();
  private readonly lastDerefs = new Map<Variable, DerefInstr>();
  private readonly columnNumbers: (Value | undefined)[] = [];

  constructor(
    readonly shader: ShaderContext,
    fn: NirFunction,
  ) {
    this.b = new Builder(fn);
  }

  variable(variable: Variable): NirVariable {
    return this.locals.get(variable) ?? this.shader.globals.get(variable) ?? this.addLocal(variable);
  }

  /** The value of a local, if it is held and this block set it. */
  heldValue(variable: Variable): Columns | undefined {
    const held = this.held.get(variable);
    return held && blockOf(held) === this.b.block ? held.value : undefined;
  }

  /** Takes a variable's new value, and gives false if that must be stored instead. */
  hold(variable: Variable, value: Columns): boolean {
    if (variable.storage !== 'local' || variable.layout.spirv || this.locals.has(variable)) return false;
    const { block, location } = this.b;
    const earlier = this.held.get(variable);
    if (earlier && blockOf(earlier) !== block) return false;
    this.shader.precisions.inUse ||= isRelaxed(variable.precision);
    this.held.set(variable, { value, list: block.list, after: block.prev, location });
    return true;
  }

  /** One deref serves a variable throughout a block, which makes a function a fifth smaller. */
  deref(variable: Variable): DerefInstr {
    let deref = this.lastDerefs.get(variable);
    if (deref?.block !== this.b.block)
      this.lastDerefs.set(variable, (deref = this.b.derefVar(this.variable(variable))));
    return deref;
  }

  /** A column of a matrix. The constants that number the columns serve a whole block, too. */
  column(matrix: DerefInstr, index: number): DerefInstr {
    const { b, columnNumbers } = this;
    let number = columnNumbers[index];
    if (number?.block !== b.block) number = columnNumbers[index] = b.int(index);
    return b.derefArray(matrix, number);
  }

  temporary(name: string, type: Type): DerefInstr {
    return this.b.derefVar(this.b.local(name, type));
  }

  /** A constant in memory, where it can be indexed. */
  table({ type, value }: Constant): DerefInstr {
    const { b, shader } = this;
    let variable = shader.tables.get(value);
    if (!variable) {
      variable = createVariable('constant', type, 'private', { initializer: value, access: Access.readonly });
      shader.tables.set(value, b.fn.shader.addVariable(variable));
    }
    return b.derefVar(variable);
  }

  /** Gives the precision of `node` to what is built until `endOperation`. Its operands must be evaluated already. */
  beginOperation(node: Expression): void {
    this.b.controls |= this.shader.precisions.relaxationOf(node);
  }

  endOperation<Result>(result: Result): Result {
    this.b.controls &= ~anyRelaxation;
    return result;
  }

  /** The `Access` bit, if the source marks `expression` as non-uniform. */
  nonUniformAccess(expression: Expression): number {
    return this.allowsNonUniform && isNonUniform(expression) ? Access.nonUniform : 0;
  }

  /**
   * What a parameter adds to the accesses of a sampler or an image: its qualifiers are gone once the call is inlined,
   * and a caller may pass a non-uniform one.
   */
  argumentAccess({ storage, type, access }: Variable): number {
    if (storage !== 'parameter' || !containsType(type, isOpaque)) return 0;
    return (access & (Access.coherent | Access.volatile)) | (this.allowsNonUniform ? Access.nonUniform : 0);
  }

  private get allowsNonUniform(): boolean {
    return this.shader.source.language.extensions.has('EXT_nonuniform_qualifier');
  }

  private addLocal(variable: Variable): NirVariable {
    const local = this.b.fn.addLocal(translateVariable(variable, 'local'));
    this.shader.precisions.inUse ||= local.mediump;
    this.locals.set(variable, local);
    const held = this.held.get(variable);
    if (held) storeAtEndOfBlock(local, held);
    this.held.delete(variable);
    return local;
  }
}

/** Nothing has read the variable from memory yet, so the end of the block that set it is early enough. */
function storeAtEndOfBlock(local: NirVariable, held: Held): void {
  const { value, location } = held;
  const block = blockOf(held);
  const b = new Builder(block.fn).atEnd(block);
  b.location = location;
  const deref = b.derefVar(local);
  value.forEach((column, i) => b.store(value.length > 1 ? b.derefMember(deref, i) : deref, column));
}
