/** `[[maximally_reconverges]]` and its kin, which stand before or after the head of a function. */
import { features } from '../language/features.js';
import type { Token } from '../source/token.js';
import { parseExpression } from './expressions.js';
import type { Parser } from './parser.js';

export function parseFunctionAttributes(p: Parser): Token[] {
  const names: Token[] = [];
  while (p.at('[') && p.peek().kind === '[') {
    p.advance();
    p.advance();
    do {
      names.push(p.expectName('an attribute'));
      if (!p.accept('(')) continue;
      parseExpression(p);
      p.expect(')');
    } while (p.accept(','));
    p.expect(']');
    p.expect(']');
  }
  return names;
}

/** They say how the whole shader runs, so they count only on `main`. */
export function applyFunctionAttributes({ c }: Parser, functionName: Token, names: readonly Token[]): void {
  for (const name of names) {
    const isMaximal = name.text === 'maximally_reconverges';
    if (functionName.text !== 'main' || (!isMaximal && name.text !== 'subgroup_uniform_control_flow')) {
      c.reporter.ignore(name, `the attribute '${name.text}' has no effect here`);
      continue;
    }
    c.require(isMaximal ? features.maximalReconvergence : features.subgroupUniformFlow, name);
    // Maximal reconvergence promises all that the other does.
    if (isMaximal) c.unit.layout.reconvergence = 'maximal';
    else c.unit.layout.reconvergence ??= 'subgroup-uniform';
  }
}
