/**
 * Translates a linked shader to NIR. Every function becomes a function, and every variable a NIR variable, but for the
 * locals that one block keeps to itself. Making SSA of the rest, and inlining, is left to passes.
 */
import { CompileError, withoutArrays, type Type } from '@tepui/core';
import { containsType, isOpaque, withinStack } from '@tepui/core/unstable';
import { createVariable, Shader, type NirFunction } from '@tepui/nir';
import { rejoinDiscardedLanes } from '@tepui/nir/unstable';
import { rewriter, mapRoots, type ShaderFunction } from '../ir/index.js';
import { treeOf, type LinkedShader } from '../ir/shader.js';
import { FunctionContext, type ShaderContext } from './context.js';
import { exactExpressions } from './exactness.js';
import { evaluateInto } from './expressions.js';
import { followDemotion } from './helper-invocation.js';
import { Precisions } from './precision.js';
import { translateInfo } from './shader-info.js';
import { loadSpecConstant } from './spec-constants.js';
import { StatementTranslator } from './statements.js';
import { numeric } from './values.js';
import { translateGlobal, translateVariable } from './variables.js';
import { finishVerbatim } from './verbatim.js';

/** Translates one stage of a linked program. */
export function glslToNir(linked: LinkedShader): Shader {
  const source = treeOf(linked);
  const shader = new Shader(source.stage, translateInfo(source));
  shader.location = source.main.location;
  const context: ShaderContext = {
    source,
    globals: new Map(),
    functions: new Map(),
    tables: new Map(),
    scalarsCompared: 0,
    hasSpecConstants: shader.info.specConstants !== undefined,
    precisions: new Precisions(),
    exact: exactExpressions(source),
  };
  for (const variable of source.variables) {
    context.hasSpecConstants ||= variable.definition !== undefined;
    if (variable.storage === 'spec-constant') continue;
    context.globals.set(variable, shader.addVariable(translateGlobal(variable, source.stage)));
  }
  context.precisions.inUse = shader.variables.some(
    ({ mediump, type }) => mediump || hasRelaxedField(withoutArrays(type)),
  );
  for (const fn of source.functions) {
    const translated = fn === source.main ? shader.entry : shader.addFunction(fn.name);
    context.functions.set(fn, translated);
    withinStack(() => translateFunction(context, fn, translated));
  }
  finishVerbatim(source, shader);
  followDemotion(shader);
  rejoinDiscardedLanes(shader);
  return shader;
}

const hasRelaxedField = (type: Type): boolean => type.kind === 'struct' && type.fields.some(({ mediump }) => mediump);

function translateFunction(context: ShaderContext, source: ShaderFunction, fn: NirFunction): void {
  const cx = new FunctionContext(context, fn);
  for (const parameter of source.parameters) {
    if (parameter.written && parameter.type.kind === 'struct' && containsType(parameter.type, isOpaque)) {
      const message = `writing to '${parameter.name}', a parameter that holds an opaque type, is not supported`;
      throw CompileError.of('unsupported', message, parameter.location);
    }
    const translated = translateVariable(parameter, 'param');
    context.precisions.inUse ||= translated.mediump;
    cx.locals.set(parameter, translated);
    fn.params.push(translated);
  }
  const result = source.returnType.kind === 'void' ? undefined : createVariable('result', source.returnType, 'param');
  if (result) fn.params.push(result);
  if (context.hasSpecConstants) computeSpecConstants(cx, source);
  new StatementTranslator(cx, result).body(source.body);
}

/** Puts each specialization constant that a function uses into a local, at the top, where it serves every use. */
function computeSpecConstants(cx: FunctionContext, source: ShaderFunction): void {
  const { b } = cx;
  const visit = rewriter((node) => {
    if (node.kind !== 'variable' || node.variable.storage !== 'spec-constant') return undefined;
    if (cx.locals.has(node.variable)) return node;
    const { definition, layout, value, type } = node.variable;
    const local = cx.deref(node.variable);
    if (definition) evaluateInto(cx, local, visit(definition));
    else b.store(local, loadSpecConstant(b, layout.constantId ?? 0, value?.[0] ?? 0, numeric(type).bitSize));
    return node;
  });
  mapRoots(source.body, visit);
}
