import { printName } from './attributes.js';
import type { Scanner } from './scanner.js';

/** Gives each thing a name of its own: `name`, then `name#2`. */
export class UniqueNames<Thing extends { readonly name: string }> {
  private readonly names = new Map<Thing, string>();
  private readonly counts = new Map<string, number>();

  constructor(private readonly sigil: string) {}

  has(thing: Thing): boolean {
    return this.names.has(thing);
  }

  of(thing: Thing): string {
    let name = this.names.get(thing);
    if (name === undefined) {
      const count = (this.counts.get(thing.name) ?? 0) + 1;
      this.counts.set(thing.name, count);
      name = this.sigil + printName(thing.name) + (count > 1 ? `#${count}` : '');
      this.names.set(thing, name);
    }
    return name;
  }
}

/** Reads what `UniqueNames` writes. The key tells apart things of one name. */
export function parseUniqueName(scanner: Scanner, sigil: string): { name: string; key: string } {
  scanner.expect(sigil);
  const name = scanner.name();
  return { name, key: printName(name) + (scanner.accept('#') ? `#${scanner.count('a number')}` : '') };
}
