/** AmberScript's types: `uint32`, `vec3<float>`, `mat2x4<double>[]`, formats, and what `STRUCT` declares. */
import { columnStride, typeOfFormat, typeOfShape, type DataType, type Layout, type Shape } from '../data-types.js';
import type { Reader } from '../reader.js';
import type { Scalar } from '../scalars.js';

interface Member {
  readonly type: Shape | Struct;
  offset?: number;
  matrixStride?: number;
}

export interface Struct {
  readonly stride?: number;
  readonly members: readonly Member[];
}

function scalarNamed(name: string): Scalar | undefined {
  const integer = /^(u?)int(8|16|32|64)$/.exec(name);
  if (integer) return { kind: integer[1] ? 'uint' : 'sint', bits: Number(integer[2]) };
  const index = ['float16', 'float', 'double'].indexOf(name);
  return index < 0 ? undefined : { kind: 'float', bits: 16 << index };
}

function shapeNamed(name: string): Shape | undefined {
  const {
    rows = '1',
    columns = '1',
    inner,
    plain,
    array,
  } = (/^(?:(?:vec|mat(?<columns>[234])x)(?<rows>[234])<(?<inner>\w+)>|(?<plain>\w+))(?<array>\[\])?$/.exec(name)
    ?.groups ?? {}) as Partial<Record<string, string>>;
  const scalar = scalarNamed(inner ?? plain ?? '');
  return scalar && { scalar, rows: Number(rows), columns: Number(columns), isArray: array !== undefined };
}

const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

function layOutMember({ type, matrixStride }: Member, layout: Layout) {
  if ('members' in type) return layOutStruct(type, layout);
  const { scalars, stride } = typeOfShape('', type, layout, matrixStride);
  // A scalar may follow in the last quarter of a lone vector of three.
  const size = type.columns > 1 || type.isArray ? stride : (type.rows * type.scalar.bits) / 8;
  return { scalars, size, alignment: columnStride(type, layout) };
}

function layOutStruct(
  struct: Struct,
  layout: Layout,
): { scalars: DataType['scalars']; size: number; alignment: number } {
  let end = 0;
  let alignment = layout === 'std140' ? 16 : 1;
  const scalars = struct.members.flatMap((member) => {
    const laid = layOutMember(member, layout);
    const start = member.offset ?? roundUp(end, laid.alignment);
    end = Math.max(end, start + laid.size);
    alignment = Math.max(alignment, laid.alignment);
    return laid.scalars.map((scalar) => ({ ...scalar, offset: start + scalar.offset }));
  });
  return { scalars, size: Math.max(struct.stride ?? roundUp(end, alignment), end), alignment };
}

/** Reads a type, and the layout that may follow it. */
export function readType(reader: Reader, structs: ReadonlyMap<string, Struct>): DataType {
  const name = reader.word('a type');
  const layout = reader.accept('STD140') ? 'std140' : 'std430';
  if (layout === 'std430') reader.accept('STD430');
  const struct = structs.get(name);
  if (struct) {
    const { scalars, size } = layOutStruct(struct, layout);
    return { name, scalars, stride: size, rows: scalars.length };
  }
  const shape = shapeNamed(name);
  return (
    (shape ? typeOfShape(name, shape, layout) : typeOfFormat(name)) ??
    reader.fail(`expected a type, but found '${name}'`)
  );
}

export function readStruct(reader: Reader, structs: Map<string, Struct>): void {
  const name = reader.newName(structs, 'a structure');
  const stride = reader.accept('STRIDE') ? reader.count() : undefined;
  const members: Member[] = [];
  reader.endLine();
  reader.untilEnd(() => {
    const typeName = reader.word('a type');
    const type =
      structs.get(typeName) ?? shapeNamed(typeName) ?? reader.fail(`expected a type, but found '${typeName}'`);
    const member: Member = { type };
    reader.word("the member's name");
    reader.options({
      OFFSET: () => (member.offset = reader.count()),
      MATRIX_STRIDE: () => (member.matrixStride = reader.count()),
      // A member that is an array has one element.
      ARRAY_STRIDE: () => reader.count(),
    });
    reader.endLine();
    members.push(member);
  });
  if (members.length === 0) reader.fail('a structure needs a member');
  structs.set(name, { stride, members });
}
