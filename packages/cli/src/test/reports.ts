import type { TestResult } from '@tepui/shader-runner';
import { styleText } from 'node:util';
import { toJson } from '../files.js';

function counts(results: readonly TestResult[]) {
  const count = (status: TestResult['status']) => results.filter((result) => result.status === status).length;
  return { passed: count('pass'), failed: count('fail'), skipped: count('skip') };
}

export function formatJson(results: readonly TestResult[], unexpected: readonly TestResult[]): string {
  return toJson({ version: 1, ...counts(results), unexpected: unexpected.map(({ path }) => path), results });
}

const labels = {
  pass: ['magenta', 'UNEXPECTED PASS'],
  fail: ['red', 'FAIL'],
  skip: ['yellow', 'SKIP'],
} as const;

function formatEntry({ status, path, message }: TestResult): string {
  const [colour, label] = labels[status];
  const details = message === undefined ? '' : `${message.replace(/^/gm, '  ')}\n`;
  // A message quotes the test, whose text must not act as terminal control codes.
  const printable = `${path}\n${details}`.replace(/[^\P{Cc}\t\n]/gu, '\ufffd');
  return `${styleText(colour, label, { stream: process.stdout })} ${printable}`;
}

export function formatText(results: readonly TestResult[], unexpected: readonly TestResult[]): string {
  const entries = [...results.filter(({ status }) => status === 'skip'), ...unexpected].map(formatEntry);
  const { passed, failed, skipped } = counts(results);
  const known = failed - unexpected.filter(({ status }) => status === 'fail').length;
  if (known > 0) entries.push(`${known} of the failures are known\n`);
  return `${entries.join('')}${passed} passed, ${failed} failed, ${skipped} skipped\n`;
}
