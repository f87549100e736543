/** The state that the page shows, and the programs among which the user moves. No change to them loses any work. */
import type { Example } from '../state/examples.js';
import { addFiles, removeFile } from '../state/file-edits.js';
import { haveSameFiles, type Programs } from '../state/programs.js';
import type { SourceFile, State } from '../state/state.js';
import type { Address } from './address.js';

export interface Notice {
  readonly message: string;
  readonly undo?: () => void;
}

/** An entry of the list of programs. */
export interface Listed {
  readonly key: string;
  readonly title: string;
}

export class Workspace {
  /** It lasts until the user does something else. */
  notice: Notice | undefined;
  onChange: (() => void) | undefined;
  /** Under which the program is kept, once it differs from every example. */
  id: string;
  state: State;

  /** @param examples They cannot change: an edit of one becomes a program of the user's own. */
  constructor(
    private readonly first: State,
    private readonly examples: readonly Example[],
    private readonly programs: Programs,
    private readonly address: Pick<Address, 'replace' | 'push' | 'cancel'>,
  ) {
    this.id = programs.idFor(first.sources);
    this.state = first;
  }

  get isExample(): boolean {
    return this.example !== undefined;
  }

  get key(): string {
    return this.example?.title ?? this.id;
  }

  list(): { own: Listed[]; examples: Listed[] } {
    const seen = new Map<string, number>();
    const own = this.programs.list().map(({ id, state }) => {
      const names = state.sources.map(({ name }) => name).join(', ');
      const count = (seen.get(names) ?? 0) + 1;
      seen.set(names, count);
      return { key: id, title: count > 1 ? `${names} (${count})` : names };
    });
    return { own, examples: this.examples.map(({ title }) => ({ key: title, title })) };
  }

  readonly update = (change: (state: State) => State, notice?: Notice): void => {
    this.set(change(this.state), notice);
    this.address.replace(this.state);
  };

  tell(notice: Notice): void {
    this.notice = notice;
    this.onChange?.();
  }

  choose(key: string): void {
    const own = this.programs.list().find(({ id }) => id === key);
    const example = this.examples.find(({ title }) => title === key);
    if (own) this.open(own.state, own.id);
    else if (example) this.start(example.sources);
  }

  /** Opens other files as a program of their own, to be compiled as the last one was. */
  start(sources: readonly SourceFile[]): void {
    const { setups, side, selected } = this.state;
    this.open({ sources, setups, side, selected }, this.programs.newId());
  }

  /** For a state that the user has put in the address, or gone back to. An address with none stays as it is. */
  arrive(stored: State | undefined): void {
    const state = stored ?? this.first;
    this.id = this.programs.idFor(state.sources);
    this.set(state);
    if (stored) this.address.replace(stored);
    else this.address.cancel();
  }

  /** Dropped files join the user's own program, or take the place of an example. */
  bring(files: readonly SourceFile[]): void {
    if (this.isExample) this.start(files);
    else this.add(files);
  }

  add(files: readonly SourceFile[]): void {
    const replaced = this.state.sources.filter(({ name }) => files.some((file) => file.name === name));
    const notice = this.undoable(`Replaced ${replaced.map(({ name }) => name).join(', ')}.`);
    this.update((state) => addFiles(state, files), replaced.length > 0 ? notice : undefined);
  }

  removeFile(name: string): void {
    this.update((state) => removeFile(state, name), this.undoable(`Removed ${name}.`));
  }

  deleteProgram(): void {
    const { id, state } = this;
    this.programs.forget(id);
    this.start(this.examples[0].sources);
    this.tell({ message: 'Deleted the program.', undo: () => this.open(state, id) });
  }

  private get example(): Example | undefined {
    return this.examples.find(({ sources }) => haveSameFiles(sources, this.state.sources));
  }

  private undoable(message: string): Notice {
    const { state } = this;
    return { message, undo: () => this.update(() => state) };
  }

  private open(state: State, id: string): void {
    this.address.push(this.state, state);
    this.id = id;
    this.set(state);
  }

  private set(state: State, notice?: Notice): void {
    this.state = state;
    this.notice = notice;
    if (this.isExample) this.programs.forget(this.id);
    else this.programs.save({ id: this.id, state });
    this.onChange?.();
  }
}
