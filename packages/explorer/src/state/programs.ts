/** The user's own programs, which stay in the list, and in the browser's storage, while another is open. */
import { stateShape } from './shapes.js';
import type { SourceFile, State } from './state.js';

export interface Program {
  readonly id: string;
  readonly state: State;
}

/** A key for each program, so that two tabs never write over each other's list. */
const prefix = 'tepui.program.v2.';

export function haveSameFiles(a: readonly SourceFile[], b: readonly SourceFile[]): boolean {
  return a.length === b.length && a.every(({ name, text }, i) => name === b[i].name && text === b[i].text);
}

export function parseState(json: unknown): State | undefined {
  return stateShape.safeParse(json).data;
}

/** A browser may forbid storage, or have none left. The page then works on without it. */
export function unlessRefused<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export class Programs {
  private readonly states = new Map<string, State>();

  constructor(private readonly storage: Storage | undefined) {
    const keys = Array.from({ length: storage?.length ?? 0 }, (_, index) => storage?.key(index) ?? '');
    for (const key of keys.filter((name) => name.startsWith(prefix)).sort()) {
      const state = parseState(unlessRefused((): unknown => JSON.parse(storage?.getItem(key) ?? '')));
      if (state) this.states.set(key.slice(prefix.length), state);
    }
  }

  /** The oldest first. */
  list(): Program[] {
    return [...this.states].map(([id, state]) => ({ id, state }));
  }

  /** The id of the program that has these files, or else a new one. */
  idFor(sources: readonly SourceFile[]): string {
    return this.list().find(({ state }) => haveSameFiles(state.sources, sources))?.id ?? this.newId();
  }

  newId(): string {
    return `${Date.now().toString(36)}-${this.states.size.toString(36)}-${Math.random().toString(36).slice(2, 6)}`;
  }

  save({ id, state }: Program): void {
    this.states.set(id, state);
    unlessRefused(() => this.storage?.setItem(prefix + id, JSON.stringify(state)));
  }

  forget(id: string): void {
    this.states.delete(id);
    unlessRefused(() => this.storage?.removeItem(prefix + id));
  }
}
