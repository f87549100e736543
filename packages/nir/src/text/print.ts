import { checkOptions, type OptionShapes } from '@tepui/core';
import { voidType } from '@tepui/core/unstable';
import { loopCounts, phiBlock, type Block, type NirFunction } from '../ir/control-flow.js';
import type { AluInstr, DerefInstr, Instr, Value } from '../ir/instr.js';
import { componentsRead } from '../ir/query.js';
import type { Shader } from '../ir/shader.js';
import { swizzleChannel } from '../ir/swizzle.js';
import { createVariable, type Variable } from '../ir/variable.js';
import { blocksOf } from '../ir/walk.js';
import { texDefaults } from '../ops/texture.js';
import { printAttributes } from './attributes.js';
import { channelLetters, spellBitSets, textVersion } from './format.js';
import { printLiteral } from './literals.js';
import { UniqueNames } from './names.js';
import { TypePrinter } from './types.js';

/** For `printShader`. */
export interface PrintOptions {
  /** Whether to write where each instruction came from. */
  readonly locations?: boolean;
  /** Names values by their ids, which outlast passes, so that two prints differ only where the shader does. */
  readonly stableNames?: boolean;
  /** A comment to put after an instruction. */
  readonly annotate?: (instr: Instr) => string | undefined;
}

const optionShapes: OptionShapes<PrintOptions> = {
  'locations?': 'boolean',
  'stableNames?': 'boolean',
  'annotate?': 'function',
};

/** The text form, which `parseShader` reads. Values are numbered in order, so equal shaders give equal text. */
export function printShader(shader: Shader, options: PrintOptions = {}): string {
  checkOptions(options, optionShapes);
  return new Printer(options).shader(shader);
}

/** Deeper code is not indented further, so that the text stays linear in size. */
const maxIndent = 40;

class Printer {
  private readonly types = new TypePrinter();
  private readonly variables = new UniqueNames<Variable>('@');
  private readonly functions = new UniqueNames<NirFunction>('@');
  private readonly variableDefaults = spellBitSets(createVariable('', voidType, 'local'));
  private readonly values = new Map<Value, string>();
  private readonly labels = new Map<Block, string>();
  private readonly lines: string[] = [];
  private depth = 0;

  constructor(private readonly options: PrintOptions) {}

  shader(shader: Shader): string {
    for (const variable of shader.variables) this.line(`var ${variable.mode} ${this.variable(variable)}`);
    for (const fn of shader.functions) this.functions.of(fn);
    for (const fn of shader.functions) this.function(fn);
    const { api, ...info } = shader.info;
    const header = [`nir ${textVersion}`, `shader ${shader.stage} ${api}${printAttributes(info)}`];
    return `${header.concat(this.types.declarations(), this.lines).join('\n')}\n`;
  }

  private line(text: string): void {
    this.lines.push('  '.repeat(Math.min(this.depth, maxIndent)) + text);
  }

  private variable(variable: Variable): string {
    const { name, type, mode, ...properties } = variable;
    const attributes = printAttributes(spellBitSets(properties), this.variableDefaults);
    return `${this.variables.of(variable)}: ${this.types.print(type)}${attributes}`;
  }

  private function(fn: NirFunction): void {
    const blocks = blocksOf(fn.body);
    this.number(blocks);
    this.line(`function ${this.functions.of(fn)}(${fn.params.map((param) => this.variable(param)).join(', ')}) {`);
    this.depth++;
    for (const local of fn.locals) this.line(`var ${local.mode} ${this.variable(local)}`);
    for (const block of blocks) {
      const label = this.labels.get(block);
      if (label) this.line(`${label}:`);
      for (let instr = block.first; instr; instr = instr.next) this.line(this.instr(instr));
      this.afterBlock(block);
    }
  }

  /** Only the blocks that a phi names get a label. */
  private number(blocks: readonly Block[]): void {
    this.values.clear();
    this.labels.clear();
    const named = new Set<Block>();
    for (const block of blocks) {
      for (let instr = block.first; instr; instr = instr.next) {
        if (instr.components > 0) this.values.set(instr, `%${this.options.stableNames ? instr.id : this.values.size}`);
        if (instr.kind === 'phi') for (let i = 0; i < instr.srcCount; i++) named.add(phiBlock(instr, i));
      }
    }
    for (const block of blocks) if (named.has(block)) this.labels.set(block, `b${this.labels.size}`);
  }

  private afterBlock({ next, list }: Block): void {
    if (next) {
      const head = next.kind === 'if' ? `if ${this.value(next.condition)}` : 'loop';
      const [name, request] = next.kind === 'if' ? ['flatten', next.flatten] : ['unroll', next.unroll];
      const counts = next.kind === 'loop' ? next.counts : undefined;
      const hints = loopCounts.flatMap((count) => (counts?.[count] === undefined ? [] : `${count}=${counts[count]}`));
      this.line([head, ...(request ? [`${name}=${request}`] : []), ...hints, '{'].join(' '));
      this.depth++;
      return;
    }
    const { owner } = list;
    const bareElse = owner.kind === 'if' && owner.elseList.isEmpty() && !this.labels.has(owner.elseList.first);
    const hasElse = owner.kind === 'if' && list === owner.thenList;
    if (hasElse && bareElse) return;
    this.depth--;
    this.line(hasElse ? '} else {' : '}');
    if (hasElse) this.depth++;
  }

  private value(value: Value): string {
    return this.values.get(value) ?? '%removed';
  }

  private instr(instr: Instr): string {
    const shape =
      instr.kind === 'deref' ? '' : `:${instr.bitSize}${instr.components > 1 ? `x${instr.components}` : ''}`;
    const result = instr.components > 0 ? `${this.value(instr)}${shape} = ` : '';
    const [name, operands] = this.operation(instr);
    const comment = this.options.annotate?.(instr);
    const text = result + name + (operands.length > 0 ? ` ${operands.join(', ')}` : '') + this.attributes(instr);
    return comment ? `${text}  // ${comment}` : text;
  }

  private operation(instr: Instr): [name: string, operands: string[]] {
    const sources = instr.sources().map((source) => this.value(source));
    switch (instr.kind) {
      case 'alu':
        return [instr.op.name, sources.map((source, i) => source + swizzleText(instr, i))];
      case 'intrinsic':
        return [instr.op.name, sources];
      case 'tex':
        return [instr.op, sources.map((source, i) => `${instr.data.sources[i]}=${source}`)];
      case 'const':
        return ['const', instr.data.map((bits) => printLiteral(bits, instr.bitSize))];
      case 'phi':
        return ['phi', sources.map((source, i) => `${this.labels.get(phiBlock(instr, i)) ?? 'removed'}: ${source}`)];
      case 'deref':
        return [`deref_${instr.op}`, [...sources, ...this.derefOperand(instr)]];
      case 'call':
        return ['call', [this.functions.of(instr.data), ...sources]];
      default:
        return [instr.op ?? instr.kind, []];
    }
  }

  private derefOperand({ op, data }: DerefInstr): string[] {
    if (op === 'var' && data.variable) return [this.variables.of(data.variable)];
    if (op === 'cast') return [this.types.print(data.type)];
    return op === 'struct' ? [String(data.field)] : [];
  }

  private attributes(instr: Instr): string {
    const { controls, location } = instr;
    if (controls === 0 && !this.options.locations && instr.kind !== 'intrinsic' && instr.kind !== 'tex') return '';
    const at = this.options.locations && location ? { ...location, lineText: undefined } : undefined;
    const own =
      instr.kind === 'intrinsic' ? instr.data : instr.kind === 'tex' ? { ...instr.data, sources: undefined } : {};
    const defaults = instr.kind === 'intrinsic' ? instr.op.indices : instr.kind === 'tex' ? texDefaults : {};
    return printAttributes(spellBitSets({ ...own, controls, at }), spellBitSets({ ...defaults, controls: 0 }));
  }
}

function swizzleText(instr: AluInstr, index: number): string {
  const count = componentsRead(instr, index);
  const channels = Array.from({ length: count }, (_, i) => swizzleChannel(instr.swizzle(index), i));
  const letters = channels.map((channel) => channelLetters[channel]).join('');
  return count === instr.src(index).components && channelLetters.startsWith(letters) ? '' : `.${letters}`;
}
