/** The reference of NIR's opcodes: the facts come from the rows, and the remarks from the comments above them. */
import { isSmallFloat } from '@tepui/core/unstable';
import { alu, intrinsics, type AluOp, type AluOperand, type IntrinsicOp } from '@tepui/nir';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { root } from '../build/packages.js';

/** What a file's rows say of themselves, by name. */
interface Row {
  readonly remark: string;
  /** The first function in the row, as it is written. */
  readonly meaning: string;
}

function rowsOf(file: string): Map<string, Row> {
  const path = join(root, 'packages/nir/src', file);
  const source = ts.createSourceFile(path, readFileSync(path, 'utf8'), ts.ScriptTarget.Latest, true);
  const rows = new Map<string, Row>();
  const visit = (node: ts.Node): void => {
    if (!ts.isPropertyAssignment(node) && !ts.isPropertySignature(node)) {
      ts.forEachChild(node, visit);
      return;
    }
    const comment = ts.getJSDocCommentsAndTags(node).find(ts.isJSDoc)?.comment;
    const remark = (ts.getTextOfJSDocComment(comment) ?? '').replace(/\s+/g, ' ');
    const meaning = ts.isPropertyAssignment(node) ? node.initializer.forEachChild(arrowText) : node.type?.getText();
    rows.set(node.name.getText(), { remark, meaning: meaning ?? '' });
  };
  visit(source);
  return rows;
}

const arrowText = (node: ts.Node) => (ts.isArrowFunction(node) ? node.getText() : undefined);

const code = (text: string) => (text ? `\`${text}\`` : '');
const list = (items: readonly (string | false | undefined)[]) => items.filter(Boolean).join(', ');

function table(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [heads, heads.map(() => '---'), ...rows].map(line).join('\n');
}

function operandText({ type, bitSize, components }: AluOperand): string {
  if (isSmallFloat(type)) return type;
  return `${type[0]}${type === 'bool' ? '' : bitSize || ''}${components ? `x${components}` : ''}`;
}

function aluLine(op: AluOp, row: Row | undefined): string[] {
  const { reduction } = op;
  const meaning = reduction
    ? `${code(reduction.merge.name)} of the ${code(reduction.channel.name)} of each pair`
    : op.converts
      ? 'The same value, as far as the result can hold it'
      : code(op.moves ? '' : (row?.meaning ?? ''));
  return [
    code(op.name),
    code(`${op.sources.map(operandText).join(' ')} -> ${operandText(op.result)}`),
    meaning,
    list([op.commutative && 'commutative', op.associative && 'associative']),
    row?.remark ?? '',
  ];
}

function intrinsicLine(op: IntrinsicOp, row: Row | undefined): string[] {
  const { result, memory } = op;
  return [
    code(op.name),
    list(op.signature.map(code)),
    result ? `${result[1] || 'any'} x ${result[0] || 'any'}` : '',
    list(Object.entries({ ...op.indices }).map(([name, value]) => code(`${name}=${String(value)}`))),
    list([memory && `${memory.action} ${memory.space}`, op.convergent && 'convergent']),
    row?.remark ?? '',
  ];
}

const introduction = `<!-- Written by \`npm run docs\`. To change an entry, change its row in packages/nir/src/ops. -->

# Opcode reference

Every opcode of [NIR](nir.md). In TypeScript \`fadd\` is \`alu.fadd\`, and is built by \`b.fadd(x, y)\`. \`load_ubo\` is
\`intrinsics.load_ubo\`, and is built by \`b.intrinsic\`.`;

const aluNotes = `An operand is a float (\`f\`), a signed or an unsigned integer (\`i\`, \`u\`) or a boolean (\`b\`). A number after that fixes its
bit size; the others share the instruction's own. \`x2\` fixes the number of components; the others have one for each
channel of the result. The meaning is that of one channel, before it is rounded or wrapped to the result's type.`;

const intrinsicNotes = `A source with \`?\` may be left out. A result's shape is its bit size and its number of components. Indices are shown with
their defaults. A \`buffer\` or \`image\` source is a deref until \`lower-resources\` makes it a \`resource_index\`. Offsets into
memory count bytes. A convergent intrinsic involves other invocations, and so never moves into or out of control flow.`;

export function opcodeReference(): string {
  const [aluRows, intrinsicRows] = [
    rowsOf('ops/alu.ts'),
    new Map([...rowsOf('ops/intrinsics.ts'), ...rowsOf('ops/ray-rows.ts'), ...rowsOf('ops/cooperative.ts')]),
  ];
  const [builtinRows, indexRows] = [rowsOf('ir/builtins.ts'), rowsOf('ops/indices.ts')];
  const all = Object.values<IntrinsicOp>(intrinsics);
  const used = new Set(all.flatMap((op) => Object.keys(op.indices)));
  const sections = [
    introduction,
    '## Arithmetic',
    aluNotes,
    table(
      ['Opcode', 'Signature', 'Meaning', 'Traits', 'Remarks'],
      Object.values<AluOp>(alu).map((op) => aluLine(op, aluRows.get(op.name))),
    ),
    '## Intrinsics',
    intrinsicNotes,
    table(
      ['Intrinsic', 'Sources', 'Result', 'Indices', 'Traits', 'Remarks'],
      all.map((op) => intrinsicLine(op, op.systemValue ? builtinRows.get(op.systemValue) : intrinsicRows.get(op.name))),
    ),
    '## Indices',
    table(
      ['Index', 'Type', 'Remarks'],
      [...indexRows]
        .filter(([name]) => used.has(name))
        .map(([name, row]) => [code(name), code(row.meaning), row.remark]),
    ),
  ];
  return `${sections.join('\n\n')}\n`;
}
