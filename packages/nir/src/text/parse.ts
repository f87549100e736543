import { checkOptions, CompileError, isNumeric, scalarCount, stages } from '@tepui/core';
import type { OptionShapes, SourceLocation, Type } from '@tepui/core';
import { voidType } from '@tepui/core/unstable';
import type { NirFunction } from '../ir/control-flow.js';
import type { Instr } from '../ir/instr.js';
import { Shader } from '../ir/shader.js';
import { createVariable, variableModes, type Variable, type VariableMode } from '../ir/variable.js';
import type { AluOp } from '../ops/alu-op.js';
import { alu } from '../ops/alu.js';
import type { IntrinsicOp } from '../ops/intrinsic-op.js';
import { intrinsics } from '../ops/intrinsics.js';
import { findFault } from '../validate/validate.js';
import { infoAttributes, isBits } from './attribute-rules.js';
import { parseAttributes } from './attributes.js';
import { parseKnownAttributes, textVersion } from './format.js';
import { parseUniqueName } from './names.js';
import { BodyParser, type Surroundings } from './parse-body.js';
import { Scanner } from './scanner.js';
import { TypeParser } from './types.js';

/** For `parseShader`. */
export interface ParseOptions {
  /** The name that diagnostics give. */
  readonly file?: string;
  /** Opcodes that the text may use beside the built-in ones. */
  readonly opcodes?: readonly (AluOp | IntrinsicOp)[];
}

const optionShapes: OptionShapes<ParseOptions> = { 'file?': 'string', 'opcodes?': ['object'] };

/** Reads the shaders of a text, one after another, and validates them. Throws a `CompileError` at the first fault. */
export function parseShaders(text: string, options: ParseOptions = {}): Shader[] {
  checkOptions(options, optionShapes);
  const { file = '<nir>', opcodes = [] } = options;
  const scanner = new Scanner(text, file);
  const known = new Map([...Object.values(alu), ...Object.values(intrinsics), ...opcodes].map((op) => [op.name, op]));
  const shaders: Shader[] = [];
  scanner.nextLine();
  do shaders.push(new ShaderParser(scanner, known).parse());
  while (scanner.peek() !== '');
  return shaders;
}

/** `parseShaders`, for a text that holds exactly one. */
export function parseShader(text: string, options?: ParseOptions): Shader {
  const shaders = parseShaders(text, options);
  if (shaders.length > 1) throw CompileError.of('invalid', `expected one shader, but the text holds ${shaders.length}`);
  return shaders[0];
}

/** Every attribute of a variable, with a sample of its kind. */
function variableAttributes(): object {
  const { name, type, mode, ...properties } = createVariable('', voidType, 'local');
  const numbers = { location: 0, set: 0, binding: 0, unit: 0, offset: 0, xfbOffset: 0 };
  return { ...properties, ...numbers, builtin: '', format: '', initializer: [] };
}

/** The bit size of each scalar of `type`, in order. */
function scalarSizes(type: Type): number[] {
  const count = scalarCount(type);
  if (count === 0) return [];
  if (type.kind === 'struct') return type.fields.flatMap((field) => scalarSizes(field.type));
  if (type.kind === 'array') return Array<number[]>(type.length).fill(scalarSizes(type.element)).flat();
  return Array<number>(count).fill(isNumeric(type) ? type.bitSize : 64);
}

class ShaderParser implements Surroundings {
  readonly types: TypeParser;
  readonly variables = new Map<string, Variable>();
  readonly places = new Map<Instr, SourceLocation>();
  private readonly shader: Shader;
  private readonly functions = new Map<string, NirFunction>();
  private readonly defined = new Set<NirFunction>();
  private readonly start: SourceLocation;

  constructor(
    readonly scanner: Scanner,
    readonly opcodes: ReadonlyMap<string, AluOp | IntrinsicOp>,
  ) {
    this.types = new TypeParser(scanner);
    this.start = scanner.location();
    if (!scanner.accept('nir')) scanner.fail(`NIR text starts with 'nir ${textVersion}'`);
    const version = scanner.count('a version');
    if (version !== textVersion) {
      scanner.failBehind(`this is NIR text version ${version}; only ${textVersion} is known`);
    }
    scanner.nextLine();
    scanner.expect('shader');
    const stage = scanner.oneOf(stages, 'stage');
    const api = scanner.oneOf(['opengl', 'vulkan'], 'API');
    this.shader = new Shader(stage, { ...parseAttributes(scanner, infoAttributes), api });
  }

  parse(): Shader {
    const { scanner, shader, types } = this;
    while (scanner.nextLine() && scanner.peek() !== 'nir') {
      const keyword = scanner.oneOf(['struct', 'pointer', 'var', 'function'], 'declaration');
      if (keyword === 'struct') types.declareStruct();
      else if (keyword === 'pointer') types.declarePointer();
      else if (keyword === 'var') shader.addVariable(this.declareVariable());
      else this.defineFunction();
    }
    types.checkPointers();
    const missing = shader.functions.find((fn) => !this.defined.has(fn));
    if (missing) throw CompileError.of('invalid', `function '${missing.name}' is never defined`, this.start);
    shader.functions = [...this.defined];
    const fault = findFault(shader);
    if (fault) {
      throw CompileError.of('invalid', fault.message, (fault.instr && this.places.get(fault.instr)) ?? this.start);
    }
    return shader;
  }

  functionNamed({ name, key }: { name: string; key: string }): NirFunction {
    const { shader, functions } = this;
    const fn = functions.get(key) ?? (functions.size === 0 ? shader.entry : shader.addFunction(name));
    fn.name = name;
    functions.set(key, fn);
    return fn;
  }

  declareVariable(mode: VariableMode = this.scanner.oneOf(variableModes, 'mode')): Variable {
    const { name, key } = parseUniqueName(this.scanner, '@');
    this.scanner.expect(':');
    const variable = createVariable(
      name,
      this.types.parse(),
      mode,
      parseKnownAttributes(this.scanner, variableAttributes()),
    );
    const { initializer, type } = variable;
    if (
      initializer?.length === scalarCount(type) &&
      !scalarSizes(type).every((size, i) => isBits(initializer[i], size))
    ) {
      this.scanner.failBehind(`the initializer of '${name}' must hold the bits of each scalar, as an unsigned integer`);
    }
    this.variables.set(key, variable);
    return variable;
  }

  private defineFunction(): void {
    const { scanner } = this;
    const fn = this.functionNamed(parseUniqueName(scanner, '@'));
    if (this.defined.has(fn)) scanner.failBehind(`function '${fn.name}' is defined twice`);
    this.defined.add(fn);
    scanner.expect('(');
    scanner.list(')', () => fn.params.push(this.declareVariable('param')));
    scanner.expect('{');
    new BodyParser(this, fn).parse();
  }
}
