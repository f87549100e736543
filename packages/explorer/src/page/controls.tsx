/** What several panels are made of. */
import type { ComponentChildren } from 'preact';
import { useId, useState } from 'preact/hooks';

interface PanelProps {
  readonly name: string;
  readonly title: string;
  readonly tools?: ComponentChildren;
  readonly outdated?: boolean;
  readonly children: ComponentChildren;
}

export function Panel({ name, title, tools, outdated, children }: PanelProps) {
  return (
    <section class={`panel ${name}${outdated ? ' outdated' : ''}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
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
  readonly labelOf?: (option: T) => string;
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
