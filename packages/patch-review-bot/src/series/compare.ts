/** Tells whether two patches are the same work, and whether they are the same code. */
import type { DiffLine, FileDiff, Patch } from '../model.js';
import { formatDiffLine } from '../read/diff/format.js';
import { indexOf } from './group.js';

/** Changed lines with no context between them, and the nearest lines of substance on either side. */
interface Edit {
  readonly text: string;
  readonly above?: string;
  readonly below?: string;
}

const isLandmark = ({ marker, text }: DiffLine): boolean => marker === ' ' && /\w/.test(text);

/** What a file's header changes. The hashes of its contents differ after any rebase, but they are all that a binary has. */
export const fileChanges = ({ path, oldPath, status, binary, header }: FileDiff): string[] => [
  `${status} ${oldPath === path ? path : `${oldPath} => ${path}`}`,
  ...header.filter((line) => binary || /^(?:new mode|new file mode (?!100644)|copy from)/.test(line)),
];

function editsOf({ files }: Patch): Edit[] {
  return files.flatMap((file) => {
    const edits: Edit[] = [{ text: fileChanges(file).join('\n') }];
    for (const { lines } of file.hunks) {
      let above: string | undefined;
      let text = '';
      for (const line of lines) {
        if (line.marker !== ' ') text += `${formatDiffLine(line)}${line.note ? '\\' : ''}\n`;
        // Where a blank line or a brace falls among the changes is part of them.
        else if (!isLandmark(line)) text += text && ` ${line.text}\n`;
        else {
          if (text) edits.push({ text: trimContext(text), above, below: line.text });
          [above, text] = [line.text, ''];
        }
      }
      if (text) edits.push({ text: trimContext(text), above });
    }
    return edits;
  });
}

function trimContext(text: string): string {
  const lines = text.split('\n');
  return lines.slice(0, lines.findLastIndex((line) => /^[+-]/.test(line)) + 1).join('\n');
}

/**
 * Whether two patches make the same changes in the same places. A rebase may alter what lies on one side of a change;
 * with other lines on both sides, it has been moved.
 */
export function sameCode(a: Patch, b: Patch): boolean {
  const [ours, theirs] = [editsOf(a), editsOf(b)];
  const isSame = (edit: Edit, other: Edit) => {
    const sides = [edit.above === other.above, edit.below === other.below];
    const hasAnchor = (sides[0] && edit.above !== undefined) || (sides[1] && edit.below !== undefined);
    return edit.text === other.text && (hasAnchor || sides.every(Boolean));
  };
  return ours.length > 0 && ours.length === theirs.length && ours.every((edit, at) => isSame(edit, theirs[at]));
}

export const shareFile = (a: Patch, b: Patch): boolean =>
  a.files.some(({ path }) => b.files.some((file) => file.path === path));

function changedLines({ files }: Patch): Set<string> {
  const lines = files.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines));
  const changed = lines.filter(({ marker, text }) => marker !== ' ' && /\w/.test(text));
  return new Set(
    changed.length > 0 ? changed.map(({ marker, text }) => marker + text.trim()) : files.flatMap(fileChanges),
  );
}

/** Whether at least half of the changed lines of each patch are in the other. */
export function isSimilar(a: Patch, b: Patch): boolean {
  if (!shareFile(a, b)) return false;
  const [ours, theirs] = [changedLines(a), changedLines(b)];
  return 2 * [...ours].filter((line) => theirs.has(line)).length >= Math.max(ours.size, theirs.size);
}

export const titleKey = ({ subject }: Patch): string => subject.title.toLowerCase().replace(/\.$/, '');

export const sameTitle = (a: Patch, b: Patch): boolean => titleKey(a) !== '' && titleKey(a) === titleKey(b);

export type Likeness = (old: Patch, patch: Patch) => boolean;

/** The signs that two patches are versions of one, surest first. */
export const likenesses: readonly Likeness[] = [
  (old, patch) => sameTitle(old, patch) && isSimilar(old, patch),
  sameTitle,
  isSimilar,
];

/** Once two series are known to be versions of one, a patch's place in them says enough. */
export const samePlace: Likeness = (old, patch) => indexOf(old) === indexOf(patch) && shareFile(old, patch);

/** Gives each patch its version before, where it has one. No old patch is used twice. */
export function pair(
  earlier: readonly Patch[],
  patches: readonly Patch[],
  signs: readonly Likeness[],
): Map<Patch, Patch> {
  const pairs = new Map<Patch, Patch>();
  const free = new Set(earlier);
  for (const isLike of signs) {
    for (const patch of patches.filter((one) => !pairs.has(one))) {
      const old = [...free].find((one) => isLike(one, patch));
      if (old && free.delete(old)) pairs.set(patch, old);
    }
  }
  return pairs;
}
