import { useId, useState } from 'preact/hooks';
import type { PassInfo } from '../../worker/report.js';
import { Action, codeField } from '../controls.js';

interface Props {
  readonly passes: ReadonlyMap<string, PassInfo> | undefined;
  /** The text of the chosen pass, if a pass is chosen. */
  readonly chosen: string | undefined;
  readonly onAdd: (text: string) => void;
  readonly onReplace: (text: string) => void;
}

/** Takes a pass as pipeline text does: a name, and any options in braces. */
export function PassForm({ passes, chosen, onAdd, onReplace }: Props) {
  const [text, setText] = useState('');
  const listId = useId();
  const pass = text.trim();
  const submit = (use: (text: string) => void) => {
    if (pass !== '') use(pass);
    setText('');
  };
  return (
    <div class="pass-form">
      <input
        {...codeField}
        aria-label="Pass to add"
        placeholder="Another pass"
        list={listId}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onKeyDown={({ key }) => key === 'Enter' && submit(onAdd)}
      />
      <datalist id={listId}>
        {[...(passes?.keys() ?? [])].sort().map((name) => (
          <option value={name} />
        ))}
      </datalist>
      <Action label="Add after the chosen step" enabled={pass !== ''} onClick={() => submit(onAdd)}>
        Add
      </Action>
      <Action
        enabled={chosen !== undefined && pass !== 'repeat'}
        onClick={() => (pass === '' ? setText(chosen ?? '') : submit(onReplace))}
      >
        {pass === '' ? 'Edit' : 'Replace'}
      </Action>
    </div>
  );
}
