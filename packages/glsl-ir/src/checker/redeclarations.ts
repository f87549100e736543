/** Declarations that amend a variable that already exists. */
import { memberCount, type Type } from '@tepui/core';
import { sameType } from '@tepui/core/unstable';
import { arrayBounds } from '../builtins/variable-rows.js';
import type { Variable } from '../ir/index.js';
import { gate, type Gate } from '../language/gate.js';
import { depthNames } from '../language/layout-names.js';
import type { Token } from '../source/token.js';
import type { Context } from './context.js';
import { checkLayoutPlace, checkLimit, refuseLayout } from './layout-qualifiers.js';
import { builtinMeaning, meaningOf } from './names.js';
import { allowOnly, applyKeywords, type Qualifiers } from './qualifiers.js';
import { setLayout } from './stage-layout.js';
import { applyCapture } from './transform-feedback.js';
import { quoted, sizedLike } from './types.js';
import { checkInvariant, checkVarying } from './varyings.js';
import { vendorBuiltinLayouts } from './vendor-qualifiers.js';

/** Gives a size to an array that was declared with none. */
export function resizeArray(c: Context, variable: Variable, type: Type, at: Token): void {
  const length = memberCount(type);
  if (length > 0 && length <= variable.highestIndex) {
    c.error(at, `'${variable.name}' cannot have size ${length}, since it was indexed by ${variable.highestIndex}`);
  }
  variable.type = type;
}

/** Checks the type that a built-in is declared anew with. */
export function checkBuiltinType(c: Context, name: Token, builtin: Type, declared: Type): void {
  if (!sameType(sizedLike(builtin, declared), sizedLike(declared, builtin))) {
    c.fail(name, `'${name.text}' has the type ${quoted(builtin)}, not ${quoted(declared)}`);
  }
  const bound = arrayBounds[name.text];
  if (bound) checkLimit(c, name, `the size of '${name.text}'`, memberCount(declared), bound);
}

/** The built-ins that may be declared anew, each where it has something to gain by that. */
// prettier-ignore
const redeclarable: readonly (readonly [RegExp, Gate])[] = [
  [/^gl_(TexCoord|ClipDistance|CullDistance|SampleMask|SampleMaskIn)$/, gate('')],
  [/^gl_(Front|Back|)(Secondary)?Color$/, gate('130 EXT_gpu_shader4')],
  [/^gl_FragCoord$/, gate('150 ARB_fragment_coord_conventions')],
  [/^gl_FragDepth$/, gate('420 ARB_conservative_depth EXT_conservative_depth')],
  [/^gl_FragStencilRef(ARB|AMD)$/, gate('')],
  [/^gl_Primitive\w+IndicesEXT$/, gate('')],
  [/^gl_Layer$/, gate('440 ARB_enhanced_layouts NV_viewport_array2')],
  [/^gl_(Position|PointSize)$/, gate('410 es310 ARB_separate_shader_objects EXT_separate_shader_objects')],
  [/^gl_(ViewportIndex|PrimitiveID|TessLevelOuter|TessLevelInner)$/, gate('440 ARB_enhanced_layouts')],
];

/** Gives false if `name` is no built-in. `declared` is the variable that the declaration would otherwise make. */
export function redeclareBuiltin(c: Context, q: Qualifiers, name: Token, declared: Variable): boolean {
  const meaning = builtinMeaning(c, name);
  if (meaning?.kind !== 'variable') return false;
  const { variable } = meaning;
  const { storage } = variable;
  const where = redeclarable.find(([pattern]) => pattern.test(name.text))?.[1];
  if (!where || variable.block) c.fail(name, `'${name.text}' is built in, and cannot be declared here`);
  if (!c.has(where)) c.fail(name, c.refusal(`declaring '${name.text}'`, where));
  if (declared.storage !== storage || (storage !== 'in' && storage !== 'out')) {
    c.fail(name, `'${name.text}' must be declared as a global '${storage}'`);
  }
  checkBuiltinType(c, name, variable.type, declared.type);
  checkLayoutPlace(c, q, storage);
  declared.builtin = true;
  declared.perPrimitive ||= variable.perPrimitive;
  // A control shader's layer is one for the whole patch, without saying so.
  declared.patch ||= variable.patch && name.text === 'gl_Layer';
  checkVarying(c, declared);
  const first = !c.unit.redeclared.has(variable);
  if (variable.type.kind === 'array') resizeArray(c, variable, sizedLike(declared.type, variable.type), name);
  else if (first && variable.used) c.error(name, `'${name.text}' cannot be declared after it is used`);
  applyKeywords(q, variable);
  applyBuiltinLayout(c, q, variable, name);
  c.unit.redeclared.add(variable);
  return true;
}

function applyBuiltinLayout(c: Context, q: Qualifiers, variable: Variable, at: Token): void {
  let allowed = /^(xfb_|stream)/;
  if (variable.name === 'gl_FragCoord') {
    allowed = /^(origin|pixel)_/;
    setLayout(c, 'originUpperLeft', q.item('origin_upper_left') !== undefined, at);
    setLayout(c, 'pixelCenterInteger', q.item('pixel_center_integer') !== undefined, at);
  } else if (variable.name === 'gl_FragDepth') {
    allowed = /^depth_/;
    setLayout(c, 'depth', q.choice(depthNames) ?? 'depth_any', at);
  } else if (variable.storage === 'out') {
    applyCapture(c, q, variable);
  }
  for (const { name, token } of q.layout) {
    if (!allowed.test(name) && !vendorBuiltinLayouts[variable.name]?.test(name))
      refuseLayout(c, token, `'${variable.name}'`);
  }
}

/** `invariant name;` or `precise name;`. */
export function requalify(c: Context, q: Qualifiers, name: Token): void {
  const meaning = meaningOf(c, name);
  if (meaning.kind !== 'variable') c.fail(name, `'${name.text}' is not a variable`);
  const { variable } = meaning;
  allowOnly(c, q, ['invariant', 'precise'], 'a variable that is already declared');
  if (q.get('invariant')) {
    if (!c.atGlobalScope) c.error(name, "'invariant' is not allowed inside a function");
    checkInvariant(c, variable, name);
  } else if (!c.atGlobalScope && !c.scopes.findInInnermost(name.text)) {
    c.error(name, `'${name.text}' can be made 'precise' only in the scope that declares it`);
  }
  if (variable.used) c.error(name, `'${name.text}' cannot be qualified after it is used`);
  applyKeywords(q, variable);
}
