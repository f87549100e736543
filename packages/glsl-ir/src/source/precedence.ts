import type { BinaryOperator } from '../ir/index.js';

// prettier-ignore
const loosestFirst: readonly (readonly BinaryOperator[])[] = [
  ['||'], ['^^'], ['&&'], ['|'], ['^'], ['&'], ['==', '!='], ['<', '>', '<=', '>='], ['<<', '>>'], ['+', '-'],
  ['*', '/', '%'],
];

/** How tightly each binary operator binds, from 1 up. All associate to the left. */
export const precedences: ReadonlyMap<string, number> = new Map(
  loosestFirst.flatMap((operators, level) => operators.map((operator) => [operator, level + 1] as const)),
);
