/** A value, and the operands that follow it, separated by spaces. */
export type Row = readonly [value: number, signature?: string];

/**
 * A row as it is written. Most values are one more than the last, and such a row is only its signature. `null` is another
 * name for the row before. Spelling out the numbers would add 3 kB to a web page's download of the compiler.
 */
export type ShortRow = Row | string | null;

/** Keeps the names of a table of the grammar, and nothing of its rows, in the published types. */
export function rows<Name extends string>(table: Record<Name, ShortRow>): Record<Name, Row> {
  let last: Row = [-1];
  for (const name in table) {
    const row: ShortRow = table[name];
    table[name] = last = typeof row === 'string' ? [last[0] + 1, row] : (row ?? last);
  }
  return table as Record<Name, Row>;
}
