/** Walks over the tree, in place and in evaluation order. */
import type { Binary, Expression } from './expression.js';
import type { Statement } from './statement.js';

/** Returns the expression's replacement, or the expression itself. */
export type Mapper = (expression: Expression) => Expression;

/** Replaces each direct operand of `node` by what `map` gives for it. */
export function mapOperands(node: Expression, map: Mapper): void {
  switch (node.kind) {
    case 'constant':
    case 'variable':
      return;
    case 'index':
      node.base = map(node.base);
      node.index = map(node.index);
      return;
    case 'member':
    case 'swizzle':
      node.base = map(node.base);
      return;
    case 'dereference':
    case 'length':
    case 'convert':
    case 'unary':
      node.operand = map(node.operand);
      return;
    case 'binary':
      node.left = map(node.left);
      node.right = map(node.right);
      return;
    case 'conditional':
      node.condition = map(node.condition);
      node.whenTrue = map(node.whenTrue);
      node.whenFalse = map(node.whenFalse);
      return;
    case 'assign':
      node.target = map(node.target);
      node.value = map(node.value);
      return;
    case 'increment':
      node.target = map(node.target);
      return;
    default:
      if (node.kind === 'subroutine-call') node.selector = map(node.selector);
      for (let i = 0; i < node.operands.length; i++) node.operands[i] = map(node.operands[i]);
  }
}

/** The nodes down the left side of a chain of binary operators, innermost first. */
export function binaryChain(last: Binary): Binary[] {
  const chain: Binary[] = [];
  for (let node: Expression = last; node.kind === 'binary'; node = node.left) chain.push(node);
  return chain.reverse();
}

/**
 * Makes a function that rewrites an expression from the top down. Where `replace` gives an expression, that takes
 * the node's place and is not entered: `replace` calls `rewrite` on the parts that it keeps.
 */
export function rewriter(replace: (node: Expression, rewrite: Mapper) => Expression | undefined): Mapper {
  const rewrite: Mapper = (root) => {
    const replacement = replace(root, rewrite);
    if (replacement) return replacement;
    if (root.kind === 'binary' && root.left.kind === 'binary') rewriteChain(root);
    else mapOperands(root, rewrite);
    return root;
  };
  const rewriteChain = (root: Binary): void => {
    const chain = [root];
    for (let node = root; ;) {
      const { left } = node;
      const replacement = left.kind === 'binary' ? replace(left, rewrite) : rewrite(left);
      if (replacement) node.left = replacement;
      if (replacement || left.kind !== 'binary') break;
      chain.push((node = left));
    }
    for (const node of chain.reverse()) node.right = rewrite(node.right);
  };
  return rewrite;
}

/** Replaces each outermost expression in `body`, at any depth of statements. */
export function mapRoots(body: readonly Statement[], map: Mapper): void {
  for (const statement of body) {
    switch (statement.kind) {
      case 'evaluate':
        statement.expression = map(statement.expression);
        break;
      case 'declare':
        statement.initializer &&= map(statement.initializer);
        break;
      case 'if':
        for (const branch of statement.branches) {
          branch.condition = map(branch.condition);
          mapRoots(branch.body, map);
        }
        mapRoots(statement.otherwise, map);
        break;
      case 'loop':
        statement.condition &&= map(statement.condition);
        mapRoots(statement.body, map);
        statement.step &&= map(statement.step);
        break;
      case 'switch':
        statement.selector = map(statement.selector);
        for (const { body } of statement.cases) mapRoots(body, map);
        break;
      case 'return':
        statement.value &&= map(statement.value);
        break;
      default:
    }
  }
}

/** Calls `visit` on every expression in `body`, each before its operands. */
export function visitExpressions(body: readonly Statement[], visit: (node: Expression) => void): void {
  const walk = rewriter((node) => {
    visit(node);
    return undefined;
  });
  mapRoots(body, walk);
}

/** The expression that a chain of indices, members and swizzles starts from. */
export function accessRoot(access: Expression): Expression {
  let node = access;
  while (node.kind === 'index' || node.kind === 'member' || node.kind === 'swizzle') node = node.base;
  return node;
}
