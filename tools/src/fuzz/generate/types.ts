import { arrayType, memberCount, memberType, numericType, structType, typeName } from '@tepui/core';
import type { StructType, Type } from '@tepui/core';
import { times, type Random } from '../random.js';

export type Base = 'int' | 'uint' | 'float' | 'bool';
export const allBases: readonly Base[] = ['int', 'uint', 'float', 'bool'];

/** The types of one program. */
export class Types {
  readonly structs: StructType[] = [];

  constructor(private readonly random: Random) {}

  any(bases: readonly Base[], depth: number): Type {
    const { random } = this;
    const kind = random.below(depth > 0 ? 12 : 9);
    if (kind === 11) return this.struct(bases, depth - 1);
    if (kind >= 9) return arrayType(this.any(bases, depth - 1), random.between(1, 4));
    if (kind === 8 && bases.includes('float')) return numericType('float', random.between(2, 4), random.between(2, 4));
    return numericType(random.pick(bases), kind < 4 ? 1 : random.between(2, 4));
  }

  struct(bases: readonly Base[], depth: number, fieldCount = this.random.between(1, 3)): StructType {
    const fields = times(fieldCount, (index) => ({ name: `m${index}`, type: this.any(bases, depth) }));
    const type = structType(`S${this.structs.length}`, fields);
    this.structs.push(type);
    return type;
  }

  declarations(): string[] {
    return this.structs.map(({ name, fields }) => {
      return `struct ${name} { ${fields.map((field) => `${typeName(field.type)} ${field.name};`).join(' ')} };`;
    });
  }
}

/** How to name each scalar of the value `name`. */
export function scalarsOf(name: string, type: Type): string[] {
  if (type.kind === 'scalar') return [name];
  return times(memberCount(type), (index) => {
    const member = type.kind === 'struct' ? `.${type.fields[index].name}` : `[${index}]`;
    return scalarsOf(name + member, memberType(type, index));
  }).flat();
}
