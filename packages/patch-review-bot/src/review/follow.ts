/** Follows a finding through the later patches of its series, any of which may mend it. */
import type { DiffLine, FileDiff, Hunk, Patch, Place } from '../model.js';
import { squeeze } from '../text.js';
import type { CodeRule } from './code-rules.js';
import { Fragment, languageOf } from './fragment.js';

export interface Sighting extends Place {
  readonly text: string;
  readonly rule: CodeRule;
  /** Whether line numbers carry from one patch to the next. If not, a line is known by its text alone. */
  readonly exact: boolean;
}

/** Where the line ends up, or nothing if the finding no longer holds there. */
export function follow(sighting: Sighting, later: readonly Patch[]): Place | undefined {
  let { file: path, line } = sighting;
  for (const patch of later) {
    const file = patch.files.find(({ oldPath }) => oldPath === path);
    if (!file) continue;
    if (file.status === 'deleted') return undefined;
    const isSighted = ({ marker, oldLine, text }: DiffLine) =>
      marker !== '+' && (oldLine === line || !sighting.exact) && squeeze(text) === squeeze(sighting.text);
    const hunk = file.hunks.find(({ lines }) => lines.some(isSighted));
    const shown = hunk?.lines.find(isSighted);
    if (hunk && shown && mends(sighting.rule, { patch, file, hunk }, shown)) return undefined;
    [path, line] = [file.path, shown?.newLine ?? shifted(file, line)];
  }
  return { file: path, line };
}

/** A line that is rewritten is the later patch's to answer for. One that stays is mended if the rule stops firing. */
function mends(rule: CodeRule, { patch, file, hunk }: { patch: Patch; file: FileDiff; hunk: Hunk }, line: DiffLine) {
  const fires = (side: 'old' | 'new') => {
    const fragment = new Fragment(hunk, side, languageOf(file.path));
    return rule.find(fragment, file, patch, [patch]).some(({ at }) => fragment.lines[at] === line);
  };
  return line.marker === '-' || (fires('old') && !fires('new'));
}

function shifted({ hunks }: FileDiff, line: number): number {
  let shift = 0;
  for (const { marker, oldLine } of hunks.flatMap(({ lines }) => lines)) {
    if (marker === '+' && oldLine <= line) shift++;
    if (marker === '-' && oldLine < line) shift--;
  }
  return line + shift;
}
