import type { Reporter } from '../source/reporter.js';
import { TokenFlag, type Token } from '../source/token.js';

export interface Macro {
  readonly name: Token;
  /** Absent for an object-like macro. */
  readonly parameters: ReadonlyMap<string, number> | undefined;
  readonly body: readonly Token[];
  readonly pastes: boolean;
  /** It is being expanded, and so does not expand again. */
  active: boolean;
}

/** Reads what follows the name in a `#define`. `line` ends with its `newline`. */
export function parseMacro(name: Token, line: readonly Token[], reporter: Reporter): Macro {
  let parameters: Map<string, number> | undefined;
  let next = 0;
  if (line[0].kind === '(' && !(line[0].flags & TokenFlag.spaceBefore)) {
    parameters = new Map();
    if (line[1].kind === ')') next = 1;
    for (; line[next].kind !== ')'; next += 2) {
      const parameter = line[next + 1];
      if (parameter.kind !== 'identifier') reporter.fail(parameter, 'expected the name of a macro parameter');
      if (parameters.has(parameter.text)) reporter.fail(parameter, `duplicate macro parameter '${parameter.text}'`);
      parameters.set(parameter.text, parameters.size);
      const separator = line[next + 2];
      if (separator.kind !== ',' && separator.kind !== ')') reporter.fail(separator, "expected ',' or ')'");
    }
    next++;
  }
  const body = line.slice(next, -1);
  for (const token of body) token.flags |= TokenFlag.fromMacro;
  const hash = parameters && body.find((token) => token.kind === '#');
  if (hash) reporter.fail(hash, "GLSL has no operator '#', since it has no strings");
  for (const edge of [body.at(0), body.at(-1)]) {
    if (edge?.kind === '##') reporter.fail(edge, "'##' needs a token on each side");
  }
  return { name, parameters, body, pastes: body.some((token) => token.kind === '##'), active: false };
}

/** Whether a macro may be defined as `b` while it is defined as `a`. */
export function sameMacro(a: Macro, b: Macro): boolean {
  return spelling(a) === spelling(b);
}

function spelling({ parameters, body }: Macro): string {
  const head = parameters ? `(${[...parameters.keys()].join()})` : '';
  return `${head} ${body.map((token) => token.text).join(' ')}`;
}
