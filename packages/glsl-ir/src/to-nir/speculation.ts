import type { Expression, Storage } from '../ir/index.js';

const sizeLimit = 8;
const costlyStorage: readonly Storage[] = ['buffer', 'shared'];

/** Whether evaluating `expression` is so cheap and harmless that `?:`, `&&` and `||` need no branch around it. */
export function canSpeculate(expression: Expression): boolean {
  return remaining(expression, sizeLimit) >= 0;
}

/** What is left of `budget` after each operator has cost one. It is negative after a side effect. */
function remaining(node: Expression, budget: number): number {
  if (budget < 0) return budget;
  switch (node.kind) {
    case 'constant':
      return budget;
    case 'variable':
      return costlyStorage.includes(node.variable.storage) ? -1 : budget;
    case 'member':
    case 'swizzle':
      return remaining(node.base, budget);
    case 'index':
      return node.index.kind === 'constant' ? remaining(node.base, budget) : -1;
    case 'convert':
    case 'unary':
      return remaining(node.operand, budget - 1);
    case 'binary':
      return remaining(node.right, remaining(node.left, budget - 1));
    case 'construct':
      return node.operands.reduce((left, operand) => remaining(operand, left), budget - 1);
    default:
      return -1;
  }
}
