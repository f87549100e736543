import { CompileError } from '@tepui/core';
import { compare, type Disagreement } from './compare.js';
import { generateProgram, printProgram } from './program.js';
import type { Statement } from './statements.js';

function without(statements: readonly Statement[], deleted: ReadonlySet<Statement>): Statement[] {
  return statements
    .filter((statement) => !deleted.has(statement))
    .map((statement) => ({ ...statement, body: without(statement.body ?? [], deleted) }));
}

/** The program of `seed`, less every statement that the disagreement does not need. */
export function reduceProgram(seed: number, { route, crashed }: Disagreement): string {
  const program = generateProgram(seed);
  let deleted = new Set<Statement>();
  const stillFails = (candidate: ReadonlySet<Statement>): boolean => {
    try {
      return compare(printProgram(without(program, candidate)), seed, [route]).at(0)?.crashed === crashed;
    } catch (error) {
      if (error instanceof CompileError) return false;
      throw error;
    }
  };
  // Later statements go first, so that a declaration has lost its uses by the time that it is tried.
  const shrink = (statements: readonly Statement[]): void => {
    const candidate = new Set([...deleted, ...statements]);
    if (candidate.size === deleted.size) return;
    if (stillFails(candidate)) deleted = candidate;
    else if (statements.length === 1) shrink(statements[0].body ?? []);
    else
      for (const half of [statements.slice(statements.length >> 1), statements.slice(0, statements.length >> 1)])
        shrink(half);
  };
  shrink(program);
  return printProgram(without(program, deleted));
}
