import type { ShaderFunction } from '../ir/index.js';
import type { Reporter } from '../source/reporter.js';

const longestCycleShown = 8;

/** The functions that `roots` can reach, each after those that it calls. Recursion is reported. */
export function calleesFirst(
  roots: Iterable<ShaderFunction>,
  calleesOf: (caller: ShaderFunction) => Iterable<ShaderFunction>,
  reporter: Reporter,
): ShaderFunction[] {
  const order: ShaderFunction[] = [];
  const finished = new Map<ShaderFunction, boolean>();
  const path: ShaderFunction[] = [];
  const pending = [roots[Symbol.iterator]()];
  while (pending.length > 0) {
    const next = pending[pending.length - 1].next();
    if (next.done) {
      pending.pop();
      const caller = path.pop();
      if (!caller) break;
      finished.set(caller, true);
      order.push(caller);
    } else if (!finished.has(next.value)) {
      finished.set(next.value, false);
      path.push(next.value);
      pending.push(calleesOf(next.value)[Symbol.iterator]());
    } else if (finished.get(next.value) === false) {
      const { name, location } = next.value;
      const cycle = path.slice(path.indexOf(next.value)).map((member) => member.name);
      if (cycle.length > longestCycleShown) cycle.splice(longestCycleShown, Infinity, '...');
      reporter.error(
        location,
        `'${name}' calls itself, and GLSL has no recursion`,
        `the calls are ${[...cycle, name].join(' -> ')}`,
      );
    }
  }
  return order;
}
