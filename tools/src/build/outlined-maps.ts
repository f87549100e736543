/**
 * Keeps V8 from inlining `Array.prototype.map` in a bundle. The inlined version makes another kind of array than the
 * built-in one. So each time that a caller is optimised, all the code that reads its lists is thrown away, and compiled
 * again. That would add a third to the optimiser's work.
 */
import { parse, type AnyNode } from 'acorn';
import { simple } from 'acorn-walk';
import MagicString from 'magic-string';

/** V8 folds no `var` into optimised code, and so cannot tell what is called. */
const helper = `var arrayMap$ = Array.prototype.map;
const map$ = (list, each) => (Array.isArray(list) ? arrayMap$.call(list, each) : list.map(each));
`;

/** Whether a `?.` may cut the expression short, as in `a?.b.map(f)`. */
function mayBeSkipped(node: AnyNode): boolean {
  if (node.type === 'MemberExpression') return node.optional || mayBeSkipped(node.object);
  return node.type === 'CallExpression' && (node.optional || mayBeSkipped(node.callee));
}

/** Writes `list.map(each)` as `map$(list, each)`. */
export function withOutlinedMaps(bundle: string): MagicString {
  const text = new MagicString(bundle);
  simple(parse(bundle, { ecmaVersion: 'latest', sourceType: 'module' }), {
    CallExpression(call) {
      const { callee } = call;
      if (callee.type !== 'MemberExpression' || callee.computed || callee.object.type === 'Super') return;
      const { property } = callee;
      if (property.type !== 'Identifier' || property.name !== 'map') return;
      if (call.arguments.length !== 1 || call.arguments[0].type === 'SpreadElement' || mayBeSkipped(call)) return;
      text.prependRight(call.start, ' map$(');
      text.update(bundle.lastIndexOf('.', property.start), bundle.indexOf('(', property.end) + 1, ', ');
    },
  });
  return text.hasChanged() ? text.prepend(helper) : text;
}
