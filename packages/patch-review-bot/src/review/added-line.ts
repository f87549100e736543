import type { DiffLine, FileDiff, Finding, Patch } from '../model.js';

/** A file may have a finding on each of its lines, so they are indexed once. */
const indexes = new WeakMap<FileDiff, Map<number | null, DiffLine>>();

/** The line that a finding is on. */
export function addedLine({ files }: Patch, { file: path, line }: Finding): DiffLine | undefined {
  const file = files.find((one) => one.path === path);
  if (!file) return undefined;
  let index = indexes.get(file);
  if (!index) {
    const added = file.hunks.flatMap(({ lines }) => lines.filter(({ marker }) => marker === '+'));
    indexes.set(file, (index = new Map(added.toReversed().map((one) => [one.newLine, one]))));
  }
  return index.get(line);
}
