/** Each panel undoes its own edits. */

/** A browser has one history for all of a page's fields, and would undo in one that has lost the focus. */
export function confineUndo(): void {
  const guard = (event: InputEvent) => {
    if (!event.inputType.startsWith('history') || event.target === document.activeElement) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('beforeinput', guard, { capture: true });
  addEventListener('keydown', (event) => {
    if (undoKey(event) && !isTyping(event)) event.preventDefault();
  });
}

export const isTyping = ({ target }: Event): boolean =>
  target instanceof HTMLElement && (target.isContentEditable || target.matches('input[type=text]'));

export function undoKey({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): 'undo' | 'redo' | undefined {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  if (key.toLowerCase() === 'z') return shiftKey ? 'redo' : 'undo';
  return ctrlKey && key === 'y' ? 'redo' : undefined;
}

/** The earlier and the later versions of a value. */
export class History<T> {
  private readonly stacks = { undo: [] as T[], redo: [] as T[] };

  /** Call it before an edit. */
  record(present: T): void {
    this.stacks.undo.push(present);
    this.stacks.redo.length = 0;
  }

  can(way: 'undo' | 'redo'): boolean {
    return this.stacks[way].length > 0;
  }

  /** The version that takes the place of `present`, which is itself if there is no other. */
  go(way: 'undo' | 'redo', present: T): T {
    if (!this.can(way)) return present;
    this.stacks[way === 'undo' ? 'redo' : 'undo'].push(present);
    return this.stacks[way].splice(-1)[0];
  }
}
