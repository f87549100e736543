/**
 * OpenGL limits the components that pass between two stages, and Vulkan the locations. A `float[100]` is legal in
 * OpenGL but would take 100 locations, so it is packed into 25 vectors.
 */
import { arrayType, isNumeric, locationCount, memberCount, memberType, numericType, type Type } from '@tepui/core';
import { containsType, isSpecSized } from '@tepui/core/unstable';
import { defineNeed, optDce } from '@tepui/lowering-passes';
import {
  constantUint,
  createVariable,
  definePass,
  derefPath,
  features,
  intrinsics,
  is,
  rewriteIntrinsics,
} from '@tepui/nir';
import type { Builder, DerefInstr, IntrinsicInstr, Shader, Value, Variable } from '@tepui/nir';

/** The locations that desktop drivers offer. Once packed, a patch's own varyings count from 0 again. */
const mostLocations = 32;

/** Where a varying starts in an array of vectors, in 32-bit words. */
interface Place {
  readonly packed: Variable;
  readonly start: number;
}

export const crowdedVaryings = defineNeed('crowded-varyings', ({ info, variables }) => {
  const outputs = variables.filter(({ mode, builtin }) => mode === 'output' && !builtin);
  return info.api === 'opengl' && sum(outputs.map((output) => locationCount(oneVertex(output)))) > mostLocations;
});

export const packVaryings = definePass({
  name: 'pack-varyings',
  summary: "Packs an OpenGL program's varyings into arrays of vectors, where they take more than 32 locations.",
  rejects: [features.calls, features.copies, features.initializers],
  removes: [crowdedVaryings],
  introduces: [features.vectorAlu, features.vecs],
  runOnProgram: (shaders) =>
    shaders[0].info.api === 'opengl' &&
    shaders
      .slice(1)
      .map((consumer, i) => packInterface(shaders[i], consumer))
      .includes(true),
});

const oneVertex = ({ type, perVertex }: Variable): Type => (perVertex ? memberType(type) : type);
const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

function wordCount(type: Type): number {
  if (isNumeric(type)) return (type.rows * type.columns * type.bitSize) / 32;
  if (type.kind === 'struct') return sum(type.fields.map((field) => wordCount(field.type)));
  return memberCount(type) * wordCount(memberType(type));
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

function packInterface(producer: Shader, consumer: Shader): boolean {
  const variables = [
    ...consumer.variables.filter(({ mode, builtin }) => mode === 'input' && !builtin),
    ...producer.variables.filter(({ mode, builtin }) => mode === 'output' && !builtin),
  ];
  if (sum(variables.map((variable) => locationCount(oneVertex(variable)))) <= mostLocations) return false;
  // Each is an input and its output, or one of them alone. The first says how it is interpolated.
  const varyings = groupBy(variables, ({ patch, location, component }) => [patch, location, component].join());
  const largest = (sides: Variable[], size: (type: Type) => number) => Math.max(...sides.map(oneVertex).map(size));
  if (sum(varyings.map((sides) => largest(sides, locationCount))) <= mostLocations) return false;
  if (variables.some(({ type }) => containsType(type, (part) => isNumeric(part) && part.bitSize < 32))) return false;
  if (variables.some(({ type, xfbOffset }) => isSpecSized(type) || xfbOffset !== undefined)) return false;

  const places = new Map<Variable, Place>();
  const nextLocation = { vertex: 0, patch: 0 };
  for (const alike of groupBy(varyings, (sides) => JSON.stringify(qualifiersOf(sides, consumer)))) {
    const sizes = alike.map((sides) => largest(sides, wordCount));
    const qualifiers = qualifiersOf(alike[0], consumer);
    const space = qualifiers.patch ? 'patch' : 'vertex';
    const location = nextLocation[space];
    const vector = numericType(qualifiers.interpolation === 'flat' ? 'uint' : 'float', 4);
    const type = arrayType(vector, Math.ceil(sum(sizes) / 4));
    for (const [shader, mode] of [[producer, 'output'] as const, [consumer, 'input'] as const]) {
      const own = alike.flat().filter((variable) => variable.mode === mode);
      if (own.length === 0) continue;
      const { perVertex } = own[0];
      const whole = perVertex ? arrayType(type, memberCount(own[0].type)) : type;
      const invariant = own.some((variable) => variable.invariant);
      const properties = { ...qualifiers, location, perVertex, invariant, stream: own[0].stream };
      const packed = shader.addVariable(createVariable(`${space}${location}`, whole, mode, properties));
      alike.forEach((sides, i) => {
        const place = { packed, start: sum(sizes.slice(0, i)) };
        for (const variable of sides) if (variable.mode === mode) places.set(variable, place);
      });
    }
    nextLocation[space] += type.length;
  }
  for (const shader of [producer, consumer]) redirect(shader, places);
  return true;
}

/** Varyings that agree in these can share a location. Only a fragment shader interpolates. */
function qualifiersOf(sides: readonly Variable[], consumer: Shader) {
  const [{ patch, type, interpolation, sampling }] = sides;
  const stream = Math.max(...sides.map((variable) => variable.stream));
  const isDiscrete = containsType(type, (part) => isNumeric(part) && (part.class !== 'float' || part.bitSize > 32));
  if (consumer.stage !== 'fragment' || isDiscrete || interpolation === 'flat') {
    return { patch, stream, interpolation: 'flat', sampling: 'center' } as const;
  }
  return { patch, stream, interpolation: interpolation === 'default' ? 'smooth' : interpolation, sampling } as const;
}

function redirect(shader: Shader, places: ReadonlyMap<Variable, Place>): void {
  rewriteIntrinsics(shader, (b, instr) => {
    const deref = instr.srcCount > 0 ? instr.src(0) : undefined;
    const place = deref?.kind === 'deref' && deref.data.variable ? places.get(deref.data.variable) : undefined;
    return deref?.kind === 'deref' && place ? accessWords(b, instr, wordsOf(b, deref, place)) : undefined;
  });
  optDce().run([shader], { isLegal: () => true });
  shader.variables = shader.variables.filter((variable) => !places.has(variable));
}

/** Gives the vector that holds word `n` of what `deref` leads to, and which component it is there. */
type Words = (n: number) => [vector: DerefInstr, component: Value];

function wordsOf(b: Builder, deref: DerefInstr, { packed, start }: Place): Words {
  const path = derefPath(deref);
  const vectors = packed.perVertex ? b.derefArray(b.derefVar(packed), path[1].src(1)) : b.derefVar(packed);
  let constant = start;
  let varying: Value | undefined;
  for (let i = packed.perVertex ? 2 : 1; i < path.length; i++) {
    const parent = path[i - 1].data.type;
    if (parent.kind === 'struct') {
      constant += sum(parent.fields.slice(0, path[i].data.field).map(({ type }) => wordCount(type)));
      continue;
    }
    const [index, stride] = [path[i].src(1), wordCount(path[i].data.type)];
    const known = constantUint(index);
    if (known !== undefined) constant += known * stride;
    else varying = varying ? b.iadd(varying, b.mulConstant(index, stride)) : b.mulConstant(index, stride);
  }
  return (n) => {
    if (!varying) return [b.derefArray(vectors, b.int((constant + n) >>> 2)), b.int((constant + n) & 3)];
    const word = b.addConstant(varying, constant + n);
    return [b.derefArray(vectors, b.ushr(word, b.int(2))), b.iand(word, b.int(3))];
  };
}

/** A store, a load or an interpolation, a word at a time. */
function accessWords(b: Builder, instr: IntrinsicInstr, words: Words): Value | null {
  if (is(instr, intrinsics.store_deref)) {
    b.channels(instr.src(1)).forEach((value, i) => {
      if (!(instr.data.writeMask & (1 << i))) return;
      const parts = value.bitSize === 64 ? [b.unpack_64_2x32_split_x(value), b.unpack_64_2x32_split_y(value)] : [value];
      parts.forEach((part, half) => b.store(b.derefArray(...words(parts.length * i + half)), part));
    });
    return null;
  }
  const read = (n: number): Value => {
    const [vector, component] = words(n);
    return b.extract(b.intrinsic(instr.op, [vector, ...instr.sources().slice(1)], instr.data, 4, 32), component);
  };
  return b.vec(
    Array.from({ length: instr.components }, (_, i) =>
      instr.bitSize === 64 ? b.pack_64_2x32_split(read(2 * i), read(2 * i + 1)) : read(i),
    ),
  );
}
