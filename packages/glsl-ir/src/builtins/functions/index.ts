/** The built-in functions of every version and extension. A name's overloads are made when it is first asked for. */
import type { Language } from '../../language/language.js';
import { rayFunctionRows } from '../ray-rows.js';
import { imageEntries } from './images.js';
import { invocationRows } from './invocation-rows.js';
import { entriesOf } from './notation.js';
import { numericRows } from './numeric-rows.js';
import type { BuiltinSignature, Expansion } from './signature.js';
import { textureEntries } from './textures.js';
import { vendorFunctionNames, vendorOverloads } from './vendor-rows.js';

export type { BuiltinParameter, BuiltinSignature, Demand } from './signature.js';

interface Overloads {
  readonly expansions: Expansion[];
  signatures: readonly BuiltinSignature[] | undefined;
}

let catalogue: Map<string, Overloads> | undefined;

function byName(): ReadonlyMap<string, Overloads> {
  if (catalogue) return catalogue;
  catalogue = new Map();
  const entries = [
    ...entriesOf(numericRows, 'numeric'),
    ...entriesOf(invocationRows(), 'invocation'),
    ...entriesOf(rayFunctionRows(), 'invocation'),
    ...textureEntries(),
    ...imageEntries(),
  ];
  for (const [names, expand] of entries) {
    for (const name of names.split(' ')) {
      const overloads = catalogue.get(name) ?? { expansions: [], signatures: undefined };
      overloads.expansions.push(expand);
      catalogue.set(name, overloads);
    }
  }
  return catalogue;
}

export function builtinFunctionNames(): string[] {
  return [...new Set([...byName().keys(), ...vendorFunctionNames()])];
}

/** Every overload of `name`, in any language. */
export function builtinOverloads(name: string): readonly BuiltinSignature[] {
  const overloads = byName().get(name);
  if (!overloads) return vendorOverloads(name);
  return (overloads.signatures ??= [
    ...overloads.expansions.flatMap((expand) => expand(name)),
    ...vendorOverloads(name),
  ].map(inOneShape));
}

/** The tables leave out what does not apply, and V8 is slow to read objects of many shapes. */
function inOneShape(signature: BuiltinSignature): BuiltinSignature {
  const parameters = signature.parameters.map(({ type, direction, demand, role, access }) => {
    return { type, direction, demand, role, access };
  });
  return Object.assign(signature, { parameters });
}

export function isAvailable(signature: BuiltinSignature, language: Language): boolean {
  for (const gate of signature.gates) if (!language.allows(gate)) return false;
  return true;
}

export function availableOverloads(name: string, language: Language): BuiltinSignature[] {
  return builtinOverloads(name).filter((signature) => isAvailable(signature, language));
}
