import type { IncludedFile } from '../options.js';

/** Files that are recognised by whichever path they are reached. */
export class FileSet {
  private readonly ids = new Set<string>();
  /** The normalised names of the files that have no id, such as the main source. */
  private readonly names = new Set<string>();

  add({ id, name }: IncludedFile): void {
    if (id === undefined) this.names.add(withoutDots(name));
    else this.ids.add(id);
  }

  has({ id, name }: IncludedFile): boolean {
    return (id !== undefined && this.ids.has(id)) || this.names.has(withoutDots(name));
  }
}

function withoutDots(path: string): string {
  const kept: string[] = [];
  for (const [index, part] of path.split(/[\\/]/).entries()) {
    if (part === '..' && (kept.at(-1) ?? '..') !== '..') kept.pop();
    else if (part !== '.' && (part !== '' || index === 0)) kept.push(part);
  }
  return kept.join('/');
}
