/** Reads VkScript, Amber's older format, in which a file is sections and has one pipeline. */
import type { Stage } from '@tepui/core';
import { AmberBuffer } from '../buffer.js';
import { defaultColorType, readFormat, readValue, typeOfShape, type DataType } from '../data-types.js';
import { atLine, failureAt, Reader, type Excerpt, type Literal } from '../reader.js';
import { Pipeline, type Script } from '../script.js';
import { fromHex, passthrough } from '../shader-code.js';
import { readTest } from './commands.js';
import { readColumn } from './types.js';

interface Section {
  readonly name: string;
  readonly header: Excerpt;
  readonly body: Excerpt;
}

const stages: Readonly<Record<string, Stage>> = {
  vertex: 'vertex',
  'tessellation control': 'tess-control',
  'tessellation evaluation': 'tess-eval',
  geometry: 'geometry',
  fragment: 'fragment',
  compute: 'compute',
};
const shaderSection = new RegExp(
  `^(${Object.keys(stages).join('|')}) shader(| spirv| spirv hex|(?<=vertex shader) passthrough)$`,
);
const otherSections = ['comment', 'require', 'indices', 'vertex data', 'test'];

function sectionsOf({ file, text }: Excerpt): Section[] {
  // Each odd part is a header, and the part after it that section's text.
  const parts = text.split(/^(\[[a-z][\w ]*\].*)\n?/m);
  const preamble = new Reader({ file, firstLine: 1, text: parts[0] });
  if (preamble.skipLines()) preamble.fail('expected a section such as [test], or #!amber on the first line');
  const sections: Section[] = [];
  for (let at = 1, firstLine = parts[0].split('\n').length; at < parts.length; at += 2) {
    const header = { file, firstLine, text: parts[at] };
    const name = header.text.slice(1, header.text.indexOf(']'));
    if (!otherSections.includes(name) && !shaderSection.test(name)) throw failureAt(header, 'unknown section');
    sections.push({ name, header, body: { file, firstLine: firstLine + 1, text: parts[at + 1] } });
    firstLine += parts[at + 1].split('\n').length;
  }
  return sections;
}

function readRequirements(reader: Reader, pipeline: Pipeline, framebuffer: AmberBuffer): string[] {
  const requirements: string[] = [];
  const settings: Record<string, () => unknown> = {
    framebuffer: () => (framebuffer.type = readFormat(reader)),
    depthstencil: () => (pipeline.depthStencil = new AmberBuffer('depthstencil', readFormat(reader))),
    fbsize: () => Object.assign(pipeline, { width: reader.count(2 ** 16, 1), height: reader.count(2 ** 16, 1) }),
    fence_timeout: () => reader.count(),
  };
  while (reader.skipLines()) {
    if (Object.hasOwn(settings, reader.peek() ?? '')) reader.options(settings);
    else requirements.push(reader.word('a feature or an extension'));
    reader.endLine();
  }
  return requirements;
}

function bufferOf(name: string, type: DataType, values: readonly Literal[]): AmberBuffer {
  const buffer = new AmberBuffer(name, type);
  buffer.write(0, values.length, (index) => values[index]);
  return buffer;
}

function readVertexData(reader: Reader, pipeline: Pipeline): void {
  const columns: { location: number; type: DataType; values: Literal[] }[] = [];
  reader.skipLines();
  while (reader.peek() !== undefined) columns.push({ ...readColumn(reader), values: [] });
  while (reader.skipLines()) {
    for (const { type, values } of columns) values.push(...type.scalars.map((_, i) => readValue(reader, type, i)));
  }
  for (const { location, type, values } of columns) {
    const buffer = bufferOf(`location ${location}`, type, values);
    pipeline.vertexData.set(location, { buffer, type, offset: 0, stride: type.stride, perInstance: false });
  }
}

function readIndices(reader: Reader): AmberBuffer {
  const values: number[] = [];
  while (reader.skipLines()) values.push(reader.count());
  return bufferOf(
    'indices',
    typeOfShape('uint', { scalar: { kind: 'uint', bits: 32 }, rows: 1, columns: 1 }, 'std430'),
    values,
  );
}

function attachShader({ name, header, body }: Section, pipeline: Pipeline): void {
  const [, stage, form] = shaderSection.exec(name) ?? [];
  if (!stage) return;
  if (pipeline.shaders.has(stages[stage])) throw failureAt(header, `there already is a ${stage} shader`);
  const asText = { language: form === '' ? 'glsl' : 'assembly', source: body } as const;
  const code = form === ' passthrough' ? passthrough(header) : form === ' spirv hex' ? fromHex(body) : asText;
  pipeline.shaders.set(stages[stage], { name, code, entryPoint: 'main' });
}

export function parseVkScript(source: Excerpt): Script {
  const sections = sectionsOf(source);
  const readers = (wanted: string) =>
    sections.filter(({ name }) => name === wanted).map(({ body }) => new Reader(body));
  const pipeline = new Pipeline('graphics', sections.at(0)?.header ?? source);
  const framebuffer = new AmberBuffer('framebuffer', defaultColorType());
  pipeline.colors.set(0, { buffer: framebuffer, level: 0 });
  const requirements = readers('require').flatMap((reader) => readRequirements(reader, pipeline, framebuffer));
  atLine(pipeline.line, () => pipeline.sizeAttachments());
  for (const section of sections) attachShader(section, pipeline);
  for (const reader of readers('vertex data')) readVertexData(reader, pipeline);
  for (const reader of readers('indices')) pipeline.indices = readIndices(reader);
  const steps = readers('test').flatMap((reader) => readTest(reader, pipeline, framebuffer));
  return { requirements, pipelines: pipeline.shaders.size > 0 ? [pipeline] : [], steps };
}
