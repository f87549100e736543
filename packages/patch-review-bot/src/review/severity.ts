import type { Severity } from '../report.js';

/** From the least to the most severe. */
export const severities = ['note', 'warning', 'error'] as const satisfies readonly Severity[];

export const isAtLeast = (severity: Severity, least: Severity): boolean =>
  severities.indexOf(severity) >= severities.indexOf(least);
