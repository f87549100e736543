/** How the linker reports what does not agree. */
import type { Variable } from '../ir/index.js';
import { noteAt, type Reporter } from '../source/reporter.js';
import type { GlslUnit } from '../unit.js';

export function reportMismatch(
  reporter: Reporter,
  first: Pick<Variable, 'location'>,
  second: Pick<Variable, 'name' | 'location'>,
  mismatch: string,
): void {
  reporter.error(
    second.location,
    `'${second.name}' ${mismatch}`,
    noteAt(first.location, 'the other declaration is here'),
  );
}

export function wholeFile({ name }: GlslUnit): Variable['location'] {
  return { file: name, line: 0, column: 0 };
}
