/** Interface blocks: what all kinds share, and those that live in memory. */
import { Access, layOut, structType } from '@tepui/core';
import type { Packing, PointerType, StructField, StructType, Type } from '@tepui/core';
import { alignUp, joinAccess, voidType } from '@tepui/core/unstable';
import { Variable, type InterfaceBlock } from '../ir/index.js';
import { features } from '../language/features.js';
import { packingNames } from '../language/layout-names.js';
import { noteAt } from '../source/reporter.js';
import type { Token } from '../source/token.js';
import { isRelaxed } from '../to-nir/precision.js';
import { arrayOf, type Dimension } from './array-sizes.js';
import { isMemoryStorage, type Context, type MemoryStorage } from './context.js';
import { containsCooperative } from './cooperative-types.js';
import { declareIoBlock } from './io-blocks.js';
import { checkLayoutPlace, refuseLayout } from './layout-qualifiers.js';
import { checkName, declareName, refuseRedeclaration, typeNamed } from './names.js';
import { declarePayloadBlock, payloadStorage } from './payloads.js';
import { allowOnly, dropQualifier, precisionOf, type Category, type Qualifiers } from './qualifiers.js';
import { isRowMajor } from './stage-layout.js';
import { checkMembers } from './structs.js';
import { containsOpaque, elementAt, isUnsized, quoted } from './types.js';
import { applyBinding } from './uniforms.js';
import type { Declarator } from './variables.js';
import { applyVerbatimStorage, verbatimField } from './verbatim.js';

export interface BlockDeclaration {
  readonly qualifiers: Qualifiers;
  readonly name: Token;
  readonly members: readonly Declarator[];
  readonly instance: Token | undefined;
  readonly dimensions: readonly Dimension[];
}

type BlockStorage = 'in' | 'out' | MemoryStorage;

const onIo: readonly Category[] = [
  'storage',
  'layout',
  'interpolation',
  'auxiliary',
  'invariant',
  'precise',
  'decoration',
];
const allowed: Readonly<Record<BlockStorage, readonly Category[]>> = {
  in: onIo,
  out: onIo,
  uniform: ['storage', 'layout', 'decoration'],
  buffer: ['storage', 'layout', 'memory', 'decoration'],
  shared: ['storage', 'layout', 'memory'],
};

export function declareBlock(c: Context, declaration: BlockDeclaration): void {
  const { qualifiers: q, name, members } = declaration;
  const word = q.get('storage');
  const payload = word && c.atGlobalScope ? payloadStorage(c, word) : undefined;
  if (payload) {
    declarePayloadBlock(c, declaration, payload);
    return;
  }
  // A block of a verbatim storage class is laid out as a buffer is.
  const storage = q.spirv?.storageClass === undefined ? word?.text : 'buffer';
  if (storage !== 'in' && storage !== 'out' && !isMemoryStorage(storage)) {
    c.fail(name, "a block must be 'in', 'out', 'uniform' or 'buffer'");
  }
  if (!c.atGlobalScope) c.fail(name, 'a block cannot be declared inside a function');
  if (storage === 'shared') checkSharedBlock(c, declaration);
  if (storage === 'uniform') dropFromUniform(c, q);
  allowOnly(c, q, allowed[storage], `a block that is '${storage}'`);
  checkLayoutPlace(c, q, `${storage}-block`);
  if (c.language.es && declaration.dimensions.length > 1 && storage !== 'in' && storage !== 'out') {
    c.error(name, 'there are no arrays of arrays of blocks in GLSL ES');
  }
  checkMembers(c, members, name);
  for (const member of members) checkMember(c, member, storage);
  const key = `${storage} ${name.text}`;
  const earlier = c.unit.blocks.get(key) ?? c.scopes.find(name.text) ?? c.unit.functions.get(name.text)?.[0];
  if (q.item('buffer_reference')) {
    defineReference(c, declaration);
    // With an instance name, glslc also declares an ordinary buffer of these members.
    if (declaration.instance && c.followsGlslc) declareMemoryBlock(c, declaration, 'buffer');
    return;
  }
  if (earlier) refuseRedeclaration(c, name, earlier.location);
  const isIo = storage === 'in' || storage === 'out';
  const block = isIo ? declareIoBlock(c, declaration, storage) : declareMemoryBlock(c, declaration, storage);
  c.unit.blocks.set(key, block);
  if (!c.blocksByName.has(name.text)) c.blocksByName.set(name.text, block);
}

/** A uniform block never changes, so no memory qualifier means anything on it. glslc lets these pass. */
function dropFromUniform(c: Context, q: Qualifiers): void {
  if (!q.get('memory')) return;
  dropQualifier(q, 'nonprivate');
  if (c.followsGlslc) for (const text of ['readonly', 'restrict', 'coherent', 'volatile']) dropQualifier(q, text);
}

function checkSharedBlock(c: Context, { name, members, dimensions }: BlockDeclaration): void {
  c.require(features.sharedBlocks, name);
  if (!['compute', 'task', 'mesh'].includes(c.language.stage)) c.fail(name, 'this stage has no shared memory');
  if (dimensions.length > 0) c.fail(name, 'a shared block cannot be an array');
  const unsized = members.find(({ type }) => isUnsized(type));
  if (unsized) c.fail(unsized.name, misplacedRuntimeArray);
}

function checkMember(c: Context, { qualifiers: q, name, type }: Declarator, storage: BlockStorage): void {
  if (q.words.length > 0) {
    if (storage === 'uniform') dropFromUniform(c, q);
    allowOnly(c, q, [...allowed[storage], 'precision', 'precise'], `a member of a block that is '${storage}'`);
    checkLayoutPlace(c, q, `${storage}-member`);
    const own = q.get('storage');
    if (own && own.text !== storage) c.error(own, `'${own.text}' is not allowed in a block that is '${storage}'`);
  }
  if (containsOpaque(type)) c.fail(name, `a block cannot hold the opaque type ${quoted(type)}`);
  if (containsCooperative(type)) c.fail(name, `a block cannot hold ${quoted(type)}`);
  if (isUnsized(elementAt(type, 1))) c.fail(name, 'only the outermost dimension of an array may lack a size');
}

export const misplacedRuntimeArray = 'only the last member of a buffer may be an array with no size';

/** `shared` and `packed` leave the layout to us. */
export function layoutRules(packing: NonNullable<InterfaceBlock['packing']>): Packing {
  return packing === 'shared' || packing === 'packed' ? 'std140' : packing;
}

function declareMemoryBlock(c: Context, declaration: BlockDeclaration, storage: MemoryStorage): InterfaceBlock {
  const { qualifiers: q, name, instance, dimensions } = declaration;
  const pushed = q.item('push_constant');
  const record = q.item('shaderRecordEXT');
  checkName(c, name);
  if (storage === 'uniform') c.require(features.uniformBlocks, name);
  if (instance) c.require(features.instanceNames, instance);
  const packing = q.choice(packingNames) ?? (pushed ? 'std430' : c.defaults.packing[storage]);
  if (packing === 'std430' && storage === 'uniform' && !pushed) c.require(features.std430Uniforms, name);
  const type = arrayOf(c, blockContents(c, declaration, storage, packing).type, dimensions);
  if (isUnsized(c.language.api === 'vulkan' ? elementAt(type, 1) : type)) {
    c.fail(name, 'this array of blocks needs a size');
  }

  const variable = new Variable(name.text, type, pushed ? 'push-constant' : record ? 'shader-record' : storage, name);
  const members = declaration.members.map((member) => {
    const declared = new Variable(member.name.text, member.type, variable.storage, member.name);
    declared.precision = precisionOf(c, member.qualifiers, member.type, member.name);
    if (c.followsGlslc) declared.highestIndex = 0;
    return declared;
  });
  const block = {
    name: name.text,
    instanceName: instance?.text,
    packing,
    rank: dimensions.length,
    members,
    location: name,
  };
  variable.block = block;
  variable.access = q.access;
  if (storage !== 'shared')
    applyBinding(
      c,
      q,
      variable,
      storage === 'uniform' ? 'gl_MaxUniformBufferBindings' : 'gl_MaxShaderStorageBufferBindings',
    );
  const unbound = pushed ?? record;
  if (unbound) checkUnboundBlock(c, declaration, variable, unbound.token);
  if (q.spirv?.storageClass !== undefined) applyVerbatimStorage(c, q, variable);
  else if (q.spirv) variable.layout.spirv = q.spirv;
  if (instance) declareName(c, instance, { kind: 'variable', variable });
  else declaration.members.forEach((member, field) => declareName(c, member.name, { kind: 'member', variable, field }));
  c.unit.variables.push(variable);
  return block;
}

/** Push constants and a shader record have no descriptor. */
function checkUnboundBlock(
  c: Context,
  { qualifiers: q, dimensions }: BlockDeclaration,
  own: Variable,
  at: Token,
): void {
  const subject = own.storage === 'push-constant' ? 'push constants' : 'shader record data';
  const misplaced = q.item('binding') ?? q.item('set');
  if (misplaced) refuseLayout(c, misplaced.token, subject);
  if (dimensions.length > 0) c.error(at, `${subject} cannot be an array of blocks`);
  const earlier = c.unit.variables.find(({ storage }) => storage === own.storage);
  if (earlier) {
    c.error(at, `a stage has only one block of ${subject}`, noteAt(earlier.location, 'the first is here'));
  }
}

/** The structure of a block's members, laid out, and the offset at which the last one ends. */
function blockContents(
  c: Context,
  { qualifiers: block, name: blockName, members, instance }: BlockDeclaration,
  storage: MemoryStorage,
  packing: NonNullable<InterfaceBlock['packing']>,
): { type: StructType; end: number } {
  const rules = layoutRules(packing);
  const blockAlign = alignmentOf(c, block, rules === packing);
  const blockIsRowMajor = isRowMajor(block) ?? c.defaults.rowMajor[storage];
  let end = 0;
  const fields = members.map(({ qualifiers: q, name, type }, index): StructField => {
    if (instance) checkName(c, name);
    if (isUnsized(type) && storage === 'uniform') c.require(features.implicitArraySize, name);
    // In desktop OpenGL, and for glslc, an unsized array need not be last, since linking may size it from its indices.
    if (
      isUnsized(type) &&
      storage === 'buffer' &&
      index < members.length - 1 &&
      (c.language.es || (c.language.api === 'vulkan' && !c.followsGlslc) || block.item('buffer_reference'))
    ) {
      c.error(name, misplacedRuntimeArray);
    }
    const rowMajor = isRowMajor(q) ?? blockIsRowMajor;
    const align = alignmentOf(c, q, rules === packing) ?? blockAlign;
    const offset = q.item('offset');
    const natural = layOut(type, rules, rowMajor);
    if (offset?.value !== undefined) {
      if (c.language.api !== 'vulkan') c.require(features.memberOffsets, offset.token);
      const subject = `'offset = ${offset.value}'`;
      if (rules !== packing) c.reportMissing('layout', offset.token, `${subject} needs 'std140' or 'std430'`);
      if (offset.value % natural.align !== 0) {
        c.error(offset.token, `${subject} must be a multiple of ${natural.align}`);
      }
      if (offset.value < end) c.error(offset.token, `${subject} lies before the end of the previous member, at ${end}`);
    }
    end = alignUp(offset?.value ?? end, Math.max(natural.align, align ?? 1)) + natural.size;
    const access = joinAccess(q.access, block.access);
    if (access & Access.writeonly) c.hasWriteOnlyBuffers = true;
    const precise = q.get('precise') !== undefined;
    const mediump = isRelaxed(precisionOf(c, q, type, name)) || undefined;
    const field = { name: name.text, type, offset: offset?.value, align, rowMajor, access, precise, mediump };
    return q.spirv ? { ...field, ...verbatimField(c, q, name) } : field;
  });
  return { type: layOut(structType(blockName.text, fields), rules).type as StructType, end };
}

function alignmentOf(c: Context, q: Qualifiers, hasStandardLayout: boolean): number | undefined {
  const align = q.item('align');
  if (align?.value === undefined) return undefined;
  if (!hasStandardLayout) c.reportMissing('layout', align.token, "'align' needs 'std140' or 'std430'");
  if (Number.isInteger(Math.log2(align.value))) return align.value;
  return c.fail(align.token, `'align = ${align.value}' must be a power of two`);
}

/** Declares the type of a buffer reference, which its own members may then use. */
export function declareReference(c: Context, name: Token): void {
  if (typeNamed(c, name.text)?.kind === 'pointer') return;
  const { referencedBlocks } = c;
  const target = (): Type => referencedBlocks.get(name.text) ?? voidType;
  const type: PointerType = { kind: 'pointer', name: name.text, target };
  declareName(c, name, { kind: 'type', type });
}

function defineReference(c: Context, declaration: BlockDeclaration): void {
  const { qualifiers: q, name, instance } = declaration;
  if (instance && !c.followsGlslc) c.error(instance, 'a buffer reference declares a type, and has no instance');
  if (c.referencedBlocks.has(name.text)) c.error(name, `the members of '${name.text}' are already declared`);
  const packing = q.choice(packingNames) ?? c.defaults.packing.buffer;
  const { type, end } = blockContents(c, declaration, 'buffer', packing);
  c.referencedBlocks.set(name.text, type);
  if (declaration.members.some((member) => isUnsized(member.type))) return;
  c.referenceStrides.set(name.text, alignUp(end, Math.max(q.value('buffer_reference_align') ?? 16, 1)));
}
