/** What may be written, and what may be read. */
import { Access, withoutArrays, type SourceLocation } from '@tepui/core';
import { stageMemory } from '@tepui/nir/unstable';
import {
  accessRoot,
  mapRoots,
  rewriter,
  type Expression,
  type Mapper,
  type Statement,
  type Storage,
  type Variable,
} from '../ir/index.js';
import { noteAt } from '../source/reporter.js';
import type { Context } from './context.js';
import { containsOpaque, quoted } from './types.js';

const unwritable: Readonly<Partial<Record<Storage, string>>> = {
  in: 'an input',
  uniform: 'a uniform',
  'push-constant': 'a push constant',
  'spec-constant': 'a constant',
};

/** The `Access` bits of the variable and the fields that an access goes through. */
export function accessOf(access: Expression): number {
  let bits = 0;
  let node = access;
  for (; node.kind === 'index' || node.kind === 'member' || node.kind === 'swizzle'; node = node.base) {
    if (node.kind === 'member' && node.base.type.kind === 'struct') {
      bits |= node.base.type.fields[node.field].access ?? 0;
    }
  }
  return node.kind === 'variable' ? bits | node.variable.access : bits;
}

const repeatsEarlier = (component: number, i: number, all: readonly number[]) => all.indexOf(component) < i;

/** Checks the target of a write, and marks its variable as written. */
export function checkWritable(c: Context, target: Expression, at: SourceLocation): void {
  let outermostIndex: Expression | undefined;
  let root = target;
  for (; root.kind === 'index' || root.kind === 'member' || root.kind === 'swizzle'; root = root.base) {
    if (root.kind === 'swizzle' && root.components.some(repeatsEarlier)) {
      c.fail(root.location, 'a swizzle that repeats a component cannot be written');
    }
    outermostIndex = root.kind === 'index' ? root.index : undefined;
  }
  if (root.kind === 'constant') c.fail(at, 'cannot write to a constant');
  if (root.kind !== 'variable' && root.kind !== 'dereference') c.fail(at, 'cannot write to this: it is not an l-value');
  if (containsOpaque(target.type)) c.fail(at, `cannot write to the opaque type ${quoted(target.type)}`);
  if (accessOf(target) & Access.readonly) c.fail(at, "cannot write to memory that is 'readonly'");
  if (root.kind === 'variable' && !c.followsGlslc && isPartOfIndices(root.variable, target))
    c.error(at, `an element of '${root.variable.name}' must be written whole`);
  if (root.kind === 'variable') markWritten(c, root.variable, outermostIndex, at);
}

function isPartOfIndices({ builtin, name, type }: Variable, target: Expression): boolean {
  return builtin && name.endsWith('IndicesEXT') && target.type.kind !== 'array' && target.type !== withoutArrays(type);
}

function markWritten(c: Context, variable: Variable, outermostIndex: Expression | undefined, at: SourceLocation): void {
  const { stage } = c.language;
  const isOthers = stageMemory(variable.storage)?.readers?.includes(stage);
  const role = variable.readOnly
    ? "'const'"
    : isOthers
      ? `read-only in ${stage} shaders`
      : unwritable[variable.layout.spirv?.storageClass === 'UniformConstant' ? 'uniform' : variable.storage];
  if (role) {
    const note = variable.builtin ? undefined : noteAt(variable.location, 'it is declared here');
    c.fail(at, `cannot write to '${variable.name}', which is ${role}`, note);
  }
  const ownVertex = outermostIndex?.kind === 'variable' && outermostIndex.variable.name === 'gl_InvocationID';
  if (stage === 'tess-control' && variable.perVertex && !ownVertex) {
    c.error(at, "a tessellation control shader can write only the outputs at index 'gl_InvocationID'");
  }
  variable.written = true;
}

/** Reports reads of `writeonly` buffer memory. Whether an access is a read is known only from what surrounds it. */
export function checkReads(c: Context, body: readonly Statement[]): void {
  const visitIndices = (access: Expression, visit: Mapper): void => {
    let node = access;
    for (; node.kind === 'index' || node.kind === 'member' || node.kind === 'swizzle'; node = node.base) {
      if (node.kind === 'index') visit(node.index);
    }
    visit(node);
  };
  const check = rewriter((node, visit) => {
    if (node.kind === 'length') {
      visitIndices(node.operand, visit);
    } else if (node.kind === 'assign' && !node.operator) {
      visitIndices(node.target, visit);
      visit(node.value);
    } else if (node.kind === 'call' || node.kind === 'builtin-call') {
      const { parameters } = node.kind === 'call' ? node.callee : node.signature;
      const stores = node.kind === 'builtin-call' && node.signature.name === 'atomicStore';
      node.operands.forEach((operand, i) =>
        parameters.at(i)?.direction === 'out' || (stores && i === 0) ? visitIndices(operand, visit) : visit(operand),
      );
    } else if (node !== accessRoot(node) && !containsOpaque(node.type) && accessOf(node) & Access.writeonly) {
      c.error(node.location, "cannot read memory that is 'writeonly'");
    } else {
      return undefined;
    }
    return node;
  });
  mapRoots(body, check);
}
