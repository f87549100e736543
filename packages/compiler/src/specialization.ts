/** The values of specialization constants, as a program or each of its sources gives them. */
import { checkOptions, misfit, type Diagnostic, type OptionRule, type OptionShapes } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import type { Reading } from './languages/language.js';
import type { CompileOptions, Specialization, SpecializationInfo } from './options.js';

type Given = Specialization | SpecializationInfo;

const isInfo = (given: Given): given is SpecializationInfo => 'mapEntries' in given || 'data' in given;

const infoShape: OptionShapes<SpecializationInfo> = {
  mapEntries: [{ constantID: 'count', offset: 'count', size: 'count' }],
  data: 'bytes',
};

function checkInfo(info: SpecializationInfo, path: string): void {
  checkOptions(info, infoShape, path);
  const ids = new Set<number>();
  for (const [index, { constantID, offset, size }] of info.mapEntries.entries()) {
    const entry = `${path}.mapEntries[${index}]`;
    if (offset + size > info.data.length) throw misfit(entry, `within the ${info.data.length} bytes of the data`);
    if (ids.has(constantID)) throw misfit(entry, `the only one with the id ${constantID}`);
    ids.add(constantID);
  }
}

function checkValues(values: Specialization, path: string): void {
  for (const [id, value] of Object.entries(values)) {
    if (!/^(0|[1-9]\d*)$/.test(id)) throw misfit(`each key of ${path}`, `the id of a constant, which '${id}' is not`);
    const fits = ['number', 'bigint', 'boolean', 'undefined'].includes(typeof value);
    if (!fits) throw misfit(`${path}[${id}]`, 'a number, a bigint or a boolean');
  }
}

export const specializationShape: OptionRule = (given: Given, path) => {
  if (!Array.isArray(given)) checkOptions(given, 'object', path);
  if (isInfo(given)) checkInfo(given, path);
  else checkValues(given, path);
};

/** A source's own values stand in place of the program's. */
export function specializationOf(
  { stage }: Shader,
  readings: readonly Reading[],
  options: CompileOptions,
): Given | undefined {
  if (!options.sources.some(({ specialization }) => specialization)) return options.specialization;
  const sources = readings.flatMap((reading) => reading.sourcesOf(stage));
  return sources.find(({ specialization }) => specialization)?.specialization ?? options.specialization;
}

export function valuesById(given: Given): Specialization | Record<number, Uint8Array> {
  if (!isInfo(given)) return given;
  const { mapEntries, data } = given;
  return Object.fromEntries(
    mapEntries.map(({ constantID, offset, size }) => [constantID, data.subarray(offset, offset + size)]),
  );
}

/** Only warnings, since Vulkan lets a driver's map hold ids that no shader has. */
export function unusedIds(
  shaders: readonly Shader[],
  readings: readonly Reading[],
  options: CompileOptions,
): Diagnostic[] {
  if (!options.specialization && !options.sources.some(({ specialization }) => specialization)) return [];
  const declared = new Map<Given, number[]>();
  for (const shader of shaders) {
    const given = specializationOf(shader, readings, options);
    if (!given) continue;
    const ids = (shader.info.specConstants ?? []).map(({ id }) => id);
    declared.set(given, [...(declared.get(given) ?? []), ...ids]);
  }
  return [...declared].flatMap(([given, ids]) => {
    const values = valuesById(given);
    const known = [...new Set(ids)].sort((a, b) => a - b);
    const notes = [{ message: known.length > 0 ? `the ids are ${known.join(', ')}` : 'there are no such constants' }];
    return Object.keys(values)
      .filter((id) => values[Number(id)] !== undefined && !known.includes(Number(id)))
      .map((id): Diagnostic => ({
        severity: 'warning',
        cause: 'invalid',
        message: `no specialization constant has the id ${id}`,
        notes,
      }));
  });
}
