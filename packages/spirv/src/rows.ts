/** A value, and the operands that follow it, separated by spaces. */
export type Row = readonly [value: number, signature?: string];

/**
 * A row as it is written. Most values are one more than the last, and such a row is only its signature, or the number of
 * ids that follow a type and a result. `null` is another name for the row before. Spelling out the rows would add 4 kB
 * to a web page's download of the compiler.
 */
export type ShortRow = Row | string | number | null;

/** Each of Altera's names was Intel's before, and still has that name too. */
export type WithFormerName<Name> = Name | (Name extends `${infer Stem}ALTERA` ? `${Stem}INTEL` : never);

/** Keeps the names of a table of the grammar, and nothing of its rows, in the published types. */
export function rows<Name extends string>(table: Record<Name, ShortRow>): Record<WithFormerName<Name>, Row> {
  const full: Record<string, ShortRow> = table;
  let last: Row = [-1];
  for (const name of Object.keys(full)) {
    const short = full[name];
    const row = typeof short === 'number' ? `type result${' id'.repeat(short)}` : short;
    full[name] = last = typeof row === 'string' ? [last[0] + 1, row] : (row ?? last);
    if (name.endsWith('ALTERA')) full[name.replace(/ALTERA$/, 'INTEL')] = last;
  }
  return full as Record<WithFormerName<Name>, Row>;
}
