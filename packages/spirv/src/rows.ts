/** A value, and the operands that follow it, separated by spaces. */
export type Row = readonly [value: number, signature?: string];

/** Keeps the names of a table of the grammar, and nothing of its rows, in the published types. */
export function rows<Name extends string>(table: Record<Name, Row>): Record<Name, Row> {
  return table;
}
