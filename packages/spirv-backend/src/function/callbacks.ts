/** The functions that intrinsics name. NIR passes everything by reference, and SPIR-V calls these with values. */
import type { Type } from '@tepui/core';
import { effectOf, someInstr, type NirFunction, type Variable } from '@tepui/nir';
import type { Node } from '../module/node.js';
import { ControlFlow } from './control-flow.js';
import { Emitter } from './emitter.js';
import { pointeeType } from './pointers.js';

/** The `OpFunction`, whose body follows once that of the entry point is done. */
export function callbackNode(e: Emitter, fn: NirFunction): Node {
  const { module, context } = e;
  let node = context.callbacks.get(fn);
  if (node) return node;
  // The first parameter of a decoding function must be a pointer, whose target gives the size of a block.
  const typeOf = (type: Type, i: number) =>
    type.kind === 'pointer' && i === 0
      ? e.types.pointer('PhysicalStorageBuffer', pointeeType(e, type.target()))
      : e.types.data(type, false);
  const types = fn.params.map(({ type }, i) => typeOf(type, i));
  const result = types[types.length - 1];
  node = module.node('Function', result, [
    0,
    module.unique('TypeFunction', undefined, [result, ...types.slice(0, -1)]),
  ]);
  module.name(node, fn.name.replace(/\.\d+$/, ''));
  context.callbacks.set(fn, module.keep(node));
  return node;
}

function isWritten(fn: NirFunction, param: Variable): boolean {
  return someInstr(fn.shader, (instr) => {
    const target = instr.srcCount > 0 && effectOf(instr) === 'writes' ? instr.src(0) : undefined;
    return target?.kind === 'deref' && target.data.variable === param;
  });
}

export function emitCallback(main: Emitter, fn: NirFunction, header: Node): void {
  const e = new Emitter(main.context, fn, main);
  const { module } = e;
  e.effect('FunctionEnd');
  module.code.push(header);
  const inputs = fn.params.slice(0, -1);
  const given = inputs.map((_, i) => e.effect('FunctionParameter', [], header.input(1).input(i + 1)));
  const [firstLocal, firstLabel] = [module.locals.length, module.code.length];
  const variableOf = (param: Variable) => e.storage.own(param, 'Function');

  const receive = (param: Variable, i: number): void => {
    const isPointer = given[i].type?.op === 'TypePointer';
    const value = isPointer ? e.append('ConvertPtrToU', e.types.data(param.type, false), [given[i]]) : given[i];
    if (value.type?.numeric?.kind === 'scalar' && !isWritten(fn, param)) e.held.set(param, value);
    else e.effect('Store', [variableOf(param), value]);
  };
  new ControlFlow(e).emitFunction(fn.body, {
    start: () => inputs.forEach(receive),
    result: () => e.append('Load', header.type, [variableOf(fn.params[inputs.length])]),
  });
  module.code.splice(firstLabel + 1, 0, ...module.locals.splice(firstLocal));
}
