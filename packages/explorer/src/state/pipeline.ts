/** A pipeline as the user edits it. Every edit returns a new list. */

export interface PassEntry {
  readonly id: number;
  /** As pipeline text: the name, and any options in braces. */
  readonly pass: string;
  readonly off?: boolean;
}

export interface RepeatEntry {
  readonly id: number;
  readonly repeat: readonly Entry[];
  readonly off?: boolean;
}

export type Entry = PassEntry | RepeatEntry;
/** What can be chosen to see its work: an entry by its id, or a phase of the back end by its name. */
export type StepId = number | string;
export type Direction = -1 | 1;

/** Each entry, from the top of the list down. */
export function allEntries(entries: readonly Entry[]): Entry[] {
  return entries.flatMap((entry) => ('repeat' in entry ? [entry, ...allEntries(entry.repeat)] : entry));
}

export function nameOf(entry: Entry): string {
  return 'repeat' in entry ? 'repeat' : entry.pass.replace(/\{.*/, '');
}

/** Replaces each entry, at any depth, with what `change` makes of it. */
function rewrite(entries: readonly Entry[], change: (entry: Entry) => Entry | Entry[]): Entry[] {
  return entries.flatMap((entry) =>
    change('repeat' in entry ? { ...entry, repeat: rewrite(entry.repeat, change) } : entry),
  );
}

export function toggle(entries: readonly Entry[], id: number): Entry[] {
  return rewrite(entries, (entry) => (entry.id === id ? { ...entry, off: !entry.off } : entry));
}

/** What runs: no entry that is off, and no `repeat` of nothing. */
export function enabled(entries: readonly Entry[]): Entry[] {
  return rewrite(entries, (entry) => (entry.off || ('repeat' in entry && entry.repeat.length === 0) ? [] : entry));
}

/** For `tepui compile --passes`. */
export function pipelineText(entries: readonly Entry[]): string {
  return enabled(entries)
    .map((entry) => ('repeat' in entry ? `repeat(${pipelineText(entry.repeat)})` : entry.pass))
    .join(', ');
}

/** Moves an entry by one place. A pass steps into and out of a `repeat`; a `repeat` stays among its siblings. */
export function move(entries: readonly Entry[], id: number, direction: Direction): Entry[] {
  if (direction === 1) return moveDown(entries, id);
  return mirrored(moveDown(mirrored(entries), id));
}

function mirrored(entries: readonly Entry[]): Entry[] {
  return entries
    .toReversed()
    .map((entry) => ('repeat' in entry ? { ...entry, repeat: mirrored(entry.repeat) } : entry));
}

function moveDown(entries: readonly Entry[], id: number): Entry[] {
  const index = entries.findIndex((entry) => entry.id === id);
  if (index < 0) return entries.flatMap((entry) => ('repeat' in entry ? moveDownWithin(entry, id) : entry));
  const [moved, next] = [entries[index], entries.at(index + 1)];
  if (!next) return [...entries];
  if ('pass' in moved && 'repeat' in next)
    return entries.toSpliced(index, 2, { ...next, repeat: [moved, ...next.repeat] });
  return entries.toSpliced(index, 2, next, moved);
}

function moveDownWithin(loop: RepeatEntry, id: number): Entry[] {
  const last = loop.repeat.at(-1);
  if (last?.id === id && 'pass' in last) return [{ ...loop, repeat: loop.repeat.slice(0, -1) }, last];
  return [{ ...loop, repeat: moveDown(loop.repeat, id) }];
}

/** Drops a pass on another entry: it goes after one that was below it, and before one that was above. */
export function dropOn(entries: readonly Entry[], id: number, otherId: number): readonly Entry[] {
  const all = allEntries(entries);
  const [from, to] = [id, otherId].map((wanted) => all.findIndex((entry) => entry.id === wanted));
  if (from < 0 || to < 0 || from === to || 'repeat' in all[from]) return entries;
  return rewrite(entries, (entry) => {
    if (entry.id !== otherId) return entry.id === id ? [] : entry;
    return from < to ? [entry, all[from]] : [all[from], entry];
  });
}
