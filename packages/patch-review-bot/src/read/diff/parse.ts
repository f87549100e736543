import type { Damage, FileDiff } from '../../model.js';
import { isBlank, plural } from '../../text.js';
import { checkDiffstat, type Diffstat } from './diffstat.js';
import { headerlessFile, hunkHeader, readFileHeader, startsFile } from './file-header.js';
import { readHunk, type DiffText, type HunkReading } from './hunk.js';

export const unknownFile = '(unknown file)';

/** The line at which a diff starts, or -1. */
export function findDiff(lines: readonly string[]): number {
  return lines.findIndex((line, at) => startsFile(lines, at) || hunkHeader.test(line));
}

/** Reads a diff in whatever state it is, and says what had to be done and what is lost. */
export function parseDiff(text: DiffText, diffstat: Diffstat): { files: FileDiff[]; damage: Damage[] } {
  const { lines } = text;
  const files: FileDiff[] = [];
  const damage: Damage[] = [];
  const addHunk = (file: FileDiff, start: number) => {
    const reading = readHunk(text, start);
    file.hunks.push(reading.hunk);
    damage.push(...hunkDamage(file.path, reading));
    return reading.end;
  };

  for (let at = 0; at < lines.length;) {
    if (startsFile(lines, at)) {
      const { file, end } = readFileHeader(lines, at);
      files.push(file);
      at = /^[+-](?!-)/.test(lines.at(end) ?? '') ? addHunk(file, end) : end;
    } else if (hunkHeader.test(lines[at]) || (at === 0 && !isBlank(lines[0]))) {
      if (files.length === 0) {
        const path = diffstat.files.length === 1 ? diffstat.files[0].path : unknownFile;
        files.push(headerlessFile(path));
        const message = `the diff has no file header; it is listed under ${path}`;
        damage.push({ kind: 'no-file-header', message, lossy: true });
      }
      at = addHunk(files[files.length - 1], at);
    } else at++;
  }
  return { files, damage: [...damage, ...checkDiffstat(diffstat, files)] };
}

function hunkDamage(path: string, { hunk, rejoined, lacking }: HunkReading): Damage[] {
  const damage: Damage[] = [];
  if (rejoined.length > 0) {
    const message = `${path}: rejoined ${plural(rejoined.length, 'wrapped line')} (${rejoined.join(', ')})`;
    damage.push({ kind: 'wrapped', message, lossy: false });
  }
  if (!lacking) {
    const message = `${path}: a hunk has no header, so its lines are numbered from 1`;
    damage.push({ kind: 'no-hunk-header', message, lossy: true });
  } else if (lacking.before !== 0 || lacking.after !== 0) {
    const side = (count: number, name: string) =>
      count === 0 ? [] : [`${plural(Math.abs(count), `${name} line`)} too ${count > 0 ? 'few' : 'many'}`];
    const sides = [...side(lacking.before, 'old'), ...side(lacking.after, 'new')].join(' and ');
    const message = `${path}: the hunk at line ${hunkHeader.exec(hunk.header)?.[3] ?? ''} has ${sides}`;
    damage.push({ kind: 'hunk-mismatch', message, lossy: true });
  }
  return damage;
}
