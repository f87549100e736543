/** What several panels are made of. */
import type { ComponentChildren } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';

interface PanelProps {
  readonly name: string;
  readonly title: string;
  /** What the panel is showing, such as a stage. */
  readonly subjects?: readonly (string | undefined)[];
  readonly onKeyDown?: (event: KeyboardEvent) => void;
  readonly tools?: ComponentChildren;
  readonly outdated?: boolean;
  readonly children: ComponentChildren;
}

export function Panel({ name, title, subjects = [], onKeyDown, tools, outdated, children }: PanelProps) {
  return (
    <section class={`panel ${name}${outdated ? ' outdated' : ''}`} aria-label={title} onKeyDown={onKeyDown}>
      <header>
        <h2>{title}</h2>
        {subjects.map((subject) => subject && <span class="subject">{subject}</span>)}
        {outdated && <span class="badge">out of date</span>}
        <div class="tools">{tools}</div>
      </header>
      {children}
    </section>
  );
}

interface ChoiceProps<T> {
  readonly legend: string;
  readonly options: readonly T[];
  readonly value: T | undefined;
  readonly labelOf?: (option: T) => ComponentChildren;
  readonly onChange: (value: T) => void;
}

/** Radio buttons, drawn as one bar. */
export function Choice<T>({ legend, options, value, labelOf = String, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={legend}>
      <span aria-hidden="true">{legend}</span>
      <div>
        {options.map((option) => (
          <label>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            {labelOf(option)}
          </label>
        ))}
      </div>
    </div>
  );
}

interface ActionProps {
  /** Its name, where it shows a sign. */
  readonly label?: string;
  readonly enabled?: boolean;
  readonly pressed?: boolean;
  readonly onClick: () => void;
  readonly children: ComponentChildren;
}

/** A button that keeps the focus when it has nothing left to do, as a disabled one would not. */
export function Action({ label, enabled = true, pressed, onClick, children }: ActionProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-disabled={!enabled}
      aria-pressed={pressed}
      onClick={() => enabled && onClick()}
    >
      {children}
    </button>
  );
}

/** Gives one of the two panels of the last column the other's room. */
export function TallButton({ isTall, setTall }: { isTall: boolean; setTall: (isTall: boolean) => void }) {
  return (
    <span class="tall-button">
      <Action label="Full height" pressed={isTall} onClick={() => setTall(!isTall)}>
        ↕
      </Action>
    </span>
  );
}

export type MenuItem = readonly [label: string, act: () => void];

export function Menu({ label, items }: { label: string; items: readonly MenuItem[] }) {
  const [isOpen, setOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const close = () => {
    opener.current?.focus();
    setOpen(false);
  };
  const choose = (act: () => void) => {
    close();
    act();
  };
  return (
    <div
      class="menu"
      onKeyDown={({ key }) => key === 'Escape' && close()}
      onFocusOut={({ currentTarget, relatedTarget }) =>
        !currentTarget.contains(relatedTarget as Node | null) && setOpen(false)
      }
      // Some browsers give a clicked button no focus, and the menu would close under the mouse.
      onMouseDown={(event) => event.preventDefault()}
    >
      <button ref={opener} aria-expanded={isOpen} onClick={() => (isOpen ? close() : choose(() => setOpen(true)))}>
        {label}
      </button>
      {isOpen && (
        <div role="group" aria-label={label}>
          {items.map(([text, act]) => (
            <button onClick={() => choose(act)}>{text}</button>
          ))}
        </div>
      )}
    </div>
  );
}

/** For what is code, and which a phone must not correct. */
export const codeField = { type: 'text', spellcheck: false, autocapitalize: 'off', autocomplete: 'off' } as const;

export function CopyButton({ label, text }: { label: string; text: () => string | Promise<string> }) {
  const [message, setMessage] = useState<string>();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(await text());
      setMessage('Copied');
    } catch {
      setMessage('Could not copy');
    }
    setTimeout(() => setMessage(undefined), 1500);
  };
  return (
    <button aria-live="polite" onClick={() => void copy()}>
      {message ?? label}
    </button>
  );
}
