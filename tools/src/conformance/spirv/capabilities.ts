/** Compares the capabilities of our modules with those of glslc's, or of the module that we were given. */
import { assemble, enumName, isSpirv, readModule, type Module } from '@tepui/spirv';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../build/packages.js';
import type { ProjectProgram } from './projects.js';

interface Grammar {
  readonly operand_kinds: readonly {
    readonly kind: string;
    readonly enumerants?: readonly { readonly enumerant: string; readonly capabilities?: readonly string[] }[];
  }[];
}

function under(variable: string, path: string): string {
  const prefix = process.env[variable];
  if (!prefix) throw new Error(`$${variable} is not set: source .ci/install-oracles`);
  return join(prefix, path);
}

const declaredBy = ({ instructions }: Module): string[] =>
  instructions.flatMap(({ op, operands }) => (op === 'Capability' ? (enumName('Capability', operands[0]) ?? []) : []));

function referenceOf({ glslc, options }: ProjectProgram): Module | undefined {
  if (glslc) {
    const program = under('SHADERC_PREFIX', 'bin/glslc');
    return readModule(
      execFileSync(program, [...glslc.flags, '-o', '-'], { cwd: glslc.folder, stdio: 'pipe', maxBuffer: 1 << 28 }),
    );
  }
  const [{ name, bytes }] = options().sources;
  if (bytes && isSpirv(bytes)) return readModule(bytes);
  return name.endsWith('.spvasm') ? assemble(new TextDecoder().decode(bytes)) : undefined;
}

/** Whether an address may lead to narrow numbers without arithmetic: the manual says why that takes `Int64`. */
function pointsToStoredOnly(declared: readonly string[]): boolean {
  const has = (name: string) => declared.includes(name);
  const bytes = has('StorageBuffer8BitAccess') && !has('Int8');
  const halves = has('StorageBuffer16BitAccess') && !has('Int16') && !has('Float16');
  return has('PhysicalStorageBufferAddresses') && (bytes || halves);
}

/** A check that throws if `code` needs a capability that neither its reference has nor the manual explains. */
export function capabilityCheck(): (program: ProjectProgram, code: Uint8Array) => void {
  const grammarFile = under('SPIRV_TOOLS_PREFIX', 'include/spirv/unified1/spirv.core.grammar.json');
  const { operand_kinds: kinds } = JSON.parse(readFileSync(grammarFile, 'utf8')) as Grammar;
  const all = kinds.find(({ kind }) => kind === 'Capability')?.enumerants ?? [];
  const implied = new Map(all.map(({ enumerant, capabilities = [] }) => [enumerant, capabilities]));

  const table = /^### Capabilities$(.*?)^### /ms.exec(readFileSync(join(root, 'docs/spirv.md'), 'utf8'))?.[1] ?? '';
  const cells = table.match(/^\|[^|]*/gm)?.join('') ?? '';
  const explained = new RegExp(
    `^(${cells
      .match(/(?<=`)[\w…]+(?=`)/g)
      ?.join('|')
      .replaceAll('…', '\\w*')})$`,
  );

  return (program, code) => {
    const declared = declaredBy(readModule(code));
    const excused = pointsToStoredOnly(declared) ? ['Shader', 'Int64'] : ['Shader'];
    const ours = declared.filter((name) => !excused.includes(name) && !explained.test(name));
    const reference = ours.length > 0 ? referenceOf(program) : undefined;
    if (!reference) return;
    const theirs = new Set(declaredBy(reference));
    for (const name of theirs) for (const other of implied.get(name) ?? []) theirs.add(other);
    const extra = ours.filter((name) => !theirs.has(name));
    if (extra.length > 0) throw new Error(`it needs ${extra.join(' and ')}, which its reference does not`);
  };
}
