/** Turns vendors' qualifiers into the verbatim SPIR-V that they stand for. */
import { declareVerbatim } from '@tepui/nir/unstable';
import { vendorLayoutRows } from '../language/vendor-layouts.js';
import { explicitVertex, needsOf, tileImage } from '../language/vendor-needs.js';
import type { Token } from '../source/token.js';
import type { Context } from './context.js';
import type { LayoutItem } from './layout-qualifiers.js';
import type { Qualifiers } from './qualifiers.js';
import { addDecoration } from './verbatim.js';

/** The layout qualifiers that only a redeclaration of one built-in takes. */
export const vendorBuiltinLayouts: Readonly<Partial<Record<string, RegExp>>> = {
  gl_Layer: /^(viewport_relative|secondary_view_offset)$/,
  gl_SampleMask: /^override_coverage$/,
  gl_FragStencilRefARB: /^stencil_ref_/,
  gl_FragStencilRefAMD: /^stencil_ref_/,
};

/** Three qualifiers give the operands of one mode. */
function setTileRate(c: Context, { name, token, value = 1 }: LayoutItem): void {
  const { layout } = c.unit;
  const axis = 'xyz'.indexOf(name['shading_rate_'.length]);
  if (value === 0 || (axis < 2 && !Number.isInteger(Math.log2(value)))) {
    c.error(token, `'${name}' must be ${axis < 2 ? 'a power of two' : 'at least 1'}`);
  }
  const modes = layout.spirv?.modes ?? [];
  const earlier = modes.find((mode) => mode.name === 'TileShadingRateQCOM');
  const mode = { name: 'TileShadingRateQCOM', literals: (earlier?.literals ?? [1, 1, 1]).with(axis, value) };
  layout.spirv = { ...layout.spirv, modes: [...modes.filter((other) => other !== earlier), mode] };
}

export function applyVendorLayout(c: Context, q: Qualifiers, item: LayoutItem): void {
  const { layout } = c.unit;
  const positionIn = (names: string) => names.replaceAll('=', '').split(' ').indexOf(item.name);
  const row = vendorLayoutRows.find(([names]) => positionIn(names) >= 0);
  if (!row) return;
  const [names, , places, spirvNames, needs] = row;
  const name = spirvNames.split(' ').at(positionIn(names)) ?? spirvNames;
  declareVerbatim(layout, needsOf(needs));
  if (name === 'TileShadingRateQCOM') setTileRate(c, item);
  else if (name === 'TileAttachmentQCOM') q.spirv = { ...q.spirv, storageClass: name };
  else if (places.includes('default')) declareVerbatim(layout, { modes: [{ name }] });
  else addDecoration(q, item.token, { name, literals: item.value === undefined ? [] : [item.value] });
  // Vulkan has coverage after the depth test only with early tests.
  if (name === 'PostDepthCoverage') layout.earlyFragmentTests = true;
}

export function applyVendorKeyword(c: Context, q: Qualifiers, word: Token): void {
  if (word.text === '__explicitInterpAMD') {
    declareVerbatim(c.unit.layout, needsOf(explicitVertex));
    addDecoration(q, word, { name: 'ExplicitInterpAMD' });
  } else if (word.text === 'tileImageEXT') {
    declareVerbatim(c.unit.layout, needsOf(tileImage('Color')));
    q.spirv = { ...q.spirv, storageClass: 'TileImageEXT' };
  }
}
