import { memberType, numericType, type SourceLocation, type Type } from '@tepui/core';
import { withoutLayout } from '@tepui/core/unstable';
import { builtinOverloads, Variable } from '@tepui/glsl-ir/unstable';
import type { BinaryOperator, Expression, Statement } from '@tepui/glsl-ir/unstable';

export const uint = numericType('uint');
export const int = numericType('int');

/**
 * Builds one expression from several steps. They are joined by the comma operator, and not hoisted into statements,
 * so they run exactly when the expression that they replace would: in a loop's condition, or after `&&`.
 */
export class TreeBuilder {
  private readonly steps: Expression[] = [];

  /** `declarations` collects the temporaries, for the top of the function. */
  constructor(
    private readonly declarations: Statement[],
    readonly location: SourceLocation,
  ) {}

  /** A builder for a part of this expression that runs at a time of its own. */
  nested(): TreeBuilder {
    return new TreeBuilder(this.declarations, this.location);
  }

  run(step: Expression): void {
    this.steps.push(step);
  }

  /** The steps so far, and then `result`. */
  finish(result: Expression): Expression {
    if (this.steps.length === 0) return result;
    return { kind: 'sequence', type: result.type, location: this.location, operands: [...this.steps, result] };
  }

  temporary(type: Type): Variable {
    const { location } = this;
    const variable = new Variable(`@${this.declarations.length}`, type, 'local', location);
    this.declarations.push({ kind: 'declare', location, variable, initializer: undefined });
    return variable;
  }

  /** Evaluates `value` now, into a new temporary. */
  keep(value: Expression): Variable {
    const variable = this.temporary(value.type);
    const { location } = this;
    this.run({ kind: 'assign', type: value.type, location, operator: undefined, target: this.read(variable), value });
    return variable;
  }

  read(variable: Variable): Expression {
    return { kind: 'variable', type: variable.type, location: this.location, variable };
  }

  constant(type: Type, ...value: number[]): Expression {
    return { kind: 'constant', type, location: this.location, value };
  }

  convert(type: Type, operand: Expression): Expression {
    return operand.type === type ? operand : { kind: 'convert', type, location: this.location, operand };
  }

  binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
    return { kind: 'binary', type: left.type, location: this.location, operator, left, right };
  }

  construct(type: Type, operands: Expression[]): Expression {
    return { kind: 'construct', type, location: this.location, operands };
  }

  index(base: Expression, index: Expression): Expression {
    return { kind: 'index', type: memberType(base.type), location: this.location, base, index };
  }

  /** A field, element, column or component. */
  member(base: Expression, position: number): Expression {
    if (base.type.kind !== 'struct') return this.index(base, this.constant(int, position));
    const type = withoutLayout(memberType(base.type, position));
    return { kind: 'member', type, location: this.location, base, field: position };
  }

  /** Calls the overload whose parameters have exactly the operands' scalar or vector types. */
  builtin(name: string, ...operands: Expression[]): Expression {
    const signature = builtinOverloads(name).find(
      ({ parameters }) =>
        parameters.length === operands.length && parameters.every(({ type }, i) => type === operands[i].type),
    );
    if (!signature) throw new TypeError(`${name} has no overload for these operands`);
    return { kind: 'builtin-call', type: signature.returnType, location: this.location, signature, operands };
  }
}
