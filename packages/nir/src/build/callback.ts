import type { NirFunction } from '../ir/control-flow.js';
import { Builder } from './builder.js';

const wrappers = new WeakMap<NirFunction, string>();

/**
 * The name by which an intrinsic can call `fn`. It is that of a wrapper, since `fn` may share its own name with an
 * overload, and may be inlined elsewhere. The wrapper works on copies of its parameters, which can become SSA values.
 */
export function callbackName(fn: NirFunction): string {
  const { shader, params } = fn;
  let name = wrappers.get(fn);
  if (name !== undefined) return name;
  name = `${fn.name}.${shader.functions.length}`;
  wrappers.set(fn, name);
  const wrapper = shader.addFunction(
    name,
    params.map((param) => ({ ...param })),
  );
  const b = new Builder(wrapper);
  const own = wrapper.params.map((param) => b.derefVar(param));
  const copies = params.map((param) => b.derefVar(b.local(param.name, param.type)));
  const last = params.length - 1;
  for (let i = 0; i < last; i++) b.copy(copies[i], own[i]);
  b.call(fn, copies);
  b.copy(own[last], copies[last]);
  return name;
}
