/** Files that come from the user's disk, and go to it. */
import { parseShaderTest } from '@tepui/compiler/piglit';
import { disassemble, isSpirv, readModule } from '@tepui/spirv';
import { withUniqueNames } from '../state/files.js';
import { stageRows } from '../state/stages.js';
import type { SourceFile } from '../state/state.js';

const maxFileBytes = 4 << 20;
const encodingsByMark: Partial<Record<string, string>> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** The editor holds text, so a binary module becomes assembly, and a piglit test a file for each shader. */
function sourcesIn(name: string, bytes: Uint8Array): SourceFile[] {
  const stem = name.replace(/\.(spv|shader_test)$/i, '');
  if (isSpirv(bytes)) return [{ name: `${stem}.spvasm`, text: disassemble(readModule(bytes, name)) }];
  const text = new TextDecoder(encodingsByMark[bytes.subarray(0, 2).join()]).decode(bytes);
  if (text.includes('\0')) throw new Error(`${name} is neither text nor SPIR-V.`);
  if (!/\.shader_test$/i.test(name)) return [{ name, text }];
  return parseShaderTest(text, name).sources.flatMap(({ stage, text: code = '', bytes: module }) => {
    const own = `${stem}.${stageRows[stage].extension}`;
    return module ? sourcesIn(own, module) : { name: own, text: code };
  });
}

/** Rejects with a message for the user. */
export async function readFiles(files: readonly File[]): Promise<SourceFile[]> {
  const read = async (file: File) => {
    if (file.size > maxFileBytes) throw new Error(`${file.name} is larger than 4 MiB.`);
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} could not be read. If it is a folder, bring the files in it.`);
    });
    const sources = sourcesIn(file.name, new Uint8Array(bytes));
    if (sources.length === 0) throw new Error(`${file.name} holds no shader.`);
    return sources;
  };
  return withUniqueNames((await Promise.all(files.map(read))).flat());
}

export function pickFiles(onPick: (files: File[]) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.addEventListener('change', () => onPick([...(input.files ?? [])]));
  input.click();
}

/** Takes files that are dropped anywhere, before the editor can paste their text. */
export function catchDrops(onDrop: (files: File[]) => void): void {
  const listener = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle('dropping', event.type === 'dragover');
    if (event.type === 'drop') onDrop([...event.dataTransfer.files]);
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, listener, { capture: true });
}

export function save(name: string, data: BlobPart): void {
  const href = URL.createObjectURL(new Blob([data], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name.replace(/.*\//, '') }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
