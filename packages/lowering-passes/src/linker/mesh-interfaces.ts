/** What a mesh shader must agree on with the task shader before it, and with the fragment shader after it. */
import { CompileError, isNumeric, memberCount, memberType, type Type } from '@tepui/core';
import { isSpecSized } from '@tepui/core/unstable';
import type { Shader, Variable } from '@tepui/nir';

export function checkMeshInterfaces(shaders: readonly Shader[], isActive: (variable: Variable) => boolean): void {
  const mesh = shaders.find(({ stage }) => stage === 'mesh');
  if (!mesh) return;
  for (const other of shaders) {
    if (other.stage === 'task') checkPayload(other, mesh, isActive);
    if (other.stage === 'fragment') checkVaryings(mesh, other);
  }
}

function refuse({ info: { file } }: Shader, message: string): never {
  throw CompileError.of('invalid', message, file === undefined ? undefined : { file, line: 0, column: 0 });
}

function checkPayload(task: Shader, mesh: Shader, isActive: (variable: Variable) => boolean): void {
  const [written, read] = [task, mesh].map(({ variables }) => variables.find(({ mode }) => mode === 'task-payload'));
  if (!read || !isActive(read)) return;
  if (!written) refuse(mesh, `the mesh shader reads the payload '${read.name}', but the task shader has none`);
  if (!sameShape(written.type, read.type))
    refuse(mesh, `the payload '${read.name}' has another type than the task shader's '${written.name}'`);
}

/** Names do not count, since a SPIR-V module need not have any. Nor does a length that is yet to be specialized. */
function sameShape(a: Type, b: Type): boolean {
  if (a.kind !== b.kind) return false;
  if (isNumeric(a) && isNumeric(b)) return a.bitSize === b.bitSize && a.rows === b.rows && a.columns === b.columns;
  if (a.kind === 'array') {
    const mayAgree = a.length === memberCount(b) || isSpecSized(a) || isSpecSized(b);
    return mayAgree && sameShape(a.element, memberType(b));
  }
  if (a.kind !== 'struct') return true;
  return a.fields.length === memberCount(b) && a.fields.every(({ type }, i) => sameShape(type, memberType(b, i)));
}

function checkVaryings(mesh: Shader, fragment: Shader): void {
  const located = mesh.variables.filter(({ mode, builtin }) => mode === 'output' && !builtin);
  const outputs = new Map(located.map((output) => [output.location, output]));
  const rate = ({ perPrimitive }: Variable) => (perPrimitive ? 'per primitive' : 'per vertex');
  for (const input of fragment.variables) {
    const output = input.mode === 'input' ? outputs.get(input.location) : undefined;
    if (!output || output.perPrimitive === input.perPrimitive) continue;
    refuse(fragment, `'${input.name}' is ${rate(input)}, but the mesh shader's '${output.name}' is ${rate(output)}`);
  }
}
