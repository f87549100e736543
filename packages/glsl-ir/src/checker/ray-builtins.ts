/** The built-ins of mesh and ray stages that are more than a row: blocks, sized arrays and transposed matrices. */
import { sameType } from '@tepui/core/unstable';
import { builtinOverloads } from '../builtins/functions/index.js';
import { meshBlocks } from '../builtins/ray-rows.js';
import { fromRows, type BuiltinVariable } from '../builtins/variables.js';
import type { Expression } from '../ir/expression.js';
import type { Variable } from '../ir/variable.js';
import type { Token } from '../source/token.js';
import type { Context } from './context.js';

/** A built-in block of a mesh shader's outputs, by its own name or its instance's. */
export function meshBlock(
  c: Context,
  named: string,
): { name: string; instance: string; rows: BuiltinVariable[] } | undefined {
  if (c.language.stage !== 'mesh') return undefined;
  for (const [instance, [name, members] = ['', []]] of Object.entries(meshBlocks)) {
    if (named !== name && named !== instance) continue;
    return { name, instance, rows: fromRows(members, false).filter(({ gate }) => c.has(gate)) };
  }
  return undefined;
}

/** Makes `variable`, such as `gl_ObjectToWorld3x4EXT`, a global that starts as the transpose of `matrix`. */
export function defineAsTranspose(c: Context, variable: Variable, matrix: Expression, location: Token): void {
  const { type } = variable;
  const [signature] = builtinOverloads('transpose').filter(({ returnType }) => sameType(returnType, type));
  Object.assign(variable, { storage: 'global', builtin: false, readOnly: true });
  const target: Expression = { kind: 'variable', type, location, variable };
  const value: Expression = { kind: 'builtin-call', type, location, signature, operands: [matrix] };
  const expression: Expression = { kind: 'assign', type, location, operator: undefined, target, value };
  c.unit.initializers.push({ kind: 'evaluate', location, expression });
}
