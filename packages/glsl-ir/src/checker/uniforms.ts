/** The rules on uniforms outside blocks: values, samplers, images and atomic counters. */
import { Access, withoutArrays, type ImageType, type Type } from '@tepui/core';
import { containsType, counterBytes, flatLength, isOpaque, uniformLocationCount } from '@tepui/core/unstable';
import type { Variable } from '../ir/index.js';
import { features } from '../language/features.js';
import { formatNames } from '../language/layout-names.js';
import type { Context } from './context.js';
import { checkLimit, refuseLayout } from './layout-qualifiers.js';
import type { Qualifiers } from './qualifiers.js';
import { containsOpaque, quoted } from './types.js';

export function isStorageImage(type: Type): type is ImageType {
  return type.kind === 'image' && type.usage === 'storage' && type.dim !== 'subpass';
}

/** Whether a layout qualifier, which some uniforms may have, suits one of this type. */
function suits(name: string, element: Type): boolean {
  if (name === 'location') return element.kind !== 'counter';
  if (name === 'offset') return element.kind === 'counter';
  if (name === 'input_attachment_index') return element.kind === 'image' && element.dim === 'subpass';
  return formatNames.includes(name) ? isStorageImage(element) : isOpaque(element);
}

export function checkUniform(c: Context, q: Qualifiers, variable: Variable): void {
  const { type, layout, location: at } = variable;
  const element = withoutArrays(type);
  if (!containsOpaque(type)) c.require(features.looseUniforms, at);
  for (const { name, token } of q.layout) if (!suits(name, element)) refuseLayout(c, token, quoted(type));
  const location = q.item('location');
  if (location?.value !== undefined) {
    c.require(features.uniformLocations, location.token);
    layout.location = location.value;
    const limit = variable.subroutineType ? 'gl_MaxSubroutineUniformLocations' : 'gl_MaxUniformLocations';
    checkLimit(c, location.token, `'location = ${location.value}'`, location.value + uniformLocationCount(type), limit);
  }
  if (element.kind === 'struct' && containsType(element, (part) => part.kind === 'counter')) {
    c.error(at, 'a structure cannot hold an atomic counter');
  }
  if (element.kind === 'counter') placeCounter(c, q, variable);
  else if (isStorageImage(element)) applyBinding(c, q, variable, 'gl_MaxImageUnits');
  else applyBinding(c, q, variable, 'gl_MaxCombinedTextureImageUnits');
  if (isStorageImage(element)) applyFormat(c, q, variable, element);
  if (element.kind === 'image' && element.dim === 'subpass') {
    layout.inputAttachmentIndex = q.value('input_attachment_index');
    if (layout.inputAttachmentIndex === undefined)
      c.reportMissing('layout', at, "a subpass input needs an 'input_attachment_index'");
  }
}

/** Applies `set` and `binding`. In OpenGL each element of an array takes a binding, of those that `limit` counts. */
export function applyBinding(c: Context, q: Qualifiers, { layout, type }: Variable, limit: `gl_${string}`): void {
  const [set, binding] = [q.value('set'), q.item('binding')];
  if (set !== undefined) layout.set = set;
  if (binding?.value === undefined) return;
  layout.binding = binding.value;
  if (c.language.api === 'vulkan') return;
  checkLimit(c, binding.token, `'binding = ${binding.value}'`, binding.value + Math.max(flatLength(type), 1), limit);
}

function applyFormat(c: Context, q: Qualifiers, variable: Variable, image: ImageType): void {
  const { access, location } = variable;
  const format = q.choice(formatNames);
  if (!format) {
    if (c.language.es) c.reportMissing('layout', location, `an image needs a format in ${c.language.name}`);
    else if (!(access & Access.writeonly) && !c.doubtfulNames.has('layout'))
      c.require(features.formatlessLoads, location);
    return;
  }
  variable.layout.format = format;
  const texel = format.endsWith('ui') ? 'uint' : format.endsWith('i') ? 'int' : 'float';
  if (texel + (format.startsWith('r64') ? '64' : '') !== image.texel)
    c.error(location, `the format '${format}' does not suit ${quoted(image)}`);
  if (c.language.es && !/^r(32|64)/.test(format) && !(access & (Access.readonly | Access.writeonly))) {
    c.error(location, `an image of format '${format}' must be 'readonly' or 'writeonly' in ${c.language.name}`);
  }
}

/** Also serves a declaration with no name, which only sets the next offset. */
export function nextCounterOffset(c: Context, q: Qualifiers, size: number): number | undefined {
  const binding = q.item('binding');
  if (binding?.value === undefined) return undefined;
  checkLimit(c, binding.token, `'binding = ${binding.value}'`, binding.value + 1, 'gl_MaxAtomicCounterBindings');
  const { counterOffsets } = c.defaults;
  const offset = q.value('offset') ?? counterOffsets.get(binding.value) ?? 0;
  if (offset % counterBytes !== 0) {
    c.error(binding.token, `the offset of an atomic counter must be a multiple of ${counterBytes}`);
  }
  checkLimit(c, binding.token, `the offset ${offset}`, offset + size, 'gl_MaxAtomicCounterBufferSize');
  counterOffsets.set(binding.value, offset + size);
  return offset;
}

export function counterSize(type: Type): number {
  return counterBytes * flatLength(type);
}

function placeCounter(c: Context, q: Qualifiers, { layout, type, location }: Variable): void {
  if (counterSize(type) === 0) c.error(location, 'an array of atomic counters needs a size');
  layout.binding = q.value('binding');
  layout.offset = nextCounterOffset(c, q, counterSize(type));
  if (layout.binding === undefined) c.reportMissing('layout', location, "an atomic counter needs a 'binding'");
}
