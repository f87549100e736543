/** What the generator and the runner of its programs agree on. */

/** As the source gives them. `cells` and `cellsAgain` are bound to one buffer. */
export const Binding = {
  constants: 0,
  inputs: 1,
  records: 2,
  results: 3,
  floats: 4,
  exactResults: 5,
  mail: 6,
  cells: 7,
  cellsAgain: 8,
  tables: 9,
  bytes: 10,
  givenBytes: 11,
  tickets: 12,
} as const;

export const workgroupCount = 2;
