/**
 * Types as text: `vec4`, `mat3<16, row>`, `[4, 16]float` (length, stride), `sampler2D`, and `$Name` for declared ones.
 */
import { arrayType, isNumeric, structType, typeName, type AbstractName } from '@tepui/core';
import type { BaseType, ImageDim, PointerType, SpecExpression, StructField, StructType, Type } from '@tepui/core';
import {
  abstractType,
  abstractTypeFault,
  abstractTypes,
  allNumericTypes,
  baseTypes,
  counterType,
  stridedType,
} from '@tepui/core/unstable';
import { specExpression } from './attribute-rules.js';
import { parseAttributes, printAttributes, printName } from './attributes.js';
import { parseKnownAttributes, spellBitSets } from './format.js';
import { parseUniqueName, UniqueNames } from './names.js';
import type { Scanner } from './scanner.js';

export class TypePrinter {
  private readonly names = new UniqueNames<StructType | PointerType>('$');
  private readonly lines: string[] = [];
  private readonly pointers: PointerType[] = [];

  print(type: Type): string {
    if (isNumeric(type)) return type.stride ? `${type.name}<${type.stride}${type.rowMajor ? ', row' : ''}>` : type.name;
    if (type.kind === 'array') {
      const stride = type.stride ? `, ${type.stride}` : '';
      return `[${type.length}${stride}${printAttributes(type.specLength ?? {})}]${this.print(type.element)}`;
    }
    if (type.kind === 'abstract') {
      const parts = [...(type.element ? [this.print(type.element)] : []), ...type.parameters.map(printParameter)];
      if (type.declaration) parts.unshift(JSON.stringify(type.declaration));
      return parts.length > 0 ? `${type.name}<${parts.join(', ')}>` : type.name;
    }
    if (type.kind !== 'struct' && type.kind !== 'pointer') return typeName(type);
    if (!this.names.has(type)) this.declare(type);
    return (type.kind === 'pointer' ? '*' : '') + this.names.of(type);
  }

  /** What the types printed so far need, each structure after those that it holds. */
  declarations(): string[] {
    for (const pointer of this.pointers) {
      const target = this.print(pointer.target());
      this.lines.push(`pointer ${this.names.of(pointer)} = ${target}`);
    }
    return this.lines;
  }

  private declare(type: StructType | PointerType): void {
    if (type.kind === 'pointer') {
      this.pointers.push(type);
      return;
    }
    const fields = type.fields.map(
      ({ name, type: fieldType, offset, align, rowMajor, access, mediump, decorations }) => {
        const attributes = printAttributes(spellBitSets({ offset, align, rowMajor, access, mediump, decorations }), {
          access: [],
        });
        return `  ${printName(name)}: ${this.print(fieldType)}${attributes}`;
      },
    );
    this.lines.push([`struct ${this.names.of(type)} {`, ...fields, '}'].join('\n'));
  }
}

function printParameter(parameter: SpecExpression): string {
  if (parameter.kind === 'literal' && parameter.bitSize === 1) return String(parameter.value !== 0);
  return parameter.kind === 'literal' && parameter.bitSize === 32
    ? String(parameter.value)
    : printAttributes(parameter).trim();
}

function opaqueTypes(): Type[] {
  const types: Type[] = [counterType, { kind: 'sampler', shadow: false }, { kind: 'sampler', shadow: true }];
  const dims: ImageDim[] = ['1d', '2d', '3d', 'cube', 'rect', 'buffer', 'subpass'];
  for (const usage of ['combined', 'texture', 'storage'] as const) {
    for (const texel of Object.keys(baseTypes) as BaseType[]) {
      for (let variant = 0; variant < dims.length * 8; variant++) {
        const [arrayed, multisampled, shadow] = [1, 2, 4].map((bit) => (variant & bit) !== 0);
        types.push({ kind: 'image', usage, dim: dims[variant >> 3], arrayed, multisampled, shadow, texel });
      }
    }
  }
  return types;
}

/** How deep a type nests, and its fields at all depths. Every walk over a type costs this much. */
interface Extent {
  readonly depth: number;
  readonly fields: number;
}

const deepestType = 1023;
const mostFields = 65536;
const fieldAttributes = { offset: 0, align: 0, rowMajor: false, access: 0, mediump: false, decorations: [] };

export class TypeParser {
  private readonly named = new Map<string, Type>(allNumericTypes().map((type) => [type.name, type]));
  private readonly structs = new Map<string, StructType>();
  private readonly pointers = new Map<string, PointerType>();
  private readonly extents = new Map<Type, Extent>();
  private readonly targets = new Map<string, Type>();

  constructor(private readonly scanner: Scanner) {}

  parse(depth = 0): Type {
    const { scanner } = this;
    if (scanner.accept('[')) {
      scanner.limit(depth + 1, deepestType, 'the nesting of a type');
      const length = scanner.count('an array length');
      const stride = scanner.accept(',') ? scanner.count('a stride') : 0;
      const specLength = scanner.peek() === '{' ? this.specExpression() : undefined;
      scanner.expect(']');
      return arrayType(this.parse(depth + 1), length, stride, specLength);
    }
    if (scanner.accept('*')) return this.pointer();
    if (scanner.peek() === '$') {
      const { key } = parseUniqueName(scanner, '$');
      return this.structs.get(key) ?? scanner.unknown('structure', key, this.structs.keys());
    }
    const name = scanner.word('a type');
    if (Object.hasOwn(abstractTypes, name)) return this.abstract(name as AbstractName);
    const type = this.builtIn(name);
    if (!isNumeric(type) || !scanner.accept('<')) return type;
    const stride = scanner.count('a stride');
    const rowMajor = scanner.accept(',');
    if (rowMajor) scanner.expect('row');
    scanner.expect('>');
    return stridedType(type, stride, rowMajor);
  }

  /** After the word `struct`. */
  declareStruct(): void {
    const { scanner } = this;
    const { name, key } = parseUniqueName(scanner, '$');
    const fields: StructField[] = [];
    scanner.expect('{');
    while (!(scanner.nextLine() && scanner.accept('}'))) {
      const fieldName = scanner.name();
      scanner.expect(':');
      fields.push({ name: fieldName, type: this.parse(), ...parseKnownAttributes(scanner, fieldAttributes) });
    }
    const type = structType(name, fields);
    this.measure(type);
    this.structs.set(key, type);
  }

  /** After the word `pointer`. */
  declarePointer(): void {
    const { key } = parseUniqueName(this.scanner, '$');
    this.scanner.expect('=');
    this.targets.set(key, this.parse());
  }

  checkPointers(): void {
    for (const pointer of this.pointers.values()) pointer.target();
  }

  private abstract(name: AbstractName): Type {
    const { scanner } = this;
    let element: Type | undefined;
    let declaration: string | undefined;
    let parameters: SpecExpression[] = [];
    if (scanner.accept('<')) {
      if (name === 'spirv-type') {
        declaration = scanner.name();
        scanner.accept(',');
      }
      if (abstractTypes[name].hasElement) {
        element = this.builtIn(scanner.word('a type'));
        scanner.accept(',');
      }
      parameters = scanner.list('>', () => this.parameter());
    }
    const type = { ...abstractType(name, parameters, element), ...(declaration && { declaration }) };
    const fault = abstractTypeFault(type);
    return fault ? scanner.failBehind(fault) : type;
  }

  private parameter(): SpecExpression {
    const { scanner } = this;
    if (scanner.peek() === '{') return this.specExpression();
    if (scanner.accept('true')) return { kind: 'literal', bitSize: 1, value: 1 };
    if (scanner.accept('false')) return { kind: 'literal', bitSize: 1, value: 0 };
    const value = scanner.count('a parameter');
    scanner.limit(value, 2 ** 32 - 1, 'a parameter');
    return { kind: 'literal', bitSize: 32, value };
  }

  private specExpression(): SpecExpression {
    const expression: unknown = parseAttributes(this.scanner);
    if (!specExpression.accepts(expression)) this.scanner.failBehind(`expected ${specExpression.wanted}`);
    return expression as SpecExpression;
  }

  private extentOf(type: Type): Extent {
    if (type.kind !== 'array') return this.extents.get(type) ?? { depth: 0, fields: 0 };
    const { depth, fields } = this.extentOf(type.element);
    return { depth: depth + 1, fields };
  }

  private measure(type: StructType): void {
    const extent = { depth: 0, fields: 0 };
    for (const { depth, fields } of type.fields.map((field) => this.extentOf(field.type))) {
      extent.depth = Math.max(extent.depth, depth + 1);
      extent.fields += fields + 1;
    }
    this.scanner.limit(extent.depth, deepestType, 'the nesting of a type');
    this.scanner.limit(extent.fields, mostFields, 'the number of fields in a structure');
    this.extents.set(type, extent);
  }

  private pointer(): PointerType {
    const { name, key } = parseUniqueName(this.scanner, '$');
    const target = () => this.targets.get(key) ?? this.scanner.fail(`pointer '${key}' is never declared`);
    const pointer = this.pointers.get(key) ?? { kind: 'pointer', name, target };
    this.pointers.set(key, pointer);
    return pointer;
  }

  private builtIn(name: string): Type {
    if (!this.named.has(name)) for (const type of opaqueTypes()) this.named.set(typeName(type), type);
    return this.named.get(name) ?? this.scanner.unknown('type', name, this.named.keys());
  }
}
