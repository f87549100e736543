import { isNumeric, memberType } from '@tepui/core';
import { withoutLayout } from '@tepui/core/unstable';
import { constant, isConstant } from '../checker/constants.js';
import { convertBase } from '../checker/conversions.js';
import {
  binaryChain,
  mapOperands,
  type Binary,
  type Expression,
  type If,
  type Length,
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

function withOperands({ type, location, operator }: Binary, left: Expression, right: Expression): Binary {
  return { kind: 'binary', type, location, operator, left, right };
}

/** The length of an array that linking has sized is now a constant. */
function settledLength(node: Length): Expression {
  const { type } = node.operand;
  return type.kind === 'array' && type.length > 0 && !type.specLength
    ? constant(node.type, [type.length], node.location)
    : node;
}

/** Copies code into a linked shader. The types of accesses follow the sizes that linking gave to arrays. */
export class Copier {
  constructor(private readonly bindings: Bindings) {}

  expression(node: Expression): Expression {
    const { bindings } = this;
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
        const base = this.expression(node.base);
        return { kind: 'index', type: memberType(base.type), location, base, index: this.expression(node.index) };
      }
      case 'member': {
        const base = this.expression(node.base);
        return { kind: 'member', type: memberType(base.type, node.field), location, base, field: node.field };
      }
      case 'binary':
        return node.left.kind === 'binary'
          ? this.chain(node)
          : withOperands(node, this.expression(node.left), this.expression(node.right));
      case 'swizzle':
        return { kind: 'swizzle', type, location, base: this.expression(node.base), components: node.components };
      case 'assign':
        return {
          kind: 'assign',
          type,
          location,
          operator: node.operator,
          target: this.expression(node.target),
          value: this.expression(node.value),
        };
      case 'construct':
        return { kind: 'construct', type, location, operands: this.all(node.operands) };
      case 'builtin-call':
        if (node.callback)
          return { ...node, callback: bindings.callee(node.callback), operands: this.all(node.operands) };
        return { kind: 'builtin-call', type, location, signature: node.signature, operands: this.all(node.operands) };
      default: {
        const copy = 'operands' in node ? { ...node, operands: node.operands.slice() } : { ...node };
        mapOperands(copy, (operand) => this.expression(operand));
        if (copy.kind === 'length') return settledLength(copy);
        if (copy.kind === 'call') {
          const { parameters } = (copy.callee = bindings.callee(copy.callee));
          parameters.forEach(({ type, direction }, i) => {
            if (direction === 'in' && isNumeric(type)) copy.operands[i] = convertBase(copy.operands[i], type.base);
          });
        }
        return copy.kind === 'subroutine-call'
          ? { ...copy, candidates: bindings.subroutines(copy.subroutineType) }
          : copy;
      }
    }
  }

  private all(nodes: readonly Expression[]): Expression[] {
    const copies = nodes.slice();
    for (let i = 0; i < copies.length; i++) copies[i] = this.expression(copies[i]);
    return copies;
  }

  private chain(last: Binary): Expression {
    const chain = binaryChain(last);
    let left = this.expression(chain[0].left);
    for (const node of chain) left = withOperands(node, left, this.expression(node.right));
    return left;
  }

  body(statements: readonly Statement[], copies: Statement[] = []): Statement[] {
    for (const statement of statements) copies.push(this.statement(statement));
    return copies;
  }

  /** Branches that can never run are emptied, so the functions that only they call need no definition. */
  private conditional({ kind, location, branches: originals, otherwise }: If): If {
    const branches = [];
    for (const [i, { condition, body, flatten }] of originals.entries()) {
      const isDead = isConstant(condition) && !condition.value[0];
      if (!isDead) branches.push({ condition: this.expression(condition), body: this.body(body), flatten });
      else if (i === 0) branches.push({ condition, body: [] });
      if (isConstant(condition) && !isDead) return { kind, location, branches, otherwise: [] };
    }
    return { kind, location, branches, otherwise: this.body(otherwise) };
  }

  private statement(node: Statement): Statement {
    const { kind, location } = node;
    switch (kind) {
      case 'evaluate':
        return { kind, location, expression: this.expression(node.expression) };
      case 'declare': {
        const variable = this.bindings.variable(node.variable);
        return { kind, location, variable, initializer: node.initializer && this.expression(node.initializer) };
      }
      case 'if':
        return this.conditional(node);
      case 'loop': {
        const { testFirst, condition, step, unroll, counts } = node;
        const body = this.body(node.body);
        return {
          kind,
          location,
          testFirst,
          unroll,
          counts,
          condition: condition && this.expression(condition),
          step: step && this.expression(step),
          body,
        };
      }
      case 'switch': {
        const cases = node.cases.map((entry) => ({ ...entry, body: this.body(entry.body) }));
        return { kind, location, selector: this.expression(node.selector), cases, flatten: node.flatten };
      }
      case 'return':
        return { kind, location, value: node.value && this.expression(node.value) };
      default:
        return node;
    }
  }
}
