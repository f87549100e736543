/** Splits piglit's `.shader_test` files, which shader-db also uses, into sections and compilable sources. */
import { CompileError, type Diagnostic, type Note, type SourceLocation, type Stage } from '@tepui/core';
import { assemble, writeModule } from '@tepui/spirv';
import { textOf } from '../languages/detect.js';

/** One bracketed section of the file. */
export interface ShaderTestSection {
  /** What stands between the brackets. */
  readonly name: string;
  readonly text: string;
  /** The file's line number of the first line of `text`. */
  readonly firstLine: number;
}

/** A shader section, as `compile()` takes it. */
export interface ShaderTestSource {
  readonly name: string;
  readonly stage: Stage;
  readonly text?: string;
  readonly bytes?: Uint8Array;
  /** The values of a SPIR-V module's specialization constants, by their IDs. */
  readonly specialization?: Readonly<Record<number, number>>;
}

/** A `.shader_test` file, split up. */
export interface ShaderTest {
  readonly name: string;
  readonly sections: readonly ShaderTestSection[];
  /** The lines of `[require]`, trimmed. */
  readonly requirements: readonly string[];
  /** The SPIR-V sections if the test asks for them, and otherwise the GLSL ones. */
  readonly sources: readonly ShaderTestSource[];
  readonly spirv: boolean;
  readonly es: boolean;
  /** Whether the stages are separable programs, whose interfaces need not match, or one separable `program`. */
  readonly separable: boolean | 'program';
  /** Moves the places in a diagnostic about `sources` to the lines of the file. */
  locate(diagnostic: Diagnostic): Diagnostic;
}

const stagesBySection: Readonly<Record<string, Stage>> = {
  vertex: 'vertex',
  'tessellation control': 'tess-control',
  'tessellation evaluation': 'tess-eval',
  geometry: 'geometry',
  fragment: 'fragment',
  compute: 'compute',
};
const shaderSection = new RegExp(`^(${Object.keys(stagesBySection).join('|')}) shader(?: (\\w+))?$`);

const passthroughVertexShader = `
#if __VERSION__ >= 130
in vec4 piglit_vertex;
#else
attribute vec4 piglit_vertex;
#endif
void main() { gl_Position = piglit_vertex; }
`;

/** Throws a `CompileError` if there is no section, or if SPIR-V assembly or a specialization is malformed. */
export function parseShaderTest(text: string, name: string): ShaderTest {
  const sections = splitSections(textOf({ name, text }));
  if (sections.length === 0) {
    throw CompileError.of('invalid', 'it has no section, such as [require] or [test]', {
      file: name,
      line: 0,
      column: 0,
    });
  }
  const requirements = sections
    .filter((section) => section.name === 'require')
    .flatMap((section) => section.text.split('\n').map((line) => line.trim()));
  const requires = (pattern: RegExp): boolean => requirements.some((line) => pattern.test(line));
  const spirv = requires(/^SPIRV\s+(YES|ONLY)/);
  const version = versionDirective(requirements);

  const sources: ShaderTestSource[] = [];
  const lineShifts = new Map<string, number>();
  for (const section of sections) {
    const match = shaderSection.exec(section.name);
    if (!match) continue;
    const [stage, form] = [stagesBySection[match[1]], match.at(2)];
    const source = { name: `${name}:${section.firstLine - 1}`, stage };
    if (form === 'passthrough') {
      sources.push({ ...source, text: (spirv ? '#version 450\n' : version) + passthroughVertexShader });
    } else if (form === 'spirv' && spirv) {
      // Blank lines keep the assembler's line numbers those of the file.
      const bytes = writeModule(assemble('\n'.repeat(section.firstLine - 1) + withoutComments(section.text), name));
      const constants = sections.find((other) => other.name === `${match[1]} shader specializations`);
      sources.push({ ...source, bytes, specialization: constants && parseSpecializations(constants, name) });
    } else if (form === undefined && !spirv) {
      const prefix = /#[ \t]*version\s/.test(section.text) ? '' : version;
      sources.push({ ...source, text: prefix + section.text });
      lineShifts.set(source.name, section.firstLine - (prefix ? 2 : 1));
    }
  }

  const locateNote = <T extends Note>(note: T): T => {
    const shift = note.location && lineShifts.get(note.location.file);
    if (!note.location || shift === undefined) return note;
    const { line, column, lineText } = note.location;
    return { ...note, location: { file: name, line: line && line + shift, column, lineText } };
  };
  return {
    name,
    sections,
    requirements,
    sources,
    spirv,
    es: requires(/^GL(SL)? ES\b/),
    separable: requires(/^SEPARABLE PROGRAM\s+ENABLED/) ? 'program' : requires(/^SSO\s+ENABLED/),
    locate: (diagnostic) => ({ ...locateNote(diagnostic), notes: diagnostic.notes?.map(locateNote) }),
  };
}

function splitSections(text: string): ShaderTestSection[] {
  const sections: { name: string; lines: string[]; firstLine: number }[] = [];
  const lines = text.replace(/^\ufeff/, '').split(/\r\n?|\n/);
  lines.forEach((line, index) => {
    const name = /^\[([a-z]+(?: [a-z]+)+|require|test|elements)\]/.exec(line)?.[1];
    if (name) sections.push({ name, lines: [], firstLine: index + 2 });
    else sections.at(-1)?.lines.push(line);
  });
  return sections.map(({ name, lines, firstLine }) => ({ name, firstLine, text: lines.join('\n') + '\n' }));
}

/** A shader with no `#version` has the one that the test requires. */
function versionDirective(requirements: readonly string[]): string {
  const match = requirements.map((line) => /^GLSL( ES)?\s*>=\s*(\d+\.\d+)/.exec(line)).findLast(Boolean);
  if (!match) return '';
  const version = Math.round(Number(match[2]) * 100);
  return `#version ${version}${match[1] && version > 100 ? ' es' : ''}\n`;
}

function withoutComments(text: string): string {
  return text.replace(/^[ \t]*#.*/gm, '');
}

function parseSpecializations({ text, firstLine }: ShaderTestSection, file: string): Record<number, number> {
  const values: Record<number, number> = {};
  for (const [index, lineText] of withoutComments(text).split('\n').entries()) {
    if (!lineText.trim()) continue;
    const match = /^\s*(?:uint|float)\s+(\d+)\s+(\S+)\s*$/.exec(lineText);
    const location: SourceLocation = { file, line: firstLine + index, column: 1, lineText };
    if (!match || Number.isNaN(Number(match[2]))) {
      throw CompileError.of('invalid', "a specialization is 'uint ID VALUE' or 'float ID VALUE'", location);
    }
    values[Number(match[1])] = Number(match[2]);
  }
  return values;
}
