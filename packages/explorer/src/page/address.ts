/** Keeps the state in the page's address. */
import { decodeLink, encodeLink } from '../state/link.js';
import { parseState, unlessRefused } from '../state/programs.js';
import type { State } from '../state/state.js';

/** Browsers limit how often an address may change. */
const quietMs = 300;
/** The address lags behind typing, so the newest state is also kept here, with the address that it belongs to. */
const draftKey = 'tepui.draft.v2';

export async function linkTo(state: State): Promise<string> {
  return new URL(await encodeLink(state), location.href).href;
}

/** A reload may start from the address that the page was just replacing, so it takes the draft whatever the address. */
export const isReload = (): boolean =>
  performance.getEntriesByType('navigation').some((entry) => (entry as PerformanceNavigationTiming).type === 'reload');

/** The state in the address, if it has one. Rejects with a `LinkError` if that is damaged. */
export async function readAddress(prefersDraft: boolean): Promise<State | undefined> {
  const draft = unlessRefused(() => {
    const { hash, state } = JSON.parse(sessionStorage.getItem(draftKey) ?? '{}') as { hash?: string; state?: unknown };
    return prefersDraft || hash === location.hash ? parseState(state) : undefined;
  });
  return draft ?? (location.hash ? decodeLink(location.hash) : undefined);
}

export class Address {
  private latest: State | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** Compressing takes a moment, and entries of the history must be written in order. */
  private queue = Promise.resolve();

  constructor(private readonly onProblem: (message: string) => void) {}

  /** Drops a change that is yet to be written, since the address has moved on. */
  cancel(): void {
    clearTimeout(this.timer);
    unlessRefused(() => sessionStorage.removeItem(draftKey));
  }

  replace(state: State): void {
    this.keep(state);
    this.timer = setTimeout(() => this.write('replaceState', state), quietMs);
  }

  /** Makes an entry in the browser's history, so that Back returns to `from`. */
  push(from: State, to: State): void {
    this.keep(to);
    this.write('replaceState', from);
    this.write('pushState', to);
  }

  private keep(state: State): void {
    clearTimeout(this.timer);
    this.latest = state;
    this.saveDraft();
  }

  private saveDraft(): void {
    unlessRefused(() => {
      // If the new one does not fit, an old one must not outlive it.
      sessionStorage.removeItem(draftKey);
      sessionStorage.setItem(draftKey, JSON.stringify({ hash: location.hash, state: this.latest }));
    });
  }

  private write(method: 'replaceState' | 'pushState', state: State): void {
    this.queue = this.queue.then(async () => {
      try {
        history[method](null, '', await linkTo(state));
        this.saveDraft();
      } catch (error) {
        this.onProblem((error as Error).message);
      }
    });
  }
}
