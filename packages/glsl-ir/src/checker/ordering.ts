/** The rules on the scopes, storage classes and semantics that atomic functions and barriers take. */
import { acquiring, ordering, readOrdering, releasing, type Ordering } from '../builtins/ordering.js';
import type { BuiltinCall } from '../ir/index.js';
import { isConstant } from './constants.js';
import type { Context } from './context.js';

const { SemanticsMakeAvailable: available, SemanticsMakeVisible: visible, SemanticsVolatile: volatile } = ordering;
const storageClasses =
  ordering.StorageSemanticsBuffer |
  ordering.StorageSemanticsShared |
  ordering.StorageSemanticsImage |
  ordering.StorageSemanticsOutput;

const isScope = (value: number) => value >= ordering.ScopeDevice && value <= ordering.ScopeShaderCallEXT;

function isSemantics(bits: number): boolean {
  const order = bits & ~(available | visible | volatile);
  if ((order & (order - 1)) !== 0 || (order & ~(acquiring | releasing)) !== 0) return false;
  return !(bits & available && !(bits & releasing)) && !(bits & visible && !(bits & acquiring));
}

/** What the call must have, if it lacks something. */
function shortcoming(name: string, { execution, scope, storage, semantics, unequal }: Ordering): string | undefined {
  if (!isScope(execution) || !isScope(scope)) return "a 'gl_Scope' value";
  if (storage & ~storageClasses) return "'gl_StorageSemantics' values";
  if (!isSemantics(semantics) || !isSemantics(unequal)) return "'gl_Semantics' values that go together";
  if (name.endsWith('Store') && semantics & acquiring) return 'semantics that do not acquire';
  if ((name.endsWith('Load') ? semantics : unequal) & releasing)
    return 'semantics that do not release where it only reads';
  if (name.endsWith('Swap') && (semantics ^ unequal) & volatile) return 'both of its semantics volatile, or neither';
  if (!name.endsWith('Barrier')) return undefined;
  if (semantics & volatile) return 'semantics that are not volatile';
  if (name === 'memoryBarrier' && semantics === 0) return 'semantics that acquire or release';
  return semantics !== 0 && storage === 0 ? 'a storage class' : undefined;
}

/** The arguments that order a call, of which the checker has seen that they are constants. */
export function orderingOf({ signature, operands }: BuiltinCall): Ordering {
  const given = operands.filter((_, i) => signature.parameters[i].demand === 'ordering');
  return readOrdering(given.filter(isConstant).map(({ value }) => Number(value[0])));
}

export function checkOrdering(c: Context, call: BuiltinCall): void {
  const { name } = call.signature;
  const given = orderingOf(call);
  if (given.scope === ordering.ScopeDevice) c.unit.layout.deviceScope = true;
  const needed = shortcoming(name, given);
  if (needed) c.error(call.location, `'${name}' needs ${needed}`);
}
