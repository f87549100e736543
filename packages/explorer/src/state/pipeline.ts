/** A pipeline as the user edits it. Every edit returns a new list. */

export interface PassEntry {
  readonly id: StepId;
  /** As pipeline text: the name, and any options in braces. */
  readonly pass: string;
  readonly off?: boolean;
}

export interface RepeatEntry {
  readonly id: StepId;
  readonly repeat: readonly Entry[];
  readonly off?: boolean;
}

export type Entry = PassEntry | RepeatEntry;
/**
 * What can be chosen to see its work. A phase of the back end goes by its name, and an entry by its name and a count,
 * such as `opt-dce#2`. So a choice keeps its meaning on another target, and in a release with another pipeline.
 */
export type StepId = string;
/** An entry that has no id yet. */
export type Draft = Omit<PassEntry, 'id'> | { readonly repeat: readonly Draft[]; readonly off?: boolean };
export type Direction = -1 | 1;

/** Each entry, from the top of the list down. */
export function allEntries(entries: readonly Entry[]): Entry[] {
  return entries.flatMap((entry) => ('repeat' in entry ? [entry, ...allEntries(entry.repeat)] : entry));
}

export function nameOf(entry: Draft): string {
  return 'repeat' in entry ? 'repeat' : entry.pass.replace(/\s*\{.*/, '');
}

/** Gives each draft the first id for its name that is not among `taken`. */
export function withIds(drafts: readonly Draft[], taken = new Set<StepId>()): Entry[] {
  return drafts.map((draft) => {
    let count = 1;
    while (taken.has(`${nameOf(draft)}#${count}`)) count++;
    const id = `${nameOf(draft)}#${count}`;
    taken.add(id);
    return 'repeat' in draft ? { ...draft, id, repeat: withIds(draft.repeat, taken) } : { ...draft, id };
  });
}

/** The step that stands for `wanted` among `steps`: itself, or else another run of its pass. */
export function nearestStep(steps: readonly StepId[], wanted: StepId | undefined): StepId | undefined {
  const name = wanted?.split('#')[0];
  return steps.find((id) => id === wanted) ?? steps.findLast((id) => id.split('#')[0] === name);
}

/** Replaces each entry, at any depth, with what `change` makes of it. */
function rewrite(entries: readonly Entry[], change: (entry: Entry) => Entry | Entry[]): Entry[] {
  return entries.flatMap((entry) =>
    change('repeat' in entry ? { ...entry, repeat: rewrite(entry.repeat, change) } : entry),
  );
}

export function toggle(entries: readonly Entry[], id: StepId): Entry[] {
  return rewrite(entries, (entry) => (entry.id === id ? { ...entry, off: !entry.off } : entry));
}

/** Adds a pass, or an empty `repeat`, after an entry. After the front end it comes first, and after a phase last. */
export function add(entries: readonly Entry[], text: string, after: StepId | undefined) {
  const taken = new Set(allEntries(entries).map(({ id }) => id));
  const [added] = withIds([text === 'repeat' ? { repeat: [] } : { pass: text }], new Set(taken));
  const { id } = added;
  if (after === undefined) return { id, entries: [added, ...entries] };
  if (!taken.has(after)) return { id, entries: [...entries, added] };
  const place = (entry: Entry) => ('repeat' in entry ? { ...entry, repeat: [added, ...entry.repeat] } : [entry, added]);
  return { id, entries: rewrite(entries, (entry) => (entry.id === after ? place(entry) : entry)) };
}

/** A `repeat` leaves its passes behind. */
export function remove(entries: readonly Entry[], id: StepId): Entry[] {
  return rewrite(entries, (entry) => (entry.id !== id ? entry : 'repeat' in entry ? [...entry.repeat] : []));
}

/** Gives a pass other text, such as other options. */
export function retype(entries: readonly Entry[], id: StepId, pass: string): Entry[] {
  return rewrite(entries, (entry) => (entry.id === id && 'pass' in entry ? { ...entry, pass } : entry));
}

/** What runs: no entry that is off, and no `repeat` of nothing. */
export function enabled(entries: readonly Entry[]): Entry[] {
  return rewrite(entries, (entry) => (entry.off || ('repeat' in entry && entry.repeat.length === 0) ? [] : entry));
}

/** The argument of `tepui compile --passes`, as one word for a POSIX shell. */
export function passesArgument(entries: readonly Entry[]): string {
  return `'${pipelineText(entries).replaceAll("'", `'\\''`)}'`;
}

export function pipelineText(entries: readonly Entry[]): string {
  return enabled(entries)
    .map((entry) => ('repeat' in entry ? `repeat(${pipelineText(entry.repeat)})` : entry.pass))
    .join(', ');
}

/** Moves an entry by one place. A pass steps into and out of a `repeat`; a `repeat` stays among its siblings. */
export function move(entries: readonly Entry[], id: StepId, direction: Direction): Entry[] {
  if (direction === 1) return moveDown(entries, id);
  return mirrored(moveDown(mirrored(entries), id));
}

function mirrored(entries: readonly Entry[]): Entry[] {
  return entries
    .toReversed()
    .map((entry) => ('repeat' in entry ? { ...entry, repeat: mirrored(entry.repeat) } : entry));
}

function moveDown(entries: readonly Entry[], id: StepId): Entry[] {
  const index = entries.findIndex((entry) => entry.id === id);
  if (index < 0) return entries.flatMap((entry) => ('repeat' in entry ? moveDownWithin(entry, id) : entry));
  const [moved, next] = [entries[index], entries.at(index + 1)];
  if (!next) return [...entries];
  if ('pass' in moved && 'repeat' in next)
    return entries.toSpliced(index, 2, { ...next, repeat: [moved, ...next.repeat] });
  return entries.toSpliced(index, 2, next, moved);
}

function moveDownWithin(loop: RepeatEntry, id: StepId): Entry[] {
  const last = loop.repeat.at(-1);
  if (last?.id === id && 'pass' in last) return [{ ...loop, repeat: loop.repeat.slice(0, -1) }, last];
  return [{ ...loop, repeat: moveDown(loop.repeat, id) }];
}

/** Drops a pass on another entry: it goes after one that was below it, and before one that was above. */
export function dropOn(entries: readonly Entry[], id: StepId, otherId: StepId): readonly Entry[] {
  const all = allEntries(entries);
  const [from, to] = [id, otherId].map((wanted) => all.findIndex((entry) => entry.id === wanted));
  if (from < 0 || to < 0 || from === to || 'repeat' in all[from]) return entries;
  return rewrite(entries, (entry) => {
    if (entry.id !== otherId) return entry.id === id ? [] : entry;
    return from < to ? [entry, all[from]] : [all[from], entry];
  });
}
