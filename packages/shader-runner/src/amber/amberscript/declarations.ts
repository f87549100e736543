/** What an AmberScript file has declared so far, by name. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Stage } from '@tepui/core';
import type { Sampler } from '@tepui/simulator';
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { AmberBuffer } from '../buffer.js';
import type { Excerpt, Reader } from '../reader.js';
import type { Pipeline, ShaderCode } from '../script.js';
import type { Struct } from './types.js';

export interface DeclaredShader {
  readonly name: string;
  /** A `multi` module holds several stages. */
  readonly stage: Stage | 'multi';
  readonly code: ShaderCode;
}

export class Declarations {
  readonly shaders = new Map<string, DeclaredShader>();
  readonly buffers = new Map<string, AmberBuffer>();
  readonly samplers = new Map<string, Sampler>();
  readonly pipelines = new Map<string, Pipeline>();
  readonly structs = new Map<string, Struct>();
  readonly virtualFiles = new Map<string, Excerpt>();

  constructor(readonly reader: Reader) {}

  buffer(): AmberBuffer {
    return this.reader.named(this.buffers, 'a buffer');
  }

  /** Reads a path, which counts from the script's own folder, and that file. */
  file(): { file: string; bytes: Uint8Array } {
    const file = this.reader.word('the path of a file');
    try {
      return { file, bytes: new Uint8Array(readFileSync(resolve(dirname(this.reader.here().file), file))) };
    } catch (error) {
      return this.reader.fail(`cannot read '${file}': ${(error as Error).message}`);
    }
  }

  textFile(): Excerpt {
    const { file, bytes } = this.file();
    return { file, firstLine: 1, text: legacyHookDecode(bytes).replace(/\r\n?/g, '\n') };
  }
}
