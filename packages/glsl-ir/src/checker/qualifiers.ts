/** The qualifiers of one declaration, and the rules on them that do not depend on what is declared. */
import { Access, isNumeric, typeName, withoutArrays, type SourceLocation, type Type } from '@tepui/core';
import { isOpaque, joinAccess } from '@tepui/core/unstable';
import type { VerbatimVariable } from '@tepui/nir';
import { union } from '@tepui/nir/unstable';
import type { SpirvInstruction } from '../builtins/functions/signature.js';
import type { Interpolation, Precision, Variable } from '../ir/index.js';
import { features } from '../language/features.js';
import { scopedCoherence } from '../language/keywords.js';
import { payloadKeywords } from '../language/payload-keywords.js';
import { Token } from '../source/token.js';
import type { Context } from './context.js';
import type { LayoutItem } from './layout-qualifiers.js';
import { quoted } from './types.js';

// prettier-ignore
export type Category =
  | 'precise' | 'invariant' | 'interpolation' | 'layout' | 'auxiliary' | 'const' | 'storage' | 'precision' | 'memory'
  | 'subroutine' | 'nonuniform' | 'decoration' | 'instruction' | 'passing' | 'mode' | 'hint';

// prettier-ignore
const categories = new Map(Object.entries<Category>({
  precise: 'precise', invariant: 'invariant', layout: 'layout', const: 'const', subroutine: 'subroutine',
  smooth: 'interpolation', flat: 'interpolation', noperspective: 'interpolation', pervertexEXT: 'interpolation',
  centroid: 'auxiliary', sample: 'auxiliary', patch: 'auxiliary', perprimitiveEXT: 'auxiliary',
  in: 'storage', out: 'storage', inout: 'storage', uniform: 'storage', buffer: 'storage', shared: 'storage',
  attribute: 'storage', varying: 'storage',
  lowp: 'precision', mediump: 'precision', highp: 'precision',
  coherent: 'memory', volatile: 'memory', restrict: 'memory', readonly: 'memory', writeonly: 'memory',
  ...Object.fromEntries(scopedCoherence.split(' ').map((name) => [name, 'memory'])),
  nonuniformEXT: 'nonuniform', shadercallcoherent: 'memory',
  ...Object.fromEntries([...payloadKeywords.keys()].map((name) => [name, 'storage'])),
  pervertexNV: 'interpolation', nontemporal: 'hint',
  __explicitInterpAMD: 'decoration', tileImageEXT: 'storage', spirv_storage_class: 'storage',
  spirv_decorate: 'decoration', spirv_decorate_id: 'decoration', spirv_decorate_string: 'decoration',
  spirv_instruction: 'instruction', spirv_by_reference: 'passing', spirv_literal: 'passing',
  spirv_execution_mode: 'mode', spirv_execution_mode_id: 'mode',
}));

function categoryOf({ text }: Token): Category {
  const category = categories.get(text);
  if (!category) throw new TypeError(`'${text}' is no qualifier`);
  return category;
}

/** The order that versions before 4.20 and ES 3.10 insist on. The categories not here may stand anywhere. */
const fixedOrder: readonly Category[] = [
  'precise',
  'invariant',
  'interpolation',
  'auxiliary',
  'const',
  'storage',
  'precision',
];

export class Qualifiers {
  readonly words: Token[] = [];
  /** The category of each of `words`. */
  readonly categories: Category[] = [];
  readonly layout: LayoutItem[] = [];
  /** The types in `subroutine(...)`. */
  readonly subroutineTypes: Token[] = [];
  access = 0;
  spirv: VerbatimVariable | undefined = undefined;
  /** By a decoration, and not by the keyword. */
  isInvariant = false;
  instruction: Omit<SpirvInstruction, 'operands'> | undefined = undefined;

  /** The qualifier of a category, if there is one. */
  get(category: Category): Token | undefined {
    for (let i = 0; i < this.words.length; i++) if (this.categories[i] === category) return this.words[i];
    return undefined;
  }

  get precision(): Precision | undefined {
    return this.get('precision')?.text as Precision | undefined;
  }

  /** A layout qualifier. The last of one name counts. */
  item(name: string): LayoutItem | undefined {
    for (let i = this.layout.length - 1; i >= 0; i--) if (this.layout[i].name === name) return this.layout[i];
    return undefined;
  }

  value(name: string): number | undefined {
    return this.item(name)?.value;
  }

  /** The last of some layout qualifiers that exclude each other. */
  choice<Name extends string>(names: readonly Name[]): Name | undefined {
    if (this.layout.length === 0) return undefined;
    return this.layout.findLast((item) => names.includes(item.name as Name))?.name as Name | undefined;
  }
}

const narrowCoherence: Readonly<Partial<Record<string, number>>> = {
  workgroupcoherent: Access.inWorkgroup,
  subgroupcoherent: Access.inWorkgroup,
  nonprivate: Access.byBarriers,
};

function accessBits({ text }: Token): number {
  return text in Access ? Access[text as keyof typeof Access] : Access.coherent | (narrowCoherence[text] ?? 0);
}

/** Takes away a memory qualifier that is allowed on a declaration, but changes nothing there. */
export function dropQualifier(q: Qualifiers, text: string): void {
  const index = q.words.findIndex((word) => word.text === text);
  if (index < 0) return;
  q.access &= ~accessBits(q.words.splice(index, 1)[0]);
  q.categories.splice(index, 1);
}

/** `restrict` on a buffer reference is only a promise, and a texture never changes, so it needs no ordering. */
export function dropIdleQualifiers(q: Qualifiers, declared: Type): void {
  if (q.access === 0) return;
  const type = withoutArrays(declared);
  if (type.kind === 'pointer') dropQualifier(q, 'restrict');
  if (type.kind === 'image' && type.usage !== 'storage') dropQualifier(q, 'nonprivate');
}

export function addQualifier(c: Context, q: Qualifiers, word: Token): void {
  const category = categoryOf(word);
  // No result depends on `nontemporal`.
  if (category === 'hint') return;
  const earlier = category === 'decoration' ? undefined : q.get(category);
  if (category === 'precise') c.unit.usesPrecise = true;
  if (category === 'memory') {
    q.access = joinAccess(q.access, accessBits(word));
    if (word.text === 'devicecoherent') c.unit.layout.deviceScope = true;
  } else if (category === 'nonuniform') {
    q.access |= Access.nonUniform;
  } else if (earlier && category === 'layout') {
    c.require(features.severalLayouts, word);
  } else if (earlier?.text === 'varying' && word.text === 'out') {
    c.require(features.varyingOut, word);
    q.words[q.words.indexOf(earlier)] = word;
    return;
  } else if (earlier && c.followsGlslc && [earlier.text, word.text].sort().join() === 'in,out') {
    q.words[q.words.indexOf(earlier)] = new Token(word.kind, 'inout', word.source, word.offset, word.flags);
    return;
  } else if (earlier) {
    c.error(
      word,
      earlier.text === word.text ? `duplicate '${word.text}'` : `'${word.text}' conflicts with '${earlier.text}'`,
    );
  }
  if (q.words.length > 0 && !c.has(features.freeQualifierOrder)) checkOrder(c, q, word);
  q.words.push(word);
  q.categories.push(category);
}

function checkOrder(c: Context, q: Qualifiers, word: Token): void {
  const category = categoryOf(word);
  const rank = fixedOrder.indexOf(category === 'layout' ? 'interpolation' : category);
  const later = rank < 0 ? undefined : q.words.find((other) => fixedOrder.indexOf(categoryOf(other)) > rank);
  if (later) c.require(features.freeQualifierOrder, word, `'${word.text}' after '${later.text}'`);
}

/** Reports each qualifier that is not of the `allowed` categories. `subject` has its article. */
export function allowOnly(c: Context, q: Qualifiers, allowed: readonly Category[], subject: string): void {
  for (let i = 0; i < q.words.length; i++) {
    if (!allowed.includes(q.categories[i])) c.error(q.words[i], `'${q.words[i].text}' is not allowed on ${subject}`);
  }
}

/** Sets on `variable` what the keywords among the qualifiers say, but for its storage and precision. */
export function applyKeywords(q: Qualifiers, variable: Variable): void {
  variable.access |= q.access;
  variable.invariant ||= q.isInvariant;
  if (q.spirv)
    variable.layout.spirv = { ...q.spirv, decorations: union(variable.layout.spirv?.decorations, q.spirv.decorations) };
  for (let i = 0; i < q.words.length; i++) {
    const { text } = q.words[i];
    if (q.categories[i] === 'interpolation') variable.interpolation = text.replace(/EXT|NV/, '') as Interpolation;
    else if (text === 'centroid' || text === 'sample') variable.sampling = text;
    else if (text === 'patch' || text === 'invariant' || text === 'precise') variable[text] = true;
    else if (text === 'perprimitiveEXT') variable.perPrimitive = true;
    else if (text === 'const') variable.readOnly = true;
  }
}

/** The name under which the default precision of `type` is kept, if such a type has a precision. */
function precisionKey(type: Type): string | undefined {
  if (type.kind === 'abstract') return undefined;
  if (isOpaque(type)) return `precision ${typeName(type)}`;
  if (!isNumeric(type) || type.bitSize !== 32) return undefined;
  return type.class === 'float' ? 'precision float' : 'precision int';
}

function predeclaredPrecision(c: Context, key: string): Precision | undefined {
  const fragment = c.language.stage === 'fragment';
  if (key === 'precision float') return fragment ? undefined : 'highp';
  if (key === 'precision int') return fragment ? 'mediump' : 'highp';
  if (key === 'precision atomic_uint') return 'highp';
  return key === 'precision sampler2D' || key === 'precision samplerCube' ? 'lowp' : undefined;
}

/** The precision of a declaration, where that has a meaning. */
export function precisionOf(c: Context, q: Qualifiers, declared: Type, at: SourceLocation): Precision | undefined {
  const { es, api } = c.language;
  const { precision } = q;
  if (!precision && !es && !c.hasDefaultPrecisions) return undefined;
  const type = withoutArrays(declared);
  const key = precisionKey(type);
  if (!key) {
    const isSizedNumber = isNumeric(type) && type.class !== 'bool';
    if (precision && !isSizedNumber) c.error(at, `'${precision}' is not allowed on ${quoted(type)}`);
    return undefined;
  }
  // A separate texture with no default of its own has that of the sampler of its shape.
  const samplerKey = type.kind === 'image' ? key.replace('texture', 'sampler') : key;
  const meaning = (c.scopes.find(key) ?? c.scopes.find(samplerKey))?.meaning;
  const found = precision ?? (meaning?.kind === 'precision' ? meaning.precision : undefined);
  if (!es) return api === 'vulkan' ? found : undefined;
  const result = found ?? predeclaredPrecision(c, samplerKey);
  if (!result) {
    const hint = `give it one, or set a default: ${key.replace(' ', ' mediump ')};`;
    c.reportMissing('precision', at, `${quoted(type)} has no default precision here`, hint);
  }
  if (type.kind === 'counter' && result && result !== 'highp') c.error(at, "'atomic_uint' can only be 'highp'");
  return result;
}

export function setDefaultPrecision(c: Context, precision: Precision, type: Type, at: Token): void {
  const key = isOpaque(type) || (type.kind === 'scalar' && type.class !== 'uint') ? precisionKey(type) : undefined;
  if (!key) c.fail(at, `only 'float', 'int' and opaque types have a default precision, not ${quoted(type)}`);
  if (type.kind === 'counter' && precision !== 'highp' && c.language.es) {
    c.error(at, "'atomic_uint' can only be 'highp'");
  }
  c.hasDefaultPrecisions = true;
  c.scopes.add(key, { kind: 'precision', precision }, at);
}
