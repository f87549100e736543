import { Access, containsType, isOpaque, type Type } from '@tepui/core';
import { Builder, createVariable, type DerefInstr, type NirFunction, type Variable as NirVariable } from '@tepui/nir';
import type { Value } from '@tepui/nir';
import { isNonUniform, type Constant, type Expression, type GlslShader } from '../ir/index.js';
import type { ShaderFunction, Variable } from '../ir/index.js';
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
  /** In all comparisons of aggregates so far, each of which is unrolled. */
  scalarsCompared: number;
}

/** The function that is being translated. */
export class FunctionContext {
  readonly b: Builder;
  /** Parameters and locals, and the specialization constants that the function has computed. */
  readonly locals = new Map<Variable, NirVariable>();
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
    this.locals.set(variable, local);
    return local;
  }
}
