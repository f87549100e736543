/** For a device whose chip has some of a draw's state compiled in, when a program was made for other state. */
export function stale(what: string): TypeError {
  return new TypeError(`the program was not compiled for ${what}: give compileOptions the state of the draw`);
}
