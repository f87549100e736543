/** Declaring names, and finding what they stand for. */
import { arrayType, numericType, type SourceLocation, type Type } from '@tepui/core';
import { didYouMean, hasWorkgroups, withoutLayout } from '@tepui/core/unstable';
import { builtinStruct, builtinVariables, perVertexMembers, type BuiltinVariable } from '../builtins/variables.js';
import { Variable, type Expression, type InterfaceBlock } from '../ir/index.js';
import { keywords } from '../language/keywords.js';
import { Abandon, noteAt } from '../source/reporter.js';
import type { Token } from '../source/token.js';
import { constant } from './constants.js';
import type { Context } from './context.js';
import { defineAsTranspose, meshBlock } from './ray-builtins.js';
import type { Meaning } from './scopes.js';
import { isPerVertex, sizePerVertexArray } from './stage-layout.js';
import { uintType } from './types.js';

const longestEsName = 1024;

export function checkName(c: Context, name: Token): void {
  if (name.text.startsWith('gl_') && !c.language.extensions.has('EXT_spirv_intrinsics')) {
    c.error(name, `cannot declare '${name.text}': names that start with 'gl_' are reserved`);
  }
  if (name.text.length > longestEsName && c.language.atLeast(Infinity, 300)) {
    c.error(name, `a name cannot be longer than ${longestEsName} characters in ${c.language.name}`);
  }
}

export function blockNamed(c: Context, name: string): InterfaceBlock | undefined {
  return c.blocksByName.get(name);
}

export function refuseRedeclaration(c: Context, name: Token, earlier: SourceLocation): void {
  c.error(name, `'${name.text}' is already declared in this scope`, noteAt(earlier, 'it was declared here'));
}

export function declareName(c: Context, name: Token, meaning: Meaning): void {
  checkName(c, name);
  let earlier: { readonly location: SourceLocation } | undefined = c.scopes.findInInnermost(name.text);
  if (c.atGlobalScope) {
    // GLSL 1.10 keeps functions and variables apart.
    const apart = c.language.version === 110 && meaning.kind === 'variable';
    earlier ??= blockNamed(c, name.text) ?? (apart ? undefined : c.unit.functions.get(name.text)?.[0]);
  }
  if (earlier) refuseRedeclaration(c, name, earlier.location);
  c.scopes.add(name.text, meaning, name);
}

/** Hides whatever else has this name, and any half-made variable, so that no use is checked against the wrong thing. */
export function declareFaulty(c: Context, name: Token): void {
  const meaning: Meaning = { kind: 'variable', variable: new Variable(name.text, uintType, 'local', name) };
  c.faultyMeanings.add(meaning);
  c.scopes.add(name.text, meaning, name);
}

/** The structure or buffer reference type that `name` stands for, if any. */
export function typeNamed(c: Context, name: string): Type | undefined {
  const meaning = c.scopes.find(name)?.meaning;
  if (meaning) return meaning.kind === 'type' ? meaning.type : undefined;
  const builtin = name.startsWith('gl_') ? builtinStruct(name) : undefined;
  return builtin && c.has(builtin.gate) ? builtin.type : undefined;
}

/** Fails if `name` is a keyword of another version, with what that needs. */
export function refuseKeyword(c: Context, name: Token): void {
  const keyword = keywords().get(name.text);
  if (keyword && keyword.kind !== 'reserved') c.fail(name, c.refusal(`'${name.text}'`, keyword.gate));
}

export function refuseType(c: Context, name: Token): never {
  const binding = c.scopes.find(name.text);
  if (binding) c.fail(name, `'${name.text}' is not a type`, noteAt(binding.location, 'it is declared here'));
  if (c.doubtfulNames.has(name.text)) throw new Abandon();
  refuseKeyword(c, name);
  const available = [...keywords()].filter(([, keyword]) => c.has(keyword.gate)).map(([word]) => word);
  const hint = didYouMean(name.text, [...c.scopes.namesOf('type'), ...available]);
  return c.fail(name, `unknown type '${name.text}'`, hint);
}

export function meaningOf(c: Context, name: Token): Meaning {
  const meaning = c.scopes.find(name.text)?.meaning ?? builtinMeaning(c, name) ?? refuseUndeclared(c, name);
  if (c.faultyMeanings.size > 0 && c.faultyMeanings.has(meaning)) throw new Abandon();
  return meaning;
}

function refuseUndeclared(c: Context, name: Token): never {
  const { text } = name;
  if (c.doubtfulNames.has(text)) throw new Abandon();
  if (c.unit.functions.has(text)) c.fail(name, `'${text}' is a function, and must be called`);
  if (blockNamed(c, text)) c.fail(name, `'${text}' is the name of a block, not of its instance`);
  const rows = builtinVariables().get(text) ?? [];
  if (rows.length > 0) {
    const forStage = rows.find(({ gate }) => gate.stages.length === 0 || gate.stages.includes(c.language.stage));
    const stages = [...new Set(rows.flatMap(({ gate }) => gate.stages))];
    c.fail(name, c.refusal(`'${text}'`, forStage?.gate ?? { ...rows[0].gate, stages }));
  }
  const known = text.startsWith('gl') ? builtinVariables().keys() : c.scopes.namesOf('variable', 'member', 'instance');
  const hint = didYouMean(text, known);
  const keyword = keywords().get(text);
  if (!hint && keyword?.gate.api !== 'vulkan') refuseKeyword(c, name);
  return c.fail(name, `undeclared identifier '${text}'`, hint);
}

/** A built-in variable, constant or block instance, which is made when it is first named. */
export function builtinMeaning(c: Context, name: Token, text = name.text): Meaning | undefined {
  const meaning = c.builtins.get(text) ?? makeBuiltin(c, name, text);
  if (meaning) c.builtins.set(text, meaning);
  return meaning;
}

function makeBuiltin(c: Context, name: Token, text: string): Meaning | undefined {
  const mesh = meshBlock(c, text);
  if (mesh?.instance === text) return arrayedInstance(c, name, 'out', mesh.name, mesh.rows);
  if (name.text === 'gl_in' || name.text === 'gl_out') return perVertexInstance(c, name);
  if (name.text === 'gl_WorkGroupSize' && hasWorkgroups(c.language.stage)) return workgroupSize(c, name);
  const rows = builtinVariables().get(text);
  const row = rows?.find(({ gate }) => c.has(gate));
  if (!row)
    return c.followsGlslc && rows && /^gl_Frag(Color|Data)$/.test(name.text)
      ? oldColorOutput(c, name, rows[0])
      : undefined;
  const redeclared = row.inPerVertex ? c.unit.blocks.get('out gl_PerVertex') : undefined;
  if (redeclared) {
    c.fail(
      name,
      `'${name.text}' was left out of 'gl_PerVertex'`,
      noteAt(redeclared.location, 'which is declared here'),
    );
  }
  if (c.warnedExtensions.size > 0) c.noteUse(row.gate, name);
  const variable = row.make(c.limits, name);
  if (variable.perPrimitive) sizePerVertexArray(c, variable);
  const transposed = text.includes('3x4') ? builtinMeaning(c, name, text.replace('3x4', '')) : undefined;
  if (transposed?.kind === 'variable') defineAsTranspose(c, variable, reference(transposed.variable, name), name);
  if (variable.storage !== 'const') c.unit.variables.push(variable);
  return { kind: 'variable', variable };
}

/** Vulkan GLSL has neither `gl_FragColor` nor `gl_FragData`, but glslc takes them for an output at location 0. */
function oldColorOutput(c: Context, name: Token, row: BuiltinVariable): Meaning | undefined {
  if (!c.has({ ...row.gate, api: undefined })) return undefined;
  const variable = row.make(c.limits, name);
  variable.builtin = false;
  variable.layout.location = 0;
  c.unit.variables.push(variable);
  return { kind: 'variable', variable };
}

function perVertexInstance(c: Context, name: Token): Meaning | undefined {
  const storage = name.text === 'gl_in' ? 'in' : 'out';
  if (c.language.stage === 'mesh' || !isPerVertex(c.language.stage, storage)) return undefined;
  return arrayedInstance(c, name, storage, 'gl_PerVertex', perVertexMembers(c.language));
}

function arrayedInstance(
  c: Context,
  name: Token,
  storage: 'in' | 'out',
  blockName: string,
  rows: readonly BuiltinVariable[],
): Meaning {
  const members = rows.map((row) => row.make(c.limits, name));
  const block = { name: blockName, instanceName: name.text, packing: undefined, rank: 1, members, location: name };
  for (const member of members) {
    member.storage = storage;
    member.type = arrayType(member.type, 0);
    member.block = block;
    sizePerVertexArray(c, member);
    c.unit.variables.push(member);
  }
  return { kind: 'instance', block };
}

function workgroupSize(c: Context, name: Token): Meaning {
  const { localSize, localSizeIds } = c.unit.layout;
  if (!localSize) {
    c.reportMissing('layout', name, "'gl_WorkGroupSize' cannot be used before 'layout(local_size_x = ...) in;'");
    throw new Abandon();
  }
  const type = numericType('uint', 3);
  const variable = new Variable(name.text, type, localSizeIds ? 'spec-constant' : 'const', name);
  variable.builtin = true;
  variable.value = localSize;
  if (localSizeIds) {
    const operands = localSize.map((size, axis): Expression => {
      const constantId = localSizeIds[axis];
      if (constantId === undefined) return constant(uintType, [size], name);
      const component = new Variable(`${name.text}.${'xyz'[axis]}`, uintType, 'spec-constant', name);
      component.layout.constantId = constantId;
      component.value = [size];
      c.unit.variables.push(component);
      return reference(component, name);
    });
    variable.definition = { kind: 'construct', type, location: name, operands };
    c.unit.variables.push(variable);
  }
  return { kind: 'variable', variable };
}

export function reference(variable: Variable, location: SourceLocation): Expression {
  const { type, storage, value } = variable;
  variable.used = true;
  if (storage === 'const' && value) return constant(type, value, location);
  return { kind: 'variable', type: variable.block?.packing ? withoutLayout(type) : type, location, variable };
}

/** The variable that a member of an input or output block became. */
export function blockMember(c: Context, block: InterfaceBlock, name: Token): Variable {
  const found = block.members.find((member) => memberName(member) === name.text);
  if (found) return found;
  const hint = didYouMean(name.text, block.members.map(memberName));
  return c.fail(name, `block '${block.name}' has no member '${name.text}'`, hint);
}

/** A member's name without its block's. */
export function memberName({ name }: Variable): string {
  return name.slice(name.indexOf('.') + 1);
}
