/** Seeded programs in Vulkan GLSL, whose every result the specification defines. `execute.ts` gives them their inputs. */
import { arrayType, numericType, typeName, type Type } from '@tepui/core';
import { Random, times } from '../random.js';
import { Expressions, type Place } from './expressions.js';
import { commutativeAtomics, Statements, type Context, type Statement } from './statements.js';
import { chooseTraits, type Traits } from './traits.js';
import { Types } from './types.js';

export type Extension = 'comp' | 'vert' | 'frag';

export interface Program {
  readonly seed: number;
  readonly shaders: readonly { readonly extension: Extension; readonly statements: readonly Statement[] }[];
}

export const workgroupCount = 2;
export const Binding = { constants: 0, inputs: 1, records: 2, results: 3 } as const;

const [int, uint, float] = [numericType('int'), numericType('uint'), numericType('float')];
const inputCount = 32;

function print(statements: readonly Statement[], indent = ''): string {
  const one = ({ text, body = [], end }: Statement): string =>
    `${indent}${text}\n${print(body, `${indent}  `)}${end === undefined ? '' : `${indent}${end}\n`}`;
  return statements.map(one).join('');
}

export function sourcesOf({ seed, shaders }: Program): { name: string; text: string }[] {
  return shaders.map(({ extension, statements }) => ({ name: `seed-${seed}.${extension}`, text: print(statements) }));
}

export function generateProgram(seed: number): Program {
  const random = new Random(seed);
  const traits = chooseTraits(random);
  return { seed, shaders: traits.graphics ? graphicsShaders(random, traits) : [computeShader(random, traits)] };
}

/** Scalars of each type, from the four words of `vector`. */
function scalarsIn(vector: string, uniform: boolean): Place[] {
  return [
    { text: `${vector}.x`, type: int, uniform },
    { text: `uint(${vector}.y)`, type: uint, uniform },
    { text: `uint(${vector}.z)`, type: uint, uniform },
    { text: `float((${vector}.w & 127) - 64)`, type: float, uniform },
    { text: `float(${vector}.z & 15)`, type: float, uniform },
    { text: `(${vector}.x < ${vector}.w)`, type: numericType('bool'), uniform },
  ];
}

/** One shader in the making. Each invocation starts from its own `given`, and folds all that it computes into `hash`. */
class ShaderWriter {
  readonly types: Types;
  readonly expressions: Expressions;
  readonly statements: Statements;

  constructor(
    private readonly random: Random,
    private readonly traits: Traits,
  ) {
    this.types = new Types(random);
    this.expressions = new Expressions(random, traits);
    this.statements = new Statements(random, traits, this.types, this.expressions);
    this.expressions.places.push(
      { text: 'inputs', type: arrayType(numericType('int', 4), inputCount), uniform: true },
      ...scalarsIn('inputs[0]', true),
      ...scalarsIn('given', false),
      { text: 'given', type: numericType('int', 4), writable: true },
    );
  }

  /** The functions, then `main`. `between` may put a statement of its own after each of `main`'s. */
  code(start: string, end: string, jumps: Context['jumps'], between = (): Statement[] => []): Statement[] {
    const { random, traits, statements } = this;
    const functions = times(traits.functions, () => statements.define());
    const count = random.between(Math.ceil(traits.statements / 2), traits.statements);
    const body = statements.scoped(() => [
      ...statements.pressure(),
      ...times(count, () => [statements.any({ depth: traits.nesting, jumps }), ...between()]).flat(),
    ]);
    const last = '  hash += given.x + 3 * given.y + 5 * given.z + 7 * given.w;';
    return [...functions, { text: `void main() {\n  ${start}`, body, end: `${last}\n  ${end}\n}` }];
  }

  /** Comes last, when all the structures are known. */
  header(...declarations: string[]): Statement {
    const lines = [
      '#version 450',
      '#extension GL_EXT_scalar_block_layout : require',
      '#extension GL_ARB_gpu_shader_int64 : require',
      ...this.types.declarations(),
      ...declarations,
      'ivec4 given; int hash = 1;',
    ];
    return { text: lines.join('\n') };
  }
}

function computeShader(random: Random, traits: Traits): Program['shaders'][number] {
  const writer = new ShaderWriter(random, traits);
  const { types, expressions, statements } = writer;
  const size = random.pick([5, 8, 16, 32, 40]);
  const [lanes, cells] = [size * workgroupCount, commutativeAtomics.length];
  const declarations = [
    `layout(local_size_x = ${size}) in;`,
    `layout(binding = ${Binding.inputs}, std430) readonly buffer Inputs { ivec4 inputs[${inputCount}]; };`,
    `layout(binding = ${Binding.results}, std430) buffer Results { int totals[${cells}]; int hashes[${lanes}]; uint ownCells[${lanes}]; };`,
    'uint lane;',
  ];
  let start = `lane = gl_GlobalInvocationID.x; given = inputs[lane % ${inputCount}u];`;
  let end = 'hashes[lane] = hash;';
  expressions.places.push({ text: 'gl_WorkGroupID.x', type: uint, uniform: true }, { text: 'lane', type: uint });

  if (traits.records) {
    const [constants, record] = [types.struct(['int', 'uint'], 1), types.struct(['int', 'uint', 'float'], 1)];
    const layout = `${random.pick(['std140', 'std430', 'scalar'])}, ${random.pick(['row_major', 'column_major'])}`;
    declarations.push(
      `layout(binding = ${Binding.constants}, std140) uniform Constants { ${constants.name} constants; };`,
      `layout(binding = ${Binding.records}, ${layout}) buffer Records { ${record.name} records[${lanes}]; };`,
    );
    expressions.places.push(
      { text: 'constants', type: constants, uniform: true },
      { text: 'records[lane]', type: record, writable: true },
    );
  }
  if (traits.shared) declarations.push(`shared int slots[${size}]; shared uint sharedTotals[${cells}];`);
  if (traits.shared && traits.atomics) {
    start += `\n  for (uint i = gl_LocalInvocationIndex; i < ${cells}u; i += ${size}u) sharedTotals[i] = 0x3c5a7e81u;\n  barrier();`;
    end = `barrier(); hashes[lane] = hash + int(sharedTotals[lane % ${cells}u]);`;
  }
  const exchange = (): Statement[] => {
    if (!traits.shared || random.chance(0.5)) return [];
    const write = `slots[gl_LocalInvocationIndex] = ${expressions.of(int)};`;
    const read = statements.declare(int, `slots[${expressions.of(uint, 1)} % ${size}u]`);
    return [{ text: `${write} barrier(); ${read.text} barrier();` }];
  };
  const code = writer.code(start, end, [], exchange);
  return { extension: 'comp', statements: [writer.header(...declarations), ...code] };
}

/** The vertex shader hands its hash and some flat values on, and the fragment shader writes its hash as four bytes. */
function graphicsShaders(random: Random, traits: Traits): Program['shaders'] {
  const inputs = `layout(binding = ${Binding.inputs}, std140) uniform Inputs { ivec4 inputs[${inputCount}]; };`;
  const anyVector = (): Type => numericType(random.pick(['int', 'uint', 'float'] as const), random.between(1, 4));
  const varyings: Place[] = [int, ...times(random.below(3), anyVector)].map((type, i) => ({ text: `pass${i}`, type }));
  const declared = (direction: string) =>
    varyings.map(({ text, type }, i) => `layout(location = ${i}) flat ${direction} ${typeName(type)} ${text};`);
  const idle = { ...traits, statements: 0, functions: 0, liveValues: 0 };
  const busyVertices = random.chance(0.3);

  const vertex = new ShaderWriter(random, busyVertices ? traits : idle);
  const writes = varyings.map(({ text, type }, i) => `${text} = ${i === 0 ? 'hash' : vertex.expressions.of(type, 1)};`);
  const vertexCode = vertex.code('given = words;', `gl_Position = vec4(corner, 0.0, 1.0); ${writes.join(' ')}`, []);
  const attributes = 'layout(location = 0) in vec2 corner; layout(location = 1) in ivec4 words;';

  const fragment = new ShaderWriter(random, busyVertices ? idle : traits);
  fragment.expressions.places.push(...varyings);
  const start = `given = inputs[(int(gl_FragCoord.x) + 8 * int(gl_FragCoord.y)) & ${inputCount - 1}];`;
  const reads = varyings.map((place) => fragment.statements.observe(place).text).join(' ');
  const paint = `${reads}\n  color = vec4((ivec4(hash) >> ivec4(0, 8, 16, 24)) & 255) / 255.0;`;
  const fragmentCode = fragment.code(start, paint, random.chance(0.2) ? ['discard'] : []);
  const color = 'layout(location = 0) out vec4 color;';
  return [
    { extension: 'vert', statements: [vertex.header(inputs, attributes, ...declared('out')), ...vertexCode] },
    { extension: 'frag', statements: [fragment.header(inputs, color, ...declared('in')), ...fragmentCode] },
  ];
}
