/**
 * Seeded GLSL programs, whose every result is decided by the specification or by our float and memory rules.
 * `execute.ts` gives them their inputs.
 */
import { numericType, typeName, type Type } from '@tepui/core';
import { Random, times } from '../random.js';
import { Binding, workgroupCount } from './bindings.js';
import type { Place } from './expressions.js';
import { constantTables } from './features/constant-tables.js';
import { derivatives } from './features/derivatives.js';
import { descriptorArrays } from './features/descriptor-arrays.js';
import { exactFloats, invariantOutput } from './features/exact-floats.js';
import { hashed, type Feature, type Site } from './features/feature.js';
import { floatInputs } from './features/float-inputs.js';
import { kernelIdioms } from './features/kernel-idioms.js';
import { aliasedBuffers, twoSubgroups, waitingLoop } from './features/memory.js';
import { narrowTypes } from './features/narrow-types.js';
import { specialization, type Constant } from './features/specialization.js';
import { wildFloats } from './features/wild-floats.js';
import { inputCount, scalarsIn, ShaderWriter } from './shader-writer.js';
import { commutativeAtomics, type Statement } from './statements.js';
import { chooseTraits, type FeatureName, type Traits } from './traits.js';

export interface Program {
  readonly seed: number;
  readonly traits: Traits;
  /** The specialization constants that are set. */
  readonly constants: readonly Constant[];
  readonly shaders: readonly { readonly extension: Site['stage']; readonly statements: readonly Statement[] }[];
}

const [int, uint] = [numericType('int'), numericType('uint')];
const pixelInputs = `inputs[(int(gl_FragCoord.x) + 8 * int(gl_FragCoord.y)) & ${inputCount - 1}]`;

function print(statements: readonly Statement[], indent = ''): string {
  const one = ({ text, body = [], end }: Statement): string =>
    `${indent}${text}\n${print(body, `${indent}  `)}${end === undefined ? '' : `${indent}${end}\n`}`;
  return statements.map(one).join('');
}

/** The first line of each says how to compile it. */
export function sourcesOf({ seed, traits, constants, shaders }: Program): { name: string; text: string }[] {
  const flags = [`--api ${traits.api}`, ...constants.map(({ id, value }) => `--spec ${id}=${value}`)];
  return shaders.map(({ extension, statements }) => ({
    name: `seed-${seed}.${extension}`,
    text: `// ${flags.join(' ')}\n${print(statements)}`,
  }));
}

/** With `onlyWords`, every number in the program has 32 bits. */
export function generateProgram(seed: number, { onlyWords = false } = {}): Program {
  const random = new Random(seed);
  const traits = chooseTraits(random, onlyWords);
  const constants: Constant[] = [];
  const shaders = (traits.graphics ? graphicsShaders : computeShaders)(random, traits, constants);
  return { seed, traits, constants, shaders };
}

function addFeatures(writer: ShaderWriter, constants: Constant[], lanes = 0): void {
  const makers: Record<FeatureName, () => Feature> = {
    wildFloats: () => wildFloats(writer),
    exactFloats: () => exactFloats(writer, lanes),
    aliasedBuffers: () => aliasedBuffers(writer, lanes),
    waitingLoop: () => waitingLoop(writer),
    descriptorArrays: () => descriptorArrays(writer, lanes),
    derivatives: () => derivatives(writer, scalarsIn(pixelInputs, false)),
    specialization: () => specialization(writer, constants),
    narrowTypes: () => narrowTypes(writer, lanes),
    constantTables: () => constantTables(writer),
    kernelIdioms: () => kernelIdioms(writer, lanes),
  };
  const { features } = writer.traits;
  if (features.has('wildFloats') || features.has('exactFloats')) writer.use(floatInputs);
  for (const name of features) writer.use(makers[name]());
}

function computeShaders(random: Random, traits: Traits, constants: Constant[]): Program['shaders'] {
  const writer = new ShaderWriter(random, traits, 'comp');
  const { types, expressions, statements } = writer;
  const sizes = [...(traits.shared || traits.features.has('kernelIdioms') ? [1] : []), 5, 8, 16, 32, 40];
  const size = traits.features.has('waitingLoop') ? twoSubgroups : random.pick(sizes);
  const isSizeSet = traits.features.has('specialization') && random.chance(0.3);
  if (isSizeSet) constants.push({ id: 0, base: 'uint', value: size });
  const [lanes, cells] = [size * workgroupCount, commutativeAtomics.length];
  const declarations = [
    `layout(${isSizeSet ? 'local_size_x_id = 0' : `local_size_x = ${size}`}) in;`,
    `layout(binding = ${Binding.inputs}, std430) readonly buffer Inputs { ivec4 inputs[${inputCount}]; };`,
    `layout(binding = ${Binding.results}, std430) buffer Results { int totals[${cells}]; int hashes[${lanes}]; uint ownCells[${lanes}]; };`,
    'uint lane;',
  ];
  let start = `lane = gl_GlobalInvocationID.x; given = inputs[lane % ${inputCount}u];`;
  let end = 'hashes[lane] = hash;';
  expressions.places.push({ text: 'gl_WorkGroupID.x', type: uint, uniform: true }, { text: 'lane', type: uint });

  if (traits.records) {
    const [uniforms, record] = [types.struct(['int', 'uint'], 1), types.struct(['int', 'uint', 'float'], 1)];
    const packing = random.pick(['std140', 'std430', ...(traits.api === 'vulkan' ? ['scalar'] : [])]);
    if (packing === 'scalar') writer.use({ extensions: ['GL_EXT_scalar_block_layout'] });
    const layout = `${packing}, ${random.pick(['row_major', 'column_major'])}`;
    declarations.push(
      `layout(binding = ${Binding.constants}, std140) uniform Constants { ${uniforms.name} constants; };`,
      `layout(binding = ${Binding.records}, ${layout}) buffer Records { ${record.name} records[${lanes}]; };`,
    );
    expressions.places.push(
      { text: 'constants', type: uniforms, uniform: true },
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
  addFeatures(writer, constants, lanes);
  const code = writer.code(start, end, [], exchange);
  return [{ extension: 'comp', statements: [...writer.header(...declarations), ...code] }];
}

/** The vertex shader hands its hash and some flat values on, and the fragment shader writes its hash as four bytes. */
function graphicsShaders(random: Random, traits: Traits, constants: Constant[]): Program['shaders'] {
  const inputs = `layout(binding = ${Binding.inputs}, std140) uniform Inputs { ivec4 inputs[${inputCount}]; };`;
  const anyVector = (): Type => numericType(random.pick(['int', 'uint', 'float'] as const), random.between(1, 4));
  const varyings: Place[] = [int, ...times(random.below(3), anyVector)].map((type, i) => ({ text: `pass${i}`, type }));
  const idle: Traits = { ...traits, features: new Set(), statements: 0, functions: 0, liveValues: 0 };
  const isExact = traits.features.has('exactFloats');
  const busyVertices = !traits.features.has('derivatives') && random.chance(isExact ? 0.7 : 0.3);
  const invariants: Place[] = busyVertices && isExact ? [{ text: invariantOutput, type: numericType('float') }] : [];
  const declared = (direction: string) =>
    [...varyings, ...invariants].map(
      ({ text, type }, i) => `layout(location = ${i}) flat ${direction} ${typeName(type)} ${text};`,
    );

  const vertex = new ShaderWriter(random, busyVertices ? traits : idle, 'vert');
  addFeatures(vertex, constants);
  const writes = varyings.map(({ text, type }, i) => `${text} = ${i === 0 ? 'hash' : vertex.expressions.of(type, 1)};`);
  const vertexCode = vertex.code('given = words;', `gl_Position = vec4(corner, 0.0, 1.0); ${writes.join(' ')}`, []);
  const attributes = 'layout(location = 0) in vec2 corner; layout(location = 1) in ivec4 words;';

  const fragment = new ShaderWriter(random, busyVertices ? idle : traits, 'frag');
  fragment.expressions.places.push(...varyings);
  addFeatures(fragment, constants);
  const reads = [
    ...varyings.map((place) => fragment.statements.observe(place).text),
    ...invariants.map(({ text }) => hashed(`floatBitsToInt(${text})`)),
  ].join(' ');
  const paint = `${reads}\n  color = vec4((ivec4(hash) >> ivec4(0, 8, 16, 24)) & 255) / 255.0;`;
  const fragmentCode = fragment.code(`given = ${pixelInputs};`, paint, random.chance(0.2) ? ['discard'] : []);
  const color = 'layout(location = 0) out vec4 color;';
  return [
    { extension: 'vert', statements: [...vertex.header(inputs, attributes, ...declared('out')), ...vertexCode] },
    { extension: 'frag', statements: [...fragment.header(inputs, color, ...declared('in')), ...fragmentCode] },
  ];
}
