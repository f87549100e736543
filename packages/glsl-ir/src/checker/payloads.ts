/** The memory that task and ray stages share with the shaders that they start: payloads, attributes and records. */
import { structType, type Type } from '@tepui/core';
import { stageMemory, type PayloadMode } from '@tepui/nir/unstable';
import type { Expression } from '../ir/expression.js';
import { Variable, type Storage } from '../ir/variable.js';
import { gate } from '../language/gate.js';
import { payloadKeywords } from '../language/payload-keywords.js';
import type { Token } from '../source/token.js';
import { noteAt } from '../source/reporter.js';
import { arrayOf } from './array-sizes.js';
import type { BlockDeclaration } from './blocks.js';
import type { Context } from './context.js';
import { refuseLayout } from './layout-qualifiers.js';
import { checkName, declareName } from './names.js';
import { allowOnly, type Qualifiers } from './qualifiers.js';
import { checkMembers } from './structs.js';
import { containsOpaque, isUnsized, quoted } from './types.js';

/** The storage that a qualifier such as `rayPayloadEXT` stands for, once it is known that this stage has it. */
export function payloadStorage(c: Context, word: Token): PayloadMode | undefined {
  const storage = payloadKeywords.get(word.text);
  const stages = storage && stageMemory(storage)?.stages;
  if (stages && !stages.includes(c.language.stage)) c.fail(word, c.refusal(`'${word.text}'`, { ...gate(''), stages }));
  return storage;
}

/** Shaders name each kind of data by a location, whether it is their own or was passed in. */
function locationSpace(storage: Storage): string | undefined {
  return /^(ray-payload|callable-data)/.exec(storage)?.[0];
}

export function checkPayload(c: Context, q: Qualifiers, variable: Variable): void {
  const { storage, type, location: at, name } = variable;
  const subject = `'${q.get('storage')?.text ?? ''}'`;
  const space = locationSpace(storage);
  for (const item of q.layout) if (item.name !== 'location' || !space) refuseLayout(c, item.token, subject);
  if (isUnsized(type)) c.fail(at, `an array that is ${subject} needs a size`);

  const location = space && q.value('location');
  if (typeof location === 'number') variable.layout.location = location;
  else if (space && !c.followsGlslc) c.reportMissing('layout', at, `'${name}' needs a 'location'`);

  for (const other of c.unit.variables) {
    const note = noteAt(other.location, 'the first is here');
    if (other.storage === storage && !stageMemory(storage)?.several) {
      c.error(at, `a stage has only one variable that is ${subject}`, note);
    } else if (
      typeof location === 'number' &&
      other.layout.location === location &&
      locationSpace(other.storage) === space
    ) {
      c.error(at, `'${name}' has the location ${location}, as '${other.name}' does`, note);
    }
  }
}

/** Such a block is one variable, whose type is a structure with no layout. */
export function declarePayloadBlock(c: Context, declaration: BlockDeclaration, storage: PayloadMode): void {
  const { qualifiers: q, name, members, instance, dimensions } = declaration;
  if (storage === 'task-payload') c.fail(name, "a block cannot be 'taskPayloadSharedEXT': declare a structure");
  allowOnly(c, q, ['storage', 'layout'], 'this block');
  checkName(c, name);
  checkMembers(c, members, name);
  for (const member of members) {
    allowOnly(c, member.qualifiers, ['precision', 'precise'], 'a member of this block');
    if (containsOpaque(member.type)) c.fail(member.name, `a block cannot hold the opaque type ${quoted(member.type)}`);
    if (isUnsized(member.type)) c.fail(member.name, 'an array in this block needs a size');
  }
  const fields = members.map((member) => ({ name: member.name.text, type: member.type }));
  const type: Type = arrayOf(c, structType(name.text, fields), dimensions);
  const variable = new Variable((instance ?? name).text, type, storage, name);
  checkPayload(c, q, variable);
  if (instance) declareName(c, instance, { kind: 'variable', variable });
  else members.forEach((member, field) => declareName(c, member.name, { kind: 'member', variable, field }));
  c.unit.variables.push(variable);
}

/** The argument by which a call names its payload. */
export function checkPayloadArgument(c: Context, argument: Expression, subject: string, callee: string): void {
  if (argument.kind !== 'constant') c.fail(argument.location, `${subject} must be a plain constant expression`);
  const location = Number(argument.value[0]) | 0;
  const [space, keyword] = callee.startsWith('trace')
    ? ['ray-payload', 'rayPayload']
    : ['callable-data', 'callableData'];
  const payload = c.unit.variables.find(
    ({ storage, layout }) => layout.location === location && locationSpace(storage) === space,
  );
  if (payload) payload.used = payload.written = true;
  else
    c.reportMissing(
      'layout',
      argument.location,
      `no '${keyword}EXT' or '${keyword}InEXT' has the location ${location}`,
    );
}
