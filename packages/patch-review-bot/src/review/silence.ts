/** The two ways in which a team turns down one finding: a comment beside the line, or an entry in the configuration. */
import picomatch from 'picomatch';
import type { DiffLine, Finding, Patch, Series } from '../model.js';
import { postedIn } from '../series/group.js';
import { addedLine } from './added-line.js';
import type { Config, Silence } from './config.js';

const marker = /\btepui-ignore:? +([\w./-]+(?:, *[\w./-]+)*)/;
const startsWithComment = /^\s*(?:\/[*/]|[*#]|\.\. |<!--)/;

const names = (text: string, rule: string): boolean => marker.exec(text)?.[1].split(/, */).includes(rule) ?? false;

/** Whether the line, or a comment on the line above, says `tepui-ignore RULE`. */
export function isSilencedInCode(lines: readonly DiffLine[], at: number, rule: string): boolean {
  const above = at > 0 ? lines[at - 1].text : '';
  return names(lines[at].text, rule) || (startsWithComment.test(above) && names(above, rule));
}

function covers({ rule, file, text, subject }: Silence, finding: Finding, patch: Patch): boolean {
  if (rule !== finding.rule || !patch.subject.title.includes(subject ?? '')) return false;
  if (file !== undefined && !(finding.file !== null && picomatch.isMatch(finding.file, file, { dot: true }))) {
    return false;
  }
  return text === undefined || (addedLine(patch, finding)?.text ?? finding.message).includes(text);
}

/** Takes out the findings that the configuration silences. */
export function applySilences(series: Series, { silence }: Config): void {
  if (silence.length === 0) return;
  for (const patch of [...postedIn(series), ...series.inherited]) {
    for (const finding of patch.findings.splice(0)) {
      if (!silence.some((entry) => covers(entry, finding, patch))) patch.findings.push(finding);
    }
  }
}
