/**
 * Rewrites an ES module as a script, for `packages/cli/src/start/script-loader.ts`. The script is one function, which
 * returns the exports. Imports are copied once, where CommonJS from esbuild would call a getter at each use.
 */
import { parse, type ImportDeclaration } from 'acorn';
import { simple } from 'acorn-walk';
import MagicString from 'magic-string';
import { nameOf, reassignedNames, refuseChangingExports } from './constant-bindings.js';

/** Only Node's own modules and CommonJS have their default export imported, and that is the module itself. */
function requiring({ specifiers, source }: ImportDeclaration): string {
  const named = specifiers.filter((each) => each.type === 'ImportSpecifier');
  const whole = specifiers.filter((each) => each.type !== 'ImportSpecifier').map(({ local }) => local.name);
  const fields = named.map(({ imported, local }) => `${nameOf(imported)}:${local.name}`);
  return [`{${fields.join()}}`, ...whole].map((pattern) => `var ${pattern}=require(${nameOf(source)});`).join('');
}

/** `bundle` is as esbuild writes it, with no cycle among the modules that it imports. The result is ASCII. */
export function moduleToScript(bundle: string): string {
  const program = parse(bundle, { ecmaVersion: 'latest', sourceType: 'module' });
  const text = new MagicString(bundle);
  const imports: string[] = [];
  const exports: [name: string, local: string][] = [];
  simple(program, {
    ImportDeclaration(node) {
      imports.push(requiring(node));
      text.remove(node.start, node.end);
    },
    ExportNamedDeclaration({ specifiers, start, end }) {
      for (const { exported, local } of specifiers) exports.push([nameOf(exported), nameOf(local)]);
      text.remove(start, end);
    },
    ImportExpression: ({ start }) => text.update(start, start + 'import'.length, 'importLater'),
  });
  refuseChangingExports(
    exports.map(([, local]) => local),
    reassignedNames(program),
  );
  const body = `${imports.join('')}\n${text.toString()}\nreturn{${exports.map((pair) => pair.join(':')).join()}}`;
  // esbuild leaves other characters only in regular expressions and comments.
  const ascii = body.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `(function(require,importLater,importMetaUrl){'use strict';${ascii}})\n`;
}
