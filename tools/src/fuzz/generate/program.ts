/** Seeded compute shaders in Vulkan GLSL, whose every result the specification defines. */
import { arrayType, numericType, typeName } from '@tepui/core';
import { Expressions } from './expressions.js';
import { Random, times } from './random.js';
import { commutativeAtomics, Statements, type Statement } from './statements.js';
import { allBases, Types } from './types.js';

export const workgroupCount = 2;
const [int, uint] = [numericType('int'), numericType('uint')];
const inputCount = 64;

export function printProgram(statements: readonly Statement[], indent = ''): string {
  const print = ({ text, body = [], end }: Statement): string =>
    `${indent}${text}\n${printProgram(body, `${indent}  `)}${end === undefined ? '' : `${indent}${end}\n`}`;
  return statements.map(print).join('');
}

/** Bindings 0 and 1 are read, and may hold anything. Binding 2 holds floats, and binding 3 the other results. */
export function generateProgram(seed: number): Statement[] {
  const random = new Random(seed);
  const types = new Types(random);
  const expressions = new Expressions(random);
  const statements = new Statements(random, types, expressions);
  const size = random.pick([5, 32, 40, 64]);
  const lanes = size * workgroupCount;
  const [constants, record] = [types.struct(['int', 'uint'], 1, 4), types.struct(['int', 'uint', 'float'], 1, 4)];
  const layout = `${random.pick(['std140', 'std430', 'scalar'])}, ${random.pick(['row_major', 'column_major'])}`;

  expressions.places.push(
    { text: 'constants', type: constants, uniform: true },
    { text: 'gl_WorkGroupID.x', type: uint, uniform: true },
    { text: 'inputs', type: arrayType(int, inputCount), uniform: true },
    { text: 'lane', type: uint },
    { text: `inputs[lane % ${inputCount}u]`, type: int },
  );
  const initialRecord = expressions.of(record);
  expressions.places.push({ text: 'records[lane]', type: record, writable: true });

  const functions = times(random.below(4), (index) =>
    defineFunction(`f${index}`, random, types, expressions, statements),
  );
  const body = statements.scoped(() => [
    ...times(random.chance(0.08) ? random.between(60, 280) : 0, (i) =>
      statements.declare(int, `inputs[(lane * ${i + 1}u + ${i >> 3}u) % ${inputCount}u]`),
    ),
    ...times(random.between(4, 12), () => {
      if (!random.chance(0.08)) return statements.any({ depth: 3, jumps: [] });
      const write = `slots[gl_LocalInvocationIndex] = ${expressions.of(int)};`;
      const read = statements.declare(int, `slots[${expressions.of(uint, 1)} % ${size}u]`);
      return { text: `${write} barrier(); ${read.text} barrier();` };
    }),
  ]);

  const cells = commutativeAtomics.length;
  const header = [
    '#version 450',
    '#extension GL_EXT_scalar_block_layout : require',
    `layout(local_size_x = ${size}) in;`,
    ...types.declarations(),
    `layout(binding = 0, std140) uniform Constants { ${constants.name} constants; };`,
    `layout(binding = 1, std430) readonly buffer Inputs { int inputs[${inputCount}]; };`,
    `layout(binding = 2, ${layout}) buffer Records { ${record.name} records[${lanes}]; };`,
    `layout(binding = 3, std430) buffer Results { int totals[${cells}]; int hashes[${lanes}]; uint ownCells[${lanes}]; };`,
    `shared int slots[${size}]; shared uint sharedTotals[${cells}];`,
    'uint lane; int hash = 1;',
  ];
  const main = {
    text: `void main() {
  lane = gl_GlobalInvocationID.x;
  if (gl_LocalInvocationIndex == 0u) for (int i = 0; i < ${cells}; i++) sharedTotals[i] = 0x3c5a7e81u;
  barrier();
  records[lane] = ${initialRecord};`,
    body,
    end: `  barrier();\n  hashes[lane] = hash + int(sharedTotals[lane % ${cells}u]);\n}`,
  };
  return [{ text: header.join('\n') }, ...functions, main];
}

function defineFunction(
  name: string,
  random: Random,
  types: Types,
  expressions: Expressions,
  statements: Statements,
): Statement {
  const [result, value, reference] = times(3, () => types.any(allBases, 1));
  expressions.places.push({ text: 'a', type: value, writable: true }, { text: 'b', type: reference, writable: true });
  const body = statements.scoped(() =>
    times(random.between(1, 5), () => statements.any({ depth: 2, jumps: [], result })),
  );
  const end = `  return ${expressions.of(result)};\n}`;
  expressions.places.splice(-2);
  statements.functions.push({ name, result, value, reference });
  return { text: `${typeName(result)} ${name}(${typeName(value)} a, inout ${typeName(reference)} b) {`, body, end };
}
