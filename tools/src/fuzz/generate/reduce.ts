import { compare, type Comparison, type Finding } from './compare.js';
import type { Program } from './program.js';
import { referenceRoute } from './routes.js';
import type { Statement } from './statements.js';

function without(statements: readonly Statement[], deleted: ReadonlySet<Statement>): Statement[] {
  return statements
    .filter((statement) => !deleted.has(statement))
    .map((statement) => ({ ...statement, body: without(statement.body ?? [], deleted) }));
}

/** A message without its numbers and places, which change as a program shrinks. */
const gist = (message = ''): string => message.split('\n')[0].replace(/\d+/g, '');

/** The program, less every statement that the finding does not need. */
export async function reduceProgram(comparison: Comparison, program: Program, finding: Finding): Promise<Program> {
  const less = (deleted: ReadonlySet<Statement>): Program => ({
    ...program,
    shaders: program.shaders.map((shader) => ({ ...shader, statements: without(shader.statements, deleted) })),
  });
  const routes = finding.route === referenceRoute ? [] : [finding.route];
  const isAlike = ({ route, verdict, message }: Finding): boolean =>
    route === finding.route &&
    verdict === finding.verdict &&
    (verdict === 'wrong' || gist(message) === gist(finding.message));

  let deleted = new Set<Statement>();
  // Later statements go first, so that a declaration has lost its uses by the time that it is tried.
  const shrink = async (statements: readonly Statement[]): Promise<void> => {
    const candidate = new Set([...deleted, ...statements]);
    if (candidate.size === deleted.size) return;
    const middle = statements.length >> 1;
    if ((await compare({ ...comparison, routes }, less(candidate))).some(isAlike)) deleted = candidate;
    else if (middle === 0) await shrink(statements[0].body ?? []);
    else for (const half of [statements.slice(middle), statements.slice(0, middle)]) await shrink(half);
  };
  for (const { statements } of program.shaders) await shrink(statements);
  return less(deleted);
}
