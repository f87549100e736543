import type { Finding, Patch, Series } from '../model.js';
import { missingIndices, wholeSeries } from '../series/group.js';
import { checkArithmetic, claimedText, parseClaims } from './claims.js';
import { compileCodeRule, type CodeRule } from './code-rules.js';
import { checkCommit } from './commit-rules.js';
import type { Config } from './config.js';
import { follow } from './follow.js';
import { Fragment, languageOf } from './fragment.js';
import type { Revision } from './revision.js';

/** Prepares the rules once. The function that it returns adds their findings to the patches of a series. */
export function seriesReviewer(config: Config, revision?: Revision): (series: Series) => void {
  const codeRules = config.rules.flatMap((rule) => compileCodeRule(rule, config.origin, revision) ?? []);
  return (series) => {
    const whole = wholeSeries(series);
    const exact = missingIndices(series).length === 0 && !whole.some(({ recovered }) => recovered);
    series.cover?.findings.push(...checkArithmetic(parseClaims(claimedText(series.cover))));
    for (const patch of series.patches) {
      const findings = [
        ...unreviewed(patch),
        ...config.rules.flatMap((rule) => checkCommit(rule, patch, whole, revision)),
        ...checkArithmetic(parseClaims(claimedText(patch))),
        ...checkCode(patch, codeRules, whole, exact),
      ];
      for (const finding of findings) patch.findings.push(finding);
    }
  };
}

/** What no rule could see must not pass for clean. */
function unreviewed({ message }: Patch): Finding[] {
  return (message.commit?.withheld ?? []).map(({ file = null, reason }) => ({
    rule: 'not-reviewed',
    severity: 'error',
    message: `This was not reviewed: ${reason}.`,
    file,
    line: null,
  }));
}

function checkCode(patch: Patch, rules: readonly CodeRule[], series: readonly Patch[], exact: boolean): Finding[] {
  const later = series.slice(series.indexOf(patch) + 1);
  return patch.files.flatMap((file) => {
    const applicable = rules.filter(({ appliesTo }) => appliesTo(file.path));
    const findings: (Finding & { line: number })[] = [];
    for (const hunk of file.hunks.filter(({ lines }) => lines.some(({ marker }) => marker === '+'))) {
      const fragment = new Fragment(hunk, 'new', languageOf(file.path));
      for (const rule of applicable) {
        for (const { at, message } of rule.find(fragment, file, patch, series)) {
          const { marker, newLine: line, text } = fragment.lines[at];
          const finalPlace = marker === '+' && follow({ file: file.path, line, text, rule, exact }, later);
          const { id, severity } = rule.rule;
          if (finalPlace) findings.push({ rule: id, severity, message, file: file.path, line, finalPlace });
        }
      }
    }
    const distinct = new Map(
      findings.map((finding) => [`${finding.line} ${finding.rule} ${finding.message}`, finding]),
    );
    return [...distinct.values()].sort((a, b) => a.line - b.line);
  });
}
