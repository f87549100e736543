/** Initialisers, and the constants and specialization constants that they define. */
import { rewriter, Variable, type Expression, type Statement } from '../ir/index.js';
import { features } from '../language/features.js';
import { noteAt } from '../source/reporter.js';
import { defaultValue, isConstant } from './constants.js';
import type { Context } from './context.js';
import { convertTo } from './conversions.js';
import { containsCooperative } from './cooperative-types.js';
import { checkWholeValue } from './operators.js';
import type { Qualifiers } from './qualifiers.js';

export function initialize(
  c: Context,
  q: Qualifiers,
  variable: Variable,
  initializer: Expression,
  body: Statement[],
  isNew: boolean,
): void {
  const { storage, type, location, name } = variable;
  if (storage === 'uniform') c.require(features.uniformInitializers, location);
  checkWholeValue(c, type, location);
  const value = convertTo(c, initializer, type, initializer.location, `to initialise '${name}'`);
  if (storage !== 'local') c.unit.initialized.push(variable);
  if (variable.readOnly && defineConstant(c, q, variable, value)) return;
  if (storage === 'local' && isNew) {
    if (variable.readOnly) c.require(features.runtimeConst, value.location);
    body.push({ kind: 'declare', location, variable, initializer: value });
    return;
  }
  if (storage !== 'local' && isConstant(value)) {
    variable.value = value.value;
    return;
  }
  if (storage === 'uniform' || variable.readOnly) {
    c.fail(value.location, `the initialiser of '${name}' must be a constant expression`);
  }
  c.require(features.runtimeGlobalInitializers, value.location);
  const target: Expression = { kind: 'variable', type, location, variable };
  body.push({
    kind: 'evaluate',
    location,
    expression: { kind: 'assign', type, location, operator: undefined, target, value },
  });
}

/** Makes a constant or a specialization constant of `variable`, if its value allows. */
function defineConstant(c: Context, q: Qualifiers, variable: Variable, value: Expression): boolean {
  if (variable.storage === 'local' && containsCooperative(variable.type)) return false;
  const id = q.item('constant_id');
  variable.value = c.language.api === 'vulkan' || isConstant(value) ? defaultValue(c, value) : undefined;
  if (!variable.value) return false;
  if (id) {
    if (!isConstant(value) || value.type.kind !== 'scalar') {
      c.fail(id.token, "'constant_id' needs a scalar whose initialiser is a constant expression");
    }
    const earlier = c.specConstantIds.get(id.value);
    if (earlier) c.error(id.token, `'constant_id = ${id.value ?? 0}' is taken`, noteAt(earlier, 'by this constant'));
    c.specConstantIds.set(id.value, variable.location);
    variable.layout.constantId = id.value;
  }
  variable.storage = id || !isConstant(value) ? 'spec-constant' : 'const';
  if (!isConstant(value)) defineBy(c, variable, value);
  return true;
}

/** Sets a constant's definition. Walks follow definitions into each other, so a chain of them counts as nesting. */
function defineBy(c: Context, variable: Variable, definition: Expression): void {
  let depth = 0;
  rewriter((node) => {
    if (node.kind === 'variable') depth = Math.max(depth, c.definitionDepths.get(node.variable) ?? 0);
    return undefined;
  })(definition);
  if (depth >= c.nestingLimit) c.refuseNesting(variable.location);
  c.definitionDepths.set(variable, depth + 1);
  variable.definition = definition;
}
