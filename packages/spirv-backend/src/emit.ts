/** One NIR shader as one SPIR-V module. */
import { numericType } from '@tepui/core';
import { createVariable, type Shader } from '@tepui/nir';
import type { Module } from '@tepui/spirv';
import { emitCallback } from './function/callbacks.js';
import { ControlFlow } from './function/control-flow.js';
import { Emitter } from './function/emitter.js';
import { variableNode } from './function/pointers.js';
import { Context, type EmitOptions } from './module/context.js';
import { declareExecutionModes, executionModels } from './module/execution-modes.js';
import { declareNumberSizes } from './module/number-sizes.js';
import { declareVerbatimInfo } from './module/verbatim.js';

export function emitModule(shader: Shader, options: EmitOptions): Module {
  const context = new Context(shader, options);
  const { module } = context;
  const e = new Emitter(context);
  const [model, capability] = executionModels[shader.stage];
  module.require(capability);
  if (shader.info.spirv) {
    context.variableNamed = (name) => {
      const variable = [...shader.variables, ...shader.entry.locals].find((other) => other.name === name);
      return variable && variableNode(e, variable);
    };
  }

  // A stage that is compiled alone must still match its neighbours.
  for (const variable of shader.variables) {
    const isInterface = variable.mode === 'output' || (variable.mode === 'input' && !variable.builtin);
    if (isInterface) module.keep(e.interface.place(variable).variable);
    // Its zeros may be read through another block.
    if (variable.sharedBlock && variable.initializer) module.keep(e.storage.own(variable, 'Workgroup'));
  }
  new ControlFlow(e).emitFunction(shader.entry.body);
  for (const [fn, header] of context.callbacks) emitCallback(e, fn, header);
  if (shader.info.perSample) keepSampleRate(e);

  const nothing = module.unique('TypeVoid', undefined, []);
  const entry = module.node('Function', nothing, [0, module.global('TypeFunction', undefined, [nothing])]);
  entry.location = shader.location;
  declareExecutionModes(context, entry);
  if (shader.info.spirv) declareVerbatimInfo(context, entry);

  declareNumberSizes(module, context.types);
  return module.finish(entry, model, shader.entry.name, options);
}

/** A module runs for each sample only if its interface mentions samples, and that mention may have been dead code. */
function keepSampleRate(e: Emitter): void {
  const { module, shader } = e.context;
  if (
    shader.variables.some(
      ({ mode, sampling, interpolation }) => mode === 'input' && sampling === 'sample' && interpolation !== 'flat',
    )
  )
    return;
  const sample =
    e.systemValues.get('sample_id') ??
    createVariable('sample_id', numericType('int'), 'input', { builtin: 'sample_id' });
  module.keep(e.interface.place(sample).variable);
}
