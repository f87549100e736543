import { memberType } from '@tepui/core';
import { withoutLayout } from '../checker/types.js';
import {
  binaryChain,
  mapOperands,
  type Expression,
  type ShaderFunction,
  type Statement,
  type Variable,
} from '../ir/index.js';

/** What the names in a unit's code stand for in the linked shader. */
export interface Bindings {
  variable(original: Variable): Variable;
  callee(original: ShaderFunction): ShaderFunction;
  subroutines(type: string): readonly ShaderFunction[];
}

/** Copies code into a linked shader. The types of accesses follow the sizes that linking gave to arrays. */
export class Copier {
  constructor(private readonly bindings: Bindings) {}

  readonly expression = (node: Expression): Expression => {
    const { bindings, expression } = this;
    const { type, location } = node;
    switch (node.kind) {
      case 'constant':
        return node;
      case 'variable': {
        const variable = bindings.variable(node.variable);
        const linkedType = variable.block?.packing ? withoutLayout(variable.type) : variable.type;
        return { kind: 'variable', type: linkedType, location, variable };
      }
      case 'index': {
        const base = expression(node.base);
        return { kind: 'index', type: memberType(base.type), location, base, index: expression(node.index) };
      }
      case 'member': {
        const base = expression(node.base);
        return { kind: 'member', type: memberType(base.type, node.field), location, base, field: node.field };
      }
      case 'binary':
        return binaryChain(node).reduce<Expression | undefined>(this.link, undefined) ?? node;
      default: {
        const copy = 'operands' in node ? { ...node, operands: node.operands.slice() } : { ...node };
        mapOperands(copy, expression);
        if (copy.kind === 'call') copy.callee = bindings.callee(copy.callee);
        return copy.kind === 'subroutine-call'
          ? { ...copy, candidates: bindings.subroutines(copy.subroutineType) }
          : copy;
      }
    }
  };

  private readonly link = (below: Expression | undefined, node: Expression & { kind: 'binary' }): Expression => {
    const { type, location, operator } = node;
    const left = below ?? this.expression(node.left);
    return { kind: 'binary', type, location, operator, left, right: this.expression(node.right) };
  };

  body(statements: readonly Statement[]): Statement[] {
    const copies: Statement[] = [];
    for (const statement of statements) copies.push(this.statement(statement));
    return copies;
  }

  private statement(node: Statement): Statement {
    const { expression } = this;
    const { kind, location } = node;
    switch (kind) {
      case 'evaluate':
        return { kind, location, expression: expression(node.expression) };
      case 'declare': {
        const variable = this.bindings.variable(node.variable);
        return { kind, location, variable, initializer: node.initializer && expression(node.initializer) };
      }
      case 'if': {
        const branches = [];
        for (const { condition, body } of node.branches)
          branches.push({ condition: expression(condition), body: this.body(body) });
        return { kind, location, branches, otherwise: this.body(node.otherwise) };
      }
      case 'loop': {
        const { testFirst, condition, step } = node;
        const body = this.body(node.body);
        return {
          kind,
          location,
          testFirst,
          condition: condition && expression(condition),
          step: step && expression(step),
          body,
        };
      }
      case 'switch': {
        const cases = node.cases.map((entry) => ({ ...entry, body: this.body(entry.body) }));
        return { kind, location, selector: expression(node.selector), cases };
      }
      case 'return':
        return { kind, location, value: node.value && expression(node.value) };
      default:
        return node;
    }
  }
}
