import { CompileError, memberCount, typeName, type BitSize, type SourceLocation } from '@tepui/core';
import { Builder } from '../build/builder.js';
import { addPhiSource, loopCounts, type Block, type If, type Loop, type NirFunction } from '../ir/control-flow.js';
import { createInstr, type DerefInstr, type Instr, type PhiInstr, type Value } from '../ir/instr.js';
import { identitySwizzle, swizzleOf } from '../ir/swizzle.js';
import type { Variable } from '../ir/variable.js';
import type { AluOp } from '../ops/alu-op.js';
import type { IntrinsicOp } from '../ops/intrinsic-op.js';
import { texDefaults, texOps, texSources, type TexOp } from '../ops/texture.js';
import { isMatrix } from '../validate/cooperative-types.js';
import { channelLetters, parseKnownAttributes } from './format.js';
import { parseLiteral } from './literals.js';
import { parseUniqueName } from './names.js';
import type { Scanner } from './scanner.js';
import type { TypeParser } from './types.js';

/** What a function's body needs of the shader around it. */
export interface Surroundings {
  readonly scanner: Scanner;
  readonly types: TypeParser;
  readonly opcodes: ReadonlyMap<string, AluOp | IntrinsicOp>;
  readonly variables: ReadonlyMap<string, Variable>;
  /** Where each instruction stands in the text. */
  readonly places: Map<Instr, SourceLocation>;
  functionNamed(name: { name: string; key: string }): NirFunction;
  declareVariable(): Variable;
}

interface Shape {
  readonly components: number;
  readonly bitSize: BitSize;
}

interface PhiSource {
  readonly phi: PhiInstr;
  readonly label: string;
  readonly value: string;
  readonly place: SourceLocation;
}

const commonAttributes = { controls: 0, at: {} };

export class BodyParser {
  private readonly scanner: Scanner;
  private readonly b: Builder;
  private readonly values = new Map<string, Value>();
  private readonly labels = new Map<string, Block>();
  private readonly phiSources: PhiSource[] = [];
  /** The `if`s and loops around the cursor. */
  private readonly open: (If | Loop)[] = [];
  private label: string | undefined;

  constructor(
    private readonly around: Surroundings,
    private readonly fn: NirFunction,
  ) {
    this.scanner = around.scanner;
    this.b = new Builder(fn);
  }

  /** Reads up to the brace that closes the function. */
  parse(): void {
    const { scanner } = this;
    for (;;) {
      if (!scanner.nextLine()) scanner.fail("expected '}'");
      if (!scanner.accept('}')) this.statement();
      else if (!this.close()) break;
    }
    for (const { phi, label, value, place } of this.phiSources) {
      const [block, source] = [this.labels.get(label), this.values.get(value)];
      if (!block || !source) {
        throw CompileError.of('invalid', block ? `unknown value '%${value}'` : `unknown label '${label}'`, place);
      }
      addPhiSource(phi, block, source);
    }
  }

  private statement(): void {
    const { scanner, b } = this;
    if (b.hasJumped) scanner.fail("expected '}' after a jump");
    if (scanner.peek(1) === ':') {
      this.label = scanner.word('a label');
      scanner.expect(':');
    } else if (scanner.accept('var')) {
      this.fn.addLocal(this.around.declareVariable());
    } else if (scanner.accept('if')) {
      const node = b.beginIf(this.value());
      node.flatten = this.request('flatten');
      this.enter(node);
    } else if (scanner.accept('loop')) {
      const loop = b.beginLoop();
      loop.unroll = this.request('unroll');
      for (const name of loopCounts) {
        if (scanner.accept(name) && scanner.accept('='))
          loop.counts = { ...loop.counts, [name]: scanner.count('a count') };
      }
      this.enter(loop);
    } else {
      this.instruction();
    }
  }

  private request(name: string): 'always' | 'never' | undefined {
    const { scanner } = this;
    return scanner.accept(name) && scanner.accept('=')
      ? scanner.oneOf(['always', 'never'] as const, 'request')
      : undefined;
  }

  private enter(node: If | Loop): void {
    this.scanner.expect('{');
    this.endBlock(node.prev);
    this.open.push(node);
  }

  /** Returns false at the end of the function. */
  private close(): boolean {
    const { scanner, b } = this;
    this.endBlock(b.block);
    const node = this.open.at(-1);
    if (!node) return false;
    if (node.kind === 'if' && b.block.list === node.thenList && scanner.accept('else')) {
      scanner.expect('{');
      b.beginElse(node);
    } else {
      this.open.pop();
      b.end(node);
    }
    return true;
  }

  private endBlock(block: Block): void {
    if (this.label !== undefined) this.labels.set(this.label, block);
    this.label = undefined;
  }

  private instruction(): void {
    const { scanner, around } = this;
    const place = scanner.location();
    const name = scanner.accept('%') ? scanner.word('a value name') : undefined;
    if (name !== undefined && this.values.has(name)) scanner.failBehind(`'%${name}' is defined twice`);
    const shape = name !== undefined && scanner.accept(':') ? this.shape() : { components: 0, bitSize: 32 as const };
    if (name !== undefined) scanner.expect('=');

    const instr = this.operation(scanner.word('an instruction'), shape);
    const own = instr.kind === 'intrinsic' ? instr.op.indices : instr.kind === 'tex' ? texDefaults : {};
    const { controls = 0, at = place, ...data } = parseKnownAttributes(scanner, { ...own, ...commonAttributes });
    if (instr.kind === 'intrinsic' || instr.kind === 'tex') instr.data = Object.assign({}, instr.data, data);
    instr.controls = controls as number;
    instr.location = at as SourceLocation;
    around.places.set(instr, place);
    if (name !== undefined) this.values.set(name, instr);
  }

  private shape(): Shape {
    const match = /^(1|8|16|32|64)(?:x([1-9]|1[0-6]))?$/.exec(this.scanner.word('a shape such as 32x4'));
    if (!match) return this.scanner.failBehind('expected a shape such as 32 or 32x4');
    return { bitSize: Number(match[1]) as BitSize, components: Number(match.at(2) ?? 1) };
  }

  private operation(name: string, shape: Shape): Instr {
    const { scanner, b, around } = this;
    const { components, bitSize } = shape;
    const op = around.opcodes.get(name);
    if (op?.kind === 'alu') return this.alu(op, shape);
    if (op) return this.withSources(createInstr('intrinsic', op, op.indices, components, bitSize));
    if (name.startsWith('deref_')) return this.deref(name);
    if ((texOps as readonly string[]).includes(name)) return this.tex(name as TexOp, shape);
    switch (name) {
      case 'const': {
        const literal = () =>
          parseLiteral(scanner.word('a constant'), bitSize) ?? scanner.failBehind(`not a ${bitSize}-bit constant`);
        return b.insert(createInstr('const', null, this.operands(literal), components, bitSize));
      }
      case 'undef':
        return b.undef(components, bitSize);
      case 'phi':
        return this.phi(shape);
      case 'call': {
        const callee = around.functionNamed(parseUniqueName(scanner, '@'));
        scanner.accept(',');
        return this.withSources(createInstr('call', null, callee, 0, 32));
      }
      case 'break':
      case 'continue':
      case 'return':
        return b.jump(name);
      default:
        return scanner.unknown('instruction', name, around.opcodes.keys());
    }
  }

  private operands<Operand>(operand: () => Operand): Operand[] {
    const operands: Operand[] = [];
    if (['', '{'].includes(this.scanner.peek())) return operands;
    do operands.push(operand());
    while (this.scanner.accept(','));
    return operands;
  }

  private withSources(instr: Instr): Instr {
    this.operands(() => instr.setSrc(instr.srcCount, this.value()));
    return this.b.insert(instr);
  }

  private valueName(): string {
    this.scanner.expect('%');
    return this.scanner.word('a value name');
  }

  private value(name = this.valueName()): Value {
    return this.values.get(name) ?? this.scanner.failBehind(`unknown value '%${name}'`);
  }

  private alu(op: AluOp, { components, bitSize }: Shape): Instr {
    const instr = createInstr('alu', op, null, components, bitSize);
    this.operands(() => {
      const [name, letters = ''] = this.valueName().split('.');
      const value = this.value(name);
      const channels = Array.from(letters, (letter) => channelLetters.indexOf(letter));
      const wanted = (op.sources.at(instr.srcCount)?.components ?? 0) || components;
      if (channels.includes(-1) || (channels.length || value.components) !== wanted) {
        this.scanner.failBehind(`this source of ${op.name} must have ${wanted} of the channels x, y, z, w`);
      }
      instr.setSrc(instr.srcCount, value, letters ? swizzleOf(channels) : identitySwizzle);
    });
    return this.b.insert(instr);
  }

  private tex(op: TexOp, { components, bitSize }: Shape): Instr {
    const instr = createInstr('tex', op, { ...texDefaults, sources: [] }, components, bitSize);
    const sources = this.operands(() => {
      const source = this.scanner.oneOf(texSources, 'texture source');
      this.scanner.expect('=');
      instr.setSrc(instr.srcCount, this.value());
      return source;
    });
    instr.data = { ...texDefaults, sources };
    return this.b.insert(instr);
  }

  private phi({ components, bitSize }: Shape): Instr {
    const phi = createInstr('phi', null, [], components, bitSize);
    this.operands(() => {
      const place = this.scanner.location();
      const label = this.scanner.word('a label');
      this.scanner.expect(':');
      this.phiSources.push({ phi, label, value: this.valueName(), place });
    });
    return this.b.insert(phi);
  }

  private deref(name: string): DerefInstr {
    const { scanner, b, around } = this;
    const kinds = ['deref_var', 'deref_cast', 'deref_array', 'deref_struct'];
    if (!kinds.includes(name)) scanner.unknown('instruction', name, kinds);
    if (name === 'deref_var') {
      const { key } = parseUniqueName(scanner, '@');
      return b.derefVar(around.variables.get(key) ?? scanner.unknown('variable', key, around.variables.keys()));
    }
    const parent = this.value();
    scanner.expect(',');
    if (name === 'deref_cast') return b.derefCast(parent, around.types.parse());
    if (parent.kind !== 'deref') return scanner.fail(`the parent of ${name} must be a deref`);
    const { type } = parent.data;
    if (name === 'deref_array') {
      if (!['array', 'matrix', 'vector'].includes(type.kind) && !isMatrix(type))
        scanner.fail(`a ${typeName(type)} cannot be indexed`);
      return b.derefArray(parent, this.value());
    }
    const field = scanner.count('a field number');
    if (type.kind !== 'struct' || field >= memberCount(type)) scanner.failBehind(`the parent has no field ${field}`);
    return b.derefStruct(parent, field);
  }
}
