/** Matches the inputs of one OpenGL stage with the outputs of the stage before it. */
import type { Type } from '@tepui/core';
import { sameType } from '@tepui/core/unstable';
import { elementAt, quoted } from '../checker/types.js';
import type { InterfaceBlock, Variable } from '../ir/index.js';
import type { Language } from '../language/language.js';
import type { Reporter } from '../source/reporter.js';
import {
  differingAspect,
  interpolationAspect,
  invarianceAspect,
  membersMismatch,
  patchAspect,
  varyingAspects,
  type Aspect,
} from './declarations.js';
import type { MergedStage } from './merge.js';
import { reportMismatch } from './mismatch.js';
import { checkPerVertexUse, undeclaredPerVertexUse } from './stage-rules.js';

/** Structures match across stages whatever they are called. */
function sameInterfaceType(a: Type, b: Type): boolean {
  if (a.kind === 'array') return b.kind === 'array' && a.length === b.length && sameInterfaceType(a.element, b.element);
  if (a.kind !== 'struct' || b.kind !== 'struct') return sameType(a, b);
  return (
    a.fields.length === b.fields.length &&
    a.fields.every(({ name, type }, i) => name === b.fields[i].name && sameInterfaceType(type, b.fields[i].type))
  );
}

function placeOf({ layout }: Variable): string | undefined {
  return layout.location === undefined ? undefined : `${layout.location}.${layout.component ?? 0}`;
}

export function matchVaryings(
  producer: MergedStage,
  consumer: MergedStage,
  language: Language,
  reporter: Reporter,
): void {
  const outputs = producer.variables.filter(({ storage, builtin }) => storage === 'out' && !builtin);
  const byName = new Map(outputs.map((output) => [output.name, output]));
  const byPlace = new Map(outputs.map((output) => [placeOf(output), output]));
  const aspects: Aspect[] = [patchAspect];
  if (!language.atLeast(440, 310)) aspects.push(interpolationAspect);
  if (!language.atLeast(420, 300)) aspects.push(invarianceAspect);
  if (!language.atLeast(430, 100)) aspects.push(["use of 'sample'", ({ sampling }) => sampling === 'sample']);

  const memberAspects = language.atLeast(430, 100) ? aspects : [...aspects, ...varyingAspects];

  const faultyBlocks = matchBlocks(producer, consumer, reporter);
  for (const input of consumer.variables) {
    if (input.storage !== 'in' || input.builtin || faultyBlocks.has(input.block?.name)) continue;
    const place = placeOf(input);
    const output = place === undefined ? byName.get(input.name) : byPlace.get(place);
    if (output) {
      const [given, taken] = [output, input].map(({ type, perVertex }) => elementAt(type, Number(perVertex)));
      const mismatch = sameInterfaceType(given, taken)
        ? (differingAspect(output, input, input.block ? memberAspects : aspects) ??
          deliveryProblem(output, input, language))
        : `has the type ${quoted(taken)}, but the ${producer.stage} shader gives ${quoted(given)}`;
      if (mismatch) reportMismatch(reporter, output, input, mismatch);
    } else if (input.used) {
      const which = place === undefined ? 'of that name' : `at location ${input.layout.location ?? 0}`;
      reporter.error(
        input.location,
        `'${input.name}' is read, but the ${producer.stage} shader has no output ${which}`,
      );
    }
  }
  if (language.version === 100) checkInvariantCoordinates(producer, consumer, reporter);
}

function deliveryProblem(output: Variable, input: Variable, language: Language): string | undefined {
  if (!input.used) return undefined;
  if (output.layout.stream) return `is read, but is emitted to stream ${output.layout.stream}, which is not rasterised`;
  return output.written || language.atLeast(130, 100)
    ? undefined
    : `is read but never written, which ${language.name} refuses`;
}

/** A separable program must declare `gl_PerVertex` where it uses it between two of its stages. */
export function requirePerVertex(producer: MergedStage, consumer: MergedStage, reporter: Reporter): void {
  const input = consumer.stage === 'fragment' ? undefined : undeclaredPerVertexUse(consumer.units, 'in');
  const used = undeclaredPerVertexUse(producer.units, 'out') ?? input;
  if (used) reporter.error(used.location, `a separable program must declare 'gl_PerVertex' to use '${used.name}'`);
}

function declaredBlocks({ units }: MergedStage, storage: string): Map<string, InterfaceBlock> {
  const blocks = units.flatMap(({ contents }) => [...contents.blocks]);
  return new Map(blocks.filter(([key]) => key.startsWith(`${storage} `)).map(([, block]) => [block.name, block]));
}

/** Gives the names of the blocks that do not match. */
function matchBlocks(producer: MergedStage, consumer: MergedStage, reporter: Reporter): Set<string | undefined> {
  const faulty = new Set<string | undefined>();
  const [outputs, inputs] = [declaredBlocks(producer, 'out'), declaredBlocks(consumer, 'in')];
  for (const [name, input] of inputs) {
    const output = outputs.get(name);
    const matchesByLocation = input.members[0].layout.location !== undefined;
    const mismatch = output && !matchesByLocation && membersMismatch(output, input, []);
    if (!output || !mismatch) continue;
    reportMismatch(reporter, output, input, mismatch);
    faulty.add(name);
  }
  if (consumer.stage !== 'fragment') {
    checkPerVertexUse(outputs.get('gl_PerVertex'), consumer.units, 'in', reporter);
    checkPerVertexUse(inputs.get('gl_PerVertex'), producer.units, 'out', reporter);
  }
  return faulty;
}

const coordinateSources = [
  ['gl_FragCoord', 'gl_Position'],
  ['gl_PointCoord', 'gl_PointSize'],
];

function checkInvariantCoordinates(producer: MergedStage, consumer: MergedStage, reporter: Reporter): void {
  for (const [coordinate, source] of coordinateSources) {
    const input = consumer.variables.find(({ name, invariant }) => name === coordinate && invariant);
    if (input && !producer.variables.some(({ name, invariant }) => name === source && invariant)) {
      reporter.error(input.location, `'${coordinate}' can be 'invariant' only if '${source}' is`);
    }
  }
}
