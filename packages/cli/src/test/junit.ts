import type { TestResult } from '@tepui/shader-runner';
import { basename, dirname } from 'node:path';
import { create } from 'xmlbuilder2';

/** The results as JUnit XML, which CI services show. */
export function formatJunit(results: readonly TestResult[], suiteName: string): string {
  const count = (status: string): string => String(results.filter((result) => result.status === status).length);
  const suite = create({ version: '1.0', encoding: 'UTF-8', invalidCharReplacement: '\ufffd' })
    .ele('testsuites')
    .ele('testsuite', { name: suiteName, tests: results.length, failures: count('fail'), skipped: count('skip') });
  for (const { path, status, message = '', seconds } of results) {
    const testCase = suite.ele('testcase', { classname: dirname(path), name: basename(path), time: seconds });
    if (status === 'pass') continue;
    testCase.ele(status === 'fail' ? 'failure' : 'skipped', { message: message.split('\n')[0] }).txt(message);
  }
  return `${suite.end({ prettyPrint: true })}\n`;
}
