import type { Diagnostic } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import type { Reading } from './languages/language.js';
import type { CompileOptions, Specialization } from './options.js';

/** A source's own values stand in place of the program's. */
export function specializationOf(
  { stage }: Shader,
  readings: readonly Reading[],
  options: CompileOptions,
): Specialization | undefined {
  if (!options.sources.some(({ specialization }) => specialization)) return options.specialization;
  const sources = readings.flatMap((reading) => reading.sourcesOf(stage));
  return sources.find(({ specialization }) => specialization)?.specialization ?? options.specialization;
}

/** Only warnings, since Vulkan lets a driver's map hold ids that no shader has. */
export function unusedIds(
  shaders: readonly Shader[],
  readings: readonly Reading[],
  options: CompileOptions,
): Diagnostic[] {
  if (!options.specialization && !options.sources.some(({ specialization }) => specialization)) return [];
  const declared = new Map<Specialization, number[]>();
  for (const shader of shaders) {
    const values = specializationOf(shader, readings, options);
    if (!values) continue;
    const ids = (shader.info.specConstants ?? []).map(({ id }) => id);
    declared.set(values, [...(declared.get(values) ?? []), ...ids]);
  }
  return [...declared].flatMap(([values, ids]) => {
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
