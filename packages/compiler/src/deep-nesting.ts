import { CompileError } from '@tepui/core';
import { withinStack } from '@tepui/core/unstable';
import type { CfList, Shader } from '@tepui/nir';

/** With less nesting than this, running out of stack is a bug in a pass, and is left to look like one. */
const deep = 1024;

function nestingOf({ functions }: Shader): number {
  let depth = -1;
  for (let lists = functions.map(({ body }) => body); lists.length > 0; lists = lists.flatMap(listsIn)) depth++;
  return depth;
}

function listsIn(list: CfList): CfList[] {
  const inner: CfList[] = [];
  for (let node = list.first.next; node; node = node.next.next) {
    inner.push(...(node.kind === 'if' ? [node.thenList, node.elseList] : [node.body]));
  }
  return inner;
}

/** Passes recurse over control flow, and inlining can nest that more deeply than any front end would allow. */
export function refusingDeepNesting<T>(shaders: readonly Shader[], work: () => T): T {
  return withinStack(work, () => {
    const shader = shaders.find((each) => nestingOf(each) >= deep);
    if (!shader) return undefined;
    const { file } = shader.info;
    const message = `the control flow of the ${shader.stage} shader nests ${nestingOf(shader)} deep, too deep for the stack`;
    return CompileError.of('limit', message, file === undefined ? undefined : { file, line: 0, column: 0 });
  });
}
