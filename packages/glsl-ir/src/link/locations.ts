/** The rules on inputs and outputs that were given the same location. */
import { isNumeric, locationCount, withoutArrays, type NumericType } from '@tepui/core';
import { flatLength } from '@tepui/core/unstable';
import { elementAt, withElement } from '../checker/types.js';
import type { Variable } from '../ir/index.js';
import type { Language } from '../language/language.js';
import type { Reporter } from '../source/reporter.js';
import { differingAspect, ownType, varyingAspects, type Aspect } from './declarations.js';
import type { MergedStage } from './merge.js';
import { reportMismatch } from './mismatch.js';

/** No driver has this many. The limits of the driver at hand are checked when locations are assigned. */
const mostLocations = 4096;
const wholeLocation = 0b1111;

const numberAspect: Aspect = [
  'kind of number',
  ({ type }) => {
    const { class: numberClass, bitSize } = withoutArrays(type) as NumericType;
    return `${numberClass === 'float' ? 'float' : 'integer'}${bitSize}`;
  },
];

const rateAspect: Aspect = ["'perprimitiveEXT'", ({ perPrimitive }) => perPrimitive];

/** The components that a variable takes at each of its locations, as bit masks. */
function footprint(variable: Variable, first: number): { location: number; mask: number }[] {
  const { block, perVertex, layout } = variable;
  const type = block ? ownType(variable) : elementAt(variable.type, Number(perVertex));
  const element = withoutArrays(type);
  const width = isNumeric(element) ? element.rows * (element.bitSize === 64 ? 2 : 1) : 4;
  const masks = width > 4 ? [wholeLocation, (1 << (width - 4)) - 1] : [((1 << width) - 1) << (layout.component ?? 0)];
  const copies = block ? flatLength(elementAt(withElement(variable.type, element, block.rank), Number(perVertex))) : 1;
  const stride = block?.members.reduce((sum, member) => sum + locationCount(ownType(member)), 0) ?? 0;
  const count = locationCount(type);
  const taken: { location: number; mask: number }[] = [];
  for (let i = 0; i < Math.min(copies * count, mostLocations); i++) {
    taken.push({ location: first + Math.floor(i / count) * stride + (i % count), mask: masks[i % masks.length] });
  }
  return taken;
}

/** Whether the locations of each direction ascend with no two variables at one, as in most shaders. */
function ascendApart(variables: readonly Variable[]): boolean {
  const firstFree = { in: 0, out: 0 };
  for (const { storage, layout, type, block } of variables) {
    if ((storage !== 'in' && storage !== 'out') || layout.location === undefined) continue;
    if (block || layout.location < firstFree[storage]) return false;
    firstFree[storage] = layout.location + locationCount(type);
  }
  return true;
}

export function checkLocations({ stage, variables }: MergedStage, language: Language, reporter: Reporter): void {
  if (ascendApart(variables)) return;
  const occupants = new Map<number, { variable: Variable; mask: number }[]>();
  for (const variable of variables) {
    const { storage, layout } = variable;
    if ((storage !== 'in' && storage !== 'out') || layout.location === undefined) continue;
    // Desktop OpenGL lets attributes alias, as long as no path through the shader reads two of them.
    if (stage === 'vertex' && storage === 'in' && !language.es && language.api === 'opengl') continue;
    for (const { location, mask } of footprint(variable, layout.location)) {
      const key = (location * 2 + (layout.index ? 1 : 0)) * 2 + Number(storage === 'out');
      const others = occupants.get(key);
      occupants.set(key, others ? [...others, { variable, mask }] : [{ variable, mask }]);
      if (!others) continue;
      const overlapped = others.find((other) => other.mask & mask);
      const other = (overlapped ?? others[0]).variable;
      const difference = differingAspect(other, variable, [numberAspect, rateAspect, ...varyingAspects]);
      if (!overlapped && !difference) continue;
      const clash = overlapped
        ? `overlaps '${other.name}' at`
        : `${difference ?? ''} than '${other.name}', with which it shares`;
      reportMismatch(reporter, other, variable, `${clash} location ${location}`);
      break;
    }
  }
}
