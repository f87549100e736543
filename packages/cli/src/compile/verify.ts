import type { CompileOptions } from '@tepui/compiler';
import { CompileError } from '@tepui/core';
import { verify } from '@tepui/debug';
import { printDiagnostics } from '../failure.js';

export function verifyOrThrow(options: CompileOptions): void {
  const { fault, checked, stopped } = verify(options);
  if (fault) {
    const hints = [`its change:\n${fault.change}`, "'tepui reduce' with the same arguments makes a small reproducer"];
    throw CompileError.of('invalid', `the pass '${fault.pass.name}' ${fault.problem}`, undefined, ...hints);
  }
  if (stopped === undefined) return;
  const message = `--verify checked the first ${checked} changes, and no more: ${stopped}`;
  printDiagnostics([{ severity: 'warning', cause: 'unsupported', message }]);
}
