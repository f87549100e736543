/** Declarations of variables outside blocks. */
import { isNumeric, withoutArrays, type Type } from '@tepui/core';
import { hasWorkgroups, sameType } from '@tepui/core/unstable';
import { stageMemory, type PayloadMode } from '@tepui/nir/unstable';
import { Variable, type Expression, type Statement, type Storage } from '../ir/index.js';
import { features } from '../language/features.js';
import { depthNames } from '../language/layout-names.js';
import type { Token } from '../source/token.js';
import type { Context } from './context.js';
import { containsCooperative } from './cooperative-types.js';
import { initialize } from './initializers.js';
import { checkLayoutPlace, refuseLayout } from './layout-qualifiers.js';
import { declareName } from './names.js';
import { isNull } from './null-initializers.js';
import { checkPayload, payloadStorage } from './payloads.js';
import {
  allowOnly,
  applyKeywords,
  dropIdleQualifiers,
  precisionOf,
  type Category,
  type Qualifiers,
} from './qualifiers.js';
import { redeclareBuiltin, resizeArray } from './redeclarations.js';
import { applyCapture } from './transform-feedback.js';
import { containsOpaque, elementAt, isRayQuery, isUnsized, quoted, sizedLike } from './types.js';
import { checkUniform, isStorageImage, nextCounterOffset } from './uniforms.js';
import { applyLocation, checkVarying } from './varyings.js';
import { applyVerbatimStorage, hasVerbatimStorage, isVerbatimBuiltin, useVerbatimTypes } from './verbatim.js';

export interface Declarator {
  readonly qualifiers: Qualifiers;
  readonly name: Token;
  readonly type: Type;
  /** The subroutine type that stood in the place of a type. */
  readonly subroutineType?: string;
}

type DeclaredStorage = Extract<Storage, 'local' | 'global' | 'in' | 'out' | 'uniform' | 'shared' | PayloadMode>;

const anywhere: readonly Category[] = ['precise', 'precision', 'storage', 'decoration'];
const onPayloads: readonly Category[] = [...anywhere, 'layout'];
const onVaryings: readonly Category[] = [
  ...anywhere,
  'invariant',
  'interpolation',
  'auxiliary',
  'layout',
  'nonuniform',
];

const rules: Readonly<Record<DeclaredStorage, readonly [subject: string, allowed: readonly Category[]]>> = {
  local: ['a local variable', ['precise', 'precision', 'const', 'nonuniform', 'decoration']],
  global: ['a variable that is no input, output or uniform', [...anywhere, 'const', 'layout', 'nonuniform']],
  in: ['an input', onVaryings],
  out: ['an output', onVaryings],
  uniform: ['a uniform', [...anywhere, 'layout', 'memory', 'subroutine']],
  shared: ['a shared variable', [...anywhere, 'memory']],
  'task-payload': ['a task payload', [...anywhere, 'layout', 'memory']],
  'ray-payload': ['a ray payload', onPayloads],
  'ray-payload-in': ['a ray payload', onPayloads],
  'hit-attribute': ['a hit attribute', onPayloads],
  'callable-data': ['callable data', onPayloads],
  'callable-data-in': ['callable data', onPayloads],
};

function storageOf(c: Context, q: Qualifiers): DeclaredStorage {
  const word = q.get('storage');
  const { stage } = c.language;
  if (!c.atGlobalScope) return 'local';
  if (!word) return 'global';
  const refuseStage = (stages: string): never => c.fail(word, `'${word.text}' is only available in ${stages} shaders`);
  switch (word.text) {
    case 'in':
    case 'out':
      if (word.text === 'in' || !c.has(features.varyingOut)) c.require(features.inOutGlobals, word);
      return word.text;
    case 'uniform':
      return 'uniform';
    case 'spirv_storage_class':
      // Only an opaque variable comes here.
      return 'uniform';
    case 'shared':
      return hasWorkgroups(stage) ? 'shared' : refuseStage('compute, task and mesh');
    case 'rayPayloadEXT':
      // glslc lets a header declare one for all stages. Where no ray can start, it is an ordinary variable.
      if (stage !== 'any-hit' || !c.followsGlslc) return payloadStorage(c, word) ?? 'global';
      q.layout.length = 0;
      return 'global';
    case 'attribute':
      return stage === 'vertex' ? 'in' : refuseStage('vertex');
    case 'varying':
      if (q.get('interpolation') && !c.language.extensions.has('EXT_gpu_shader4')) {
        c.error(word, "an interpolation qualifier needs 'in' or 'out', not 'varying'");
      }
      if (stage === 'geometry') c.reporter.tolerate(word, "in a geometry shader 'varying' is taken as 'out'");
      else if (stage !== 'vertex' && stage !== 'fragment') refuseStage('vertex and fragment');
      return stage === 'fragment' ? 'in' : 'out';
    default:
      return (
        payloadStorage(c, word) ??
        c.fail(word, `'${word.text}' is only for ${word.text === 'buffer' ? 'blocks' : 'parameters'}`)
      );
  }
}

/** Declares a variable, and adds to `body` what initialises it. */
export function declareVariable(
  c: Context,
  declarator: Declarator,
  initializer: Expression | undefined,
  body: Statement[],
): void {
  const { qualifiers: q, name } = declarator;
  const type = initializer ? sizedLike(declarator.type, initializer.type) : declarator.type;
  const isVerbatim = q.words.length > 0 && c.atGlobalScope && !containsOpaque(type) && hasVerbatimStorage(q, type);
  const storage = isVerbatim ? 'global' : storageOf(c, q);
  if (c.typeNeeds.size > 0) useVerbatimTypes(c, type);
  const variable = new Variable(name.text, type, storage, name);
  if (type.kind === 'void') c.fail(name, `'${name.text}' cannot have the type 'void'`);
  if (q.words.length > 0) {
    dropIdleQualifiers(q, type);
    allowOnly(c, q, isVerbatim ? [...onPayloads, 'memory'] : rules[storage][1], rules[storage][0]);
    applyKeywords(q, variable);
  }
  if (
    name.text.startsWith('gl_') &&
    !initializer &&
    !isVerbatimBuiltin(variable) &&
    redeclareBuiltin(c, q, name, variable)
  )
    return;
  variable.precision = precisionOf(c, q, type, name);
  variable.subroutineType = declarator.subroutineType;
  if (!isNumeric(type)) checkType(c, variable);
  if (
    initializer &&
    (storage === 'in' || storage === 'out' || stageMemory(storage) || (storage === 'shared' && !isNull(initializer)))
  ) {
    c.fail(name, `${rules[storage][0]} cannot have an initialiser`);
  }
  if (initializer && isRayQuery(type)) c.fail(name, `a ${quoted(type)} cannot have an initialiser`);
  const earlier = c.scopes.findInInnermost(name.text)?.meaning;
  if (earlier?.kind === 'variable' && completes(variable, earlier.variable)) {
    resizeArray(c, earlier.variable, type, name);
    if (initializer) initialize(c, q, earlier.variable, initializer, body, false);
    return;
  }
  declareName(c, name, { kind: 'variable', variable });
  if (isVerbatim) applyVerbatimStorage(c, q, variable);
  else if (storage !== 'local') checkGlobal(c, q, variable);
  if (initializer) initialize(c, q, variable, initializer, body, true);
  else if (variable.readOnly) c.fail(name, `the constant '${name.text}' needs an initialiser`);
  else if (storage === 'local') body.push({ kind: 'declare', location: name, variable, initializer });
  if (storage !== 'local' && variable.storage !== 'const') c.unit.variables.push(variable);
}

/** Whether a declaration gives its size to an array that had none. */
function completes(now: Variable, earlier: Variable): boolean {
  if (earlier.type.kind !== 'array' || now.type.kind !== 'array' || now.storage !== earlier.storage) return false;
  return earlier.type.length === 0 && sameType(earlier.type.element, now.type.element);
}

function checkType(c: Context, { type, storage, location }: Variable): void {
  if (isRayQuery(type)) {
    if (storage !== 'local' && storage !== 'global') c.fail(location, `a ${quoted(type)} takes no storage qualifier`);
  } else if (storage !== 'uniform' && containsOpaque(type)) {
    c.fail(location, `a variable of the opaque type ${quoted(type)} must be a uniform or a parameter`);
  }
  if (storage !== 'local' && storage !== 'global' && containsCooperative(type)) {
    c.fail(location, `${quoted(type)} can only be the type of a global or local variable, a parameter or a result`);
  }
  if (isUnsized(elementAt(type, 1))) c.fail(location, 'only the outermost dimension of an array may lack a size');
  if (!isUnsized(type)) return;
  c.unit.awaitsLinking = true;
  if (storage !== 'in' && storage !== 'out' && c.language.api !== 'vulkan')
    c.require(features.implicitArraySize, location);
}

function checkGlobal(c: Context, q: Qualifiers, variable: Variable): void {
  const { storage, type, location } = variable;
  const memory = q.get('memory');
  if (memory && storage === 'uniform' && !isStorageImage(withoutArrays(type))) {
    c.error(memory, `'${memory.text}' is only for images and buffers, not ${quoted(type)}`);
  }
  if (storage === 'uniform') {
    if (Boolean(q.get('subroutine')) !== Boolean(variable.subroutineType) || q.subroutineTypes.length > 0) {
      c.error(location, "a subroutine variable is declared as 'subroutine uniform', with a subroutine type");
    }
    checkLayoutPlace(c, q, storage);
    checkUniform(c, q, variable);
  } else if (storage === 'in' || storage === 'out') {
    checkLayoutPlace(c, q, storage);
    checkOwnVarying(c, q, variable);
  } else if (stageMemory(storage)) {
    checkPayload(c, q, variable);
  } else if (variable.readOnly) {
    checkLayoutPlace(c, q, 'const');
  } else {
    for (const { token } of q.layout) refuseLayout(c, token, rules.global[0]);
  }
}

const builtinLayouts: readonly string[] = ['origin_upper_left', 'pixel_center_integer', ...depthNames];

function checkOwnVarying(c: Context, q: Qualifiers, variable: Variable): void {
  for (const { name, token, row } of q.layout) {
    if (builtinLayouts.includes(name) || (row?.isVerbatim && name !== 'passthrough'))
      refuseLayout(c, token, `'${variable.name}'`);
  }
  const layout = q.get('layout');
  const keyword = q.get('storage')?.text;
  if (layout && (keyword === 'attribute' || keyword === 'varying')) {
    const message = `'layout' needs 'in' or 'out', not '${keyword}'`;
    // The examples in the specification of `ARB_fragment_coord_conventions` use `layout(...) varying`.
    if (c.language.extensions.has('ARB_fragment_coord_conventions')) c.reporter.tolerate(layout, message);
    else c.error(layout, message);
  }
  checkVarying(c, variable);
  if (isUnsized(variable.type) && !variable.perVertex) c.require(features.implicitArraySize, variable.location);
  applyLocation(c, q, variable);
  if (variable.storage !== 'in') applyCapture(c, q, variable);
}

/** A declaration with a type and no name. */
export function declareNothing(c: Context, q: Qualifiers, type: Type, at: Token): void {
  precisionOf(c, q, type, at);
  if (type.kind === 'counter' && q.item('binding')) nextCounterOffset(c, q, 0);
  else if (type.kind !== 'struct') c.reporter.warn(at, 'this declares nothing');
  else if (q.words.length > 0) c.reporter.warn(q.words[0], 'qualifiers mean nothing on a structure with no variable');
  if (type.kind === 'array' && isUnsized(type)) c.require(features.implicitArraySize, at);
}
