/** The page's entry point. */
import { render } from 'preact';
import { examples } from '../state/examples.js';
import { withUniqueNames } from '../state/files.js';
import { Programs, unlessRefused } from '../state/programs.js';
import type { Setup, SourceFile } from '../state/state.js';
import { Address, isReload, readAddress } from './address.js';
import { App } from './app.js';
import { confineUndo } from './undo.js';
import { Workspace } from './workspace.js';

/** What the page was served with. */
const served = JSON.parse(document.getElementById('start')?.textContent ?? '{}') as {
  readonly sources?: readonly SourceFile[];
  readonly setup?: Setup;
};
const given = served.sources && withUniqueNames(served.sources);
const fixed = given
  ? [{ title: `${given.map(({ name }) => name).join(', ')} (as given)`, sources: given }, ...examples]
  : examples;
const firstState = { sources: fixed[0].sources, setups: [served.setup ?? { target: 'rdna3' as const }] };

const complain = (message: string) => workspace.tell({ message });
const programs = new Programs(unlessRefused(() => localStorage));
const workspace: Workspace = new Workspace(firstState, fixed, programs, new Address(complain));

/** A damaged link must not cost the user what is in the editor. */
async function followAddress(prefersDraft = false): Promise<void> {
  try {
    workspace.arrive(await readAddress(prefersDraft));
  } catch (error) {
    complain((error as Error).message);
  }
}

confineUndo();
addEventListener('hashchange', () => void followAddress());
void followAddress(isReload()).then(() => render(<App workspace={workspace} />, document.body));
