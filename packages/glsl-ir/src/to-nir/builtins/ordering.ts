/** The barriers and atomic functions that take a scope and semantics. To acquire or release is a barrier in NIR. */
import { intrinsics, Memory, type Builder, type Scope } from '@tepui/nir';
import { acquiring, ordering, releasing } from '../../builtins/ordering.js';
import { orderingOf } from '../../checker/ordering.js';
import { accessRoot, type BuiltinCall } from '../../ir/index.js';
import { noValue, type Columns } from '../values.js';

const scopes: Readonly<Record<number, Scope>> = {
  [ordering.ScopeDevice]: 'device',
  [ordering.ScopeQueueFamily]: 'device',
  [ordering.ScopeShaderCallEXT]: 'device',
  [ordering.ScopeWorkgroup]: 'workgroup',
  [ordering.ScopeSubgroup]: 'subgroup',
  [ordering.ScopeInvocation]: 'none',
};

const memoryKinds = [
  [ordering.StorageSemanticsBuffer, Memory.buffer],
  [ordering.StorageSemanticsShared, Memory.shared],
  [ordering.StorageSemanticsImage, Memory.image],
  [ordering.StorageSemanticsOutput, Memory.output],
];

/** An atomic function orders the kind of memory that it works on, whether or not it names that. */
function ownMemory({ signature, operands }: BuiltinCall): number {
  if (signature.family === 'image') return Memory.image;
  const root = accessRoot(operands[0]);
  const storage = root.kind === 'variable' ? root.variable.storage : undefined;
  return storage === 'shared' || storage === 'task-payload' ? Memory.shared : Memory.buffer;
}

/** `access` evaluates the call without its ordering, and runs `release` between its arguments and the atomic itself. */
export function callOrdered(
  b: Builder,
  call: BuiltinCall,
  access: (plain: BuiltinCall, release: () => void) => Columns,
): Columns {
  const given = orderingOf(call);
  const parameters = call.signature.parameters.filter(({ demand }) => demand !== 'ordering');
  const isBarrier = parameters.length === 0;
  const kinds = memoryKinds.reduce(
    (all, [flag, kind]) => (given.storage & flag ? all | kind : all),
    isBarrier ? 0 : ownMemory(call),
  );
  const fence = (semantics: number) => {
    const execution = scopes[given.execution];
    const scope = (given.semantics | given.unequal) & semantics ? scopes[given.scope] : 'none';
    if (execution === 'none' && scope === 'none') return;
    b.intrinsic(intrinsics.barrier, [], { execution, scope, memory: scope === 'none' ? 0 : kinds });
  };
  if (isBarrier) {
    fence(acquiring | releasing);
    return noValue;
  }
  const operands = call.operands.slice(0, parameters.length);
  const result = access({ ...call, signature: { ...call.signature, parameters }, operands }, () => fence(releasing));
  fence(acquiring);
  return call.type.kind === 'void' ? noValue : result;
}
