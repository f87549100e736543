/** The source files of a module, and the line that each instruction comes from. */
import type { SourceLocation } from '@tepui/core';
import { encodeString, enumValue, type Instruction, type Op } from '@tepui/spirv';
import type { Node } from './node.js';

/** In characters. At four bytes each, so many still fit into one instruction. */
const pieces = /.{1,65000}/gsu;

export class DebugInfo {
  private readonly files = new Map<string, { readonly id: number; readonly text: string | undefined }>();
  private current: SourceLocation | undefined;
  private previous: Op | undefined;

  /** Gives an id to each file that `body` comes from. */
  constructor(body: readonly Node[], newId: () => number) {
    for (const { location } of body) {
      if (location?.line && !this.files.has(location.file))
        this.files.set(location.file, { id: newId(), text: location.fileText });
    }
  }

  /** The name of each file, and then its text where that is known. */
  sources(): Instruction[] {
    const files = [...this.files];
    const names = files.map(([name, { id }]): Instruction => ({
      op: 'String',
      type: 0,
      id,
      operands: encodeString(name),
    }));
    // An included file has no version of its own.
    const directive = files
      .map(([, { text = '' }]) => /^[ \t]*#[ \t]*version[ \t]+(\d+)([ \t]+es)?/m.exec(text))
      .find(Boolean);
    const version = Number(directive?.[1] ?? 0);
    const language = enumValue('SourceLanguage', directive?.[2] || version === 100 ? 'ESSL' : 'GLSL');
    const texts = files.flatMap(([, { id, text = '' }]) =>
      (text.replaceAll('\0', ' ').match(pieces) ?? []).map((piece, i) =>
        i === 0
          ? plain('Source', encodeString(piece, [language, version, id]))
          : plain('SourceContinued', encodeString(piece)),
      ),
    );
    return [...names, ...texts];
  }

  /** What must stand before `node`, which is the next of the body. */
  lineBefore({ op, location }: Node): Instruction | undefined {
    const followsMerge = this.previous === 'LoopMerge' || this.previous === 'SelectionMerge';
    this.previous = op;
    if (op === 'Label') this.current = undefined;
    const file = location?.line ? this.files.get(location.file) : undefined;
    if (!location || !file || op === 'Phi' || op === 'Function' || followsMerge) return undefined;
    if (this.current?.line === location.line && this.current.file === location.file) return undefined;
    this.current = location;
    return plain('Line', [file.id, location.line, location.column]);
  }
}

export function plain(op: Op, operands: number[]): Instruction {
  return { op, type: 0, id: 0, operands };
}
