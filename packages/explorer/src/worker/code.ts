/** A compiled shader as the page shows it and saves it. */
import type { CompiledShader, Reflection } from '@tepui/core';
import type { Code, Download } from './report.js';
import type { TargetRow } from './targets.js';

function downloadsOf(shader: CompiledShader, assembly: string, { extensions }: TargetRow, reflection: Reflection) {
  const json = `${JSON.stringify({ launch: shader.launch, reflection }, undefined, 2)}\n`;
  const downloads: Download[] = [{ title: 'Assembly', extension: extensions.assembly, data: assembly }];
  if (extensions.code) downloads.push({ title: 'Code', extension: extensions.code, data: shader.code.slice() });
  if (shader.elf) downloads.push({ title: 'ELF object', extension: 'elf', data: shader.elf().slice() });
  return [...downloads, { title: 'Launch and reflection', extension: 'json', data: json }];
}

/** Stages that are merged each show the code that they share. */
export function codeOf(shader: CompiledShader, row: TargetRow, reflection: Reflection): Code[] {
  const stages = [...(shader.mergedStages ?? []), shader.stage];
  const assembly = shader.assembly();
  const code = {
    merged: stages.length > 1 ? stages : undefined,
    assembly,
    statistics: shader.statistics,
    liveRegisters: shader.liveRegisters?.(),
    places: shader.locations?.map((list) =>
      list.filter(({ line }) => line > 0).map(({ file, line }) => ({ file, line })),
    ),
    downloads: downloadsOf(shader, assembly, row, reflection),
  };
  return stages.map((stage) => ({ stage, ...code }));
}
