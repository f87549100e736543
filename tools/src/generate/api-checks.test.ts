import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { describe, expect, it, onTestFinished } from 'vitest';
import { findInternalsInUse } from './api-internals.js';
import { findLeakedTypes } from './api-leaks.js';

function projectOf(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tepui-api-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const paths = Object.entries(files).map(([name, text]) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  });
  return { folder, program: ts.createProgram(paths, { strict: true, noLib: true, types: [] }) };
}

describe('a leaked type', () => {
  function leaksOf(entry, other = 'export {};') {
    const hidden = 'export interface Hidden {}\nexport declare const table: { a: 1 };\nexport declare class Base {}';
    const { folder, program } = projectOf({
      'hidden.d.ts': hidden,
      'index.d.ts': `import { Base, Hidden, table } from './hidden';\nexport {};\n${entry}`,
      'other.d.ts': other,
    });
    const leaks = findLeakedTypes(program, [join(folder, 'index.d.ts'), join(folder, 'other.d.ts')]);
    return leaks.map((message) => /mentions '(\w+)'/.exec(message)[1]);
  }

  it.each([
    ['export declare function f(a: Hidden): void;', ['Hidden']],
    ['export declare class C extends Base {}', ['Base']],
    ["export declare const c: import('./hidden').Hidden;", ['Hidden']],
    ['type Local = { a: Hidden }; export declare const c: Local;', ['Local', 'Hidden']],
    ['export declare const c: Stripped;', ['Stripped']],
  ])('is found in %s', (entry, names) => {
    expect(leaksOf(entry)).toEqual(names);
  });

  it('is not a type parameter, a table, or what another stable entry exports', () => {
    const entry = 'export declare function f<T>(a: T, b: keyof typeof table): Hidden;';
    expect(leaksOf(entry, "export { Hidden } from './hidden';")).toEqual([]);
  });
});

describe('an internal name', () => {
  function usesOf(code, user = 'b') {
    const { folder, program } = projectOf({
      'a/things.ts': `
        export class Thing {
          /** @internal */
          constructor() {}
          /** Says why. @internal */
          secret = 1;
          open = 2;
        }
        export interface Options {
          /** @internal */
          rank?: number;
        }
        export const shared = 1;`,
      'a/index.ts': `export { Thing, type Options } from './things';\n/** @internal */\nexport { shared } from './things';`,
      [`${user}/user.ts`]: `import { Thing, type Options } from '../a/index';\ndeclare const thing: Thing;\n${code}`,
    });
    const uses = findInternalsInUse(program, [join(folder, 'a'), join(folder, 'b')]);
    return uses.map((message) => /user\.ts:3 uses '(\w+)'/.exec(message)[1]);
  }

  it.each([
    ["import { shared } from '../a/index';", 'shared'],
    ['thing.secret;', 'secret'],
    ['const { secret } = thing;', 'secret'],
    ['const options: Options = { rank: 1 };', 'rank'],
    ['new Thing();', 'Thing'],
  ])('is found in %s, but only in another package', (code, name) => {
    expect(usesOf(code)).toEqual([name]);
    expect(usesOf(code, 'a')).toEqual([]);
  });

  it('is not a public member, or one that is only spelt alike', () => {
    expect(usesOf('thing.open; ({ secret: 1 }).secret;')).toEqual([]);
  });
});
