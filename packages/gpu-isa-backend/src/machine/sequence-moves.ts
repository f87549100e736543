/** How a target moves and swaps registers, for `sequenceMoves`. */
export interface MoveEmitter {
  /** Performs move number `index`, whose source is now in `from`: -1 if it is no register. */
  move(to: number, from: number, index: number): void;
  swap(a: number, b: number): void;
}

/** Orders simultaneous moves so that none overwrites what another has yet to read. Cycles become swaps. */
export function sequenceMoves(to: readonly number[], from: readonly number[], emitter: MoveEmitter): void {
  if (to.some((register, i) => register !== from[i] && from.includes(register))) untangle(to, from, emitter);
  else for (let i = 0; i < to.length; i++) if (to[i] !== from[i]) emitter.move(to[i], from[i], i);
}

function untangle(to: readonly number[], from: readonly number[], emitter: MoveEmitter): void {
  const writerOf = new Map<number, number>();
  const readers = new Map<number, number>();
  to.forEach((register, i) => {
    if (register === from[i]) return;
    writerOf.set(register, i);
    readers.set(from[i], (readers.get(from[i]) ?? 0) + 1);
  });

  const ready = [...writerOf.values()].filter((i) => !readers.has(to[i]));
  for (const i of ready) {
    emitter.move(to[i], from[i], i);
    writerOf.delete(to[i]);
    const left = (readers.get(from[i]) ?? 0) - 1;
    readers.set(from[i], left);
    const unblocked = writerOf.get(from[i]);
    if (left === 0 && unblocked !== undefined) ready.push(unblocked);
  }

  // Only cycles remain. Each swap completes one move, and hands the first register's old value along.
  for (const [first, index] of writerOf) {
    for (let i = index; from[i] !== first; i = writerOf.get(from[i]) ?? index) {
      emitter.swap(to[i], from[i]);
      writerOf.delete(to[i]);
      if (from[writerOf.get(from[i]) ?? index] === first) {
        writerOf.delete(from[i]);
        break;
      }
    }
  }
}
