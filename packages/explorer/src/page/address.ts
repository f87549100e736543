/** Keeps the state in the page's address. */
import { useEffect, useState } from 'preact/hooks';
import { examples } from '../state/examples.js';
import { decodeLink, encodeLink } from '../state/link.js';
import type { State } from '../state/state.js';

/** Browsers limit how often an address may change. */
const quietMs = 300;

export interface Opened {
  readonly state: State;
  /** What is wrong with the link. */
  readonly problem?: string;
}

/** The state in the address, or else the one that the page was served with. */
export async function openAddress(): Promise<Opened> {
  const served = JSON.parse(document.getElementById('start')?.textContent ?? '{}') as Partial<State>;
  const state: State = { sources: examples[0].sources, target: 'rdna3', ...served };
  try {
    return { state: location.hash ? await decodeLink(location.hash) : state };
  } catch (error) {
    return { state, problem: (error as Error).message };
  }
}

export async function linkTo(state: State): Promise<string> {
  return new URL(await encodeLink(state), location.href).href;
}

export function useAddress(first: Opened) {
  const [opened, setOpened] = useState(first);
  const [state, setState] = useState(first.state);
  const [problem, setProblem] = useState(first.problem);

  useEffect(() => {
    const reopen = async () => {
      const next = await openAddress();
      setProblem(next.problem);
      // A damaged link must not cost the user what is in the editor.
      if (next.problem) return;
      setOpened(next);
      setState(next.state);
    };
    addEventListener('hashchange', () => void reopen());
  }, []);

  const save = async (saved: State, method: 'replaceState' | 'pushState') => {
    try {
      history[method](null, '', await linkTo(saved));
    } catch (error) {
      setProblem((error as Error).message);
    }
  };

  useEffect(() => {
    if (state === opened.state) return;
    const timer = setTimeout(() => void save(state, 'replaceState'), quietMs);
    return () => clearTimeout(timer);
  }, [state]);

  return {
    state,
    problem,
    dismissProblem: () => setProblem(undefined),
    update: (change: Partial<State>) => setState((current) => ({ ...current, ...change })),
    /** For a change that discards work: the browser's Back button undoes it. */
    navigate: (next: State) => {
      void save(state, 'replaceState').then(() => save(next, 'pushState'));
      setState(next);
    },
  };
}
