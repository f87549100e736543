import type { Damage, FileDiff } from '../../model.js';

export interface Diffstat {
  readonly files: readonly { readonly path: string; readonly changes?: number }[];
  readonly totals?: { readonly added: number; readonly removed: number };
}

const fileEntry = /(?<=^|\s)([^\s|]+)\s+\|\s+(\d+(?=\s+[+-]|\s*$)|Bin\b)/gm;
const summary = /\d\s+files?\s+changed(?:,\s+(\d+)\s+insertions?\(\+\))?(?:,\s+(\d+)\s+deletions?\(-\))?/;

/** Any white space may be a line break, or may have been one. */
export function parseDiffstat(text: string): Diffstat {
  const totals = summary.exec(text);
  if (!totals) return { files: [] };
  return {
    files: Array.from(text.slice(0, totals.index).matchAll(fileEntry), ([, path, changes]) => ({
      path,
      changes: changes === 'Bin' ? undefined : Number(changes),
    })),
    totals: { added: Number(totals.at(1) ?? 0), removed: Number(totals.at(2) ?? 0) },
  };
}

export function countLines(files: readonly FileDiff[], marker: '+' | '-'): number {
  let count = 0;
  for (const hunk of files.flatMap((file) => file.hunks)) {
    for (const line of hunk.lines) if (line.marker === marker) count++;
  }
  return count;
}

/** Says where the diff differs from its diffstat. */
export function checkDiffstat({ files: entries, totals }: Diffstat, files: readonly FileDiff[]): Damage[] {
  if (!totals) return [];
  const [added, removed] = [countLines(files, '+'), countLines(files, '-')];
  if (added === totals.added && removed === totals.removed) return [];

  const details = entries.flatMap(({ path, changes }) => {
    // A diffstat shortens long paths, and shows a rename in braces.
    const ending = path.replace(/^\.\.\.|\}/g, '');
    const file = files.find((candidate) => candidate.path.endsWith(ending));
    if (!file) return [`${path} is missing`];
    const found = countLines([file], '+') + countLines([file], '-');
    return changes === undefined || found === changes ? [] : [`${file.path} has ${found} of ${changes} changed lines`];
  });
  const overall = `the diffstat says +${totals.added} -${totals.removed}, but +${added} -${removed} were found`;
  return [{ kind: 'diffstat-mismatch', message: [overall, ...details].join('; '), lossy: true }];
}
