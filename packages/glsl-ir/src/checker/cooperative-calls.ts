/**
 * The built-in functions of cooperative matrices. They take types with any parameters, so no list of overloads could hold
 * them: a rule reads the arguments of each call in turn, and so makes a signature for it.
 */
import { isNumeric, memberType, type AbstractType, type Type } from '@tepui/core';
import { sameType, voidType } from '@tepui/core/unstable';
import type { TensorSetting } from '@tepui/nir';
import { cooperative } from '@tepui/nir/unstable';
import { saturatingAccumulation } from '../builtins/cooperative.js';
import type { BuiltinParameter } from '../builtins/functions/index.js';
import type { BuiltinCall, Expression, ShaderFunction } from '../ir/index.js';
import { accessRoot } from '../ir/visit.js';
import { gate } from '../language/gate.js';
import type { Token } from '../source/token.js';
import { constantInteger, defaultValue } from './constants.js';
import type { Context } from './context.js';
import { convertBase, convertTo } from './conversions.js';
import { checkMatrixConversion, tensorType } from './cooperative-types.js';
import { checkWritable } from './lvalues.js';
import { boolType, intType, isIntegerScalar, quoted } from './types.js';

const { callbackTypes, isMatrix, isTensor } = cooperative;

/** An expression, or the name of a function. */
export type Argument = Expression | Token;

const isExpression = (argument: Argument): argument is Expression => 'type' in argument;

/** The arguments of one call, from which a rule takes one at a time. */
class Arguments {
  readonly operands: Expression[] = [];
  readonly parameters: BuiltinParameter[] = [];
  callback: ShaderFunction | undefined = undefined;
  private position = 0;

  constructor(
    readonly c: Context,
    readonly name: Token,
    private readonly given: readonly Argument[],
  ) {}

  get left(): number {
    return this.given.length - this.position;
  }

  /** Whether an expression comes next, and not the end or a function. */
  get hasValue(): boolean {
    return this.left > 0 && isExpression(this.given[this.position]);
  }

  check(fault: string | undefined): void {
    if (fault) this.c.fail(this.name, `in this call of '${this.name.text}', ${fault}`);
  }

  /** The next argument, which becomes no operand. */
  take(wanted = 'a value', test: (type: Type) => boolean = () => true): Expression {
    const argument =
      this.given.at(this.position++) ?? this.c.fail(this.name, `${this.subject} is missing: it must be ${wanted}`);
    if (!isExpression(argument)) return this.c.fail(argument, `${this.subject} must be ${wanted}, not a function`);
    return test(argument.type)
      ? argument
      : this.c.fail(argument.location, `${this.subject} must be ${wanted}, not ${quoted(argument.type)}`);
  }

  pass(operand: Expression, direction: 'in' | 'out' = 'in'): Type {
    if (direction === 'out') checkWritable(this.c, operand, operand.location);
    this.operands.push(operand);
    this.parameters.push({ type: operand.type, direction });
    return operand.type;
  }

  matrix(direction?: 'out'): cooperative.MatrixType {
    const kind = /^coopMat(Load|Store|MulAdd)NV$/.test(this.name.text) ? 'cooperative-matrix-nv' : 'cooperative-matrix';
    const wanted = kind === 'cooperative-matrix' ? "a 'coopmat'" : "a matrix such as 'fcoopmatNV'";
    return this.pass(
      this.take(wanted, (type) => isMatrix(type) && type.name === kind),
      direction,
    ) as cooperative.MatrixType;
  }

  tensor(name: 'tensor-layout' | 'tensor-view'): AbstractType {
    return this.pass(this.take(`a ${name.replace('-', ' ')}`, (type) => isTensor(type, name))) as AbstractType;
  }

  word(): Expression {
    return convertBase(
      this.take('an integer of up to 32 bits', (type) => isIntegerScalar(type) && type.bitSize <= 32),
      'uint',
    );
  }

  /** One that specialization may change. */
  constant(type: Type): void {
    const given = type === boolType ? this.take("a 'bool'", (own) => own === type) : this.word();
    if (!defaultValue(this.c, given)) this.c.fail(given.location, `${this.subject} must be a constant expression`);
    this.pass(given);
  }

  plainConstant(): number {
    const given = this.take('an integer');
    this.pass(given);
    return constantInteger(this.c, given, this.subject);
  }

  /** An array and an index become one operand, that element. Gives whether it is in shared memory. */
  memory(direction: 'in' | 'out', holdsNumbers: boolean): boolean {
    const isNumber = (type: Type) => isNumeric(type) && type.columns === 1 && type.class !== 'bool';
    const array = this.take(
      holdsNumbers ? 'an array of numbers or vectors' : 'an array',
      (type) => type.kind === 'array' && (!holdsNumbers || isNumber(memberType(type))),
    );
    const root = accessRoot(array);
    const storage = root.kind === 'variable' ? root.variable.storage : root.kind === 'dereference' && 'buffer';
    if (storage !== 'buffer' && storage !== 'shared')
      this.c.fail(array.location, `${this.subject} must be in a buffer or in shared memory`);
    this.pass(
      { kind: 'index', type: memberType(array.type), location: array.location, base: array, index: this.word() },
      direction,
    );
    return storage === 'shared';
  }

  /** The name of a function, and then whichever of its overloads `faultOf` accepts. */
  function(): (faultOf: (types: Type[]) => string | undefined) => ShaderFunction {
    const { c } = this;
    const name = this.given.at(this.position++);
    if (!name || isExpression(name))
      return c.fail(name?.location ?? this.name, `${this.subject} must be the name of a function`);
    return (faultOf) => {
      const overloads = c.unit.functions.get(name.text) ?? [];
      const faults = overloads.map(({ parameters, returnType }) =>
        parameters.every(({ direction, readOnly }) => direction === 'in' && readOnly)
          ? faultOf([...parameters.map(({ type }) => type), returnType])
          : "its parameters must all be 'const in'",
      );
      const index = faults.indexOf(undefined);
      if (index < 0) c.fail(name, `'${this.name.text}' cannot call '${name.text}'`, faults[0]);
      return (this.callback = overloads[index]);
    };
  }

  private get subject(): string {
    return `argument ${this.position} of '${this.name.text}'`;
  }
}

/** Takes the arguments, and gives the type of the result. */
type Rule = (args: Arguments) => Type;

const strided =
  (isLoad: boolean, layout: Type): Rule =>
  (args) => {
    args.matrix(isLoad ? 'out' : undefined);
    args.memory(isLoad ? 'in' : 'out', true);
    args.pass(args.word());
    args.constant(layout);
    return voidType;
  };

const multiplyAdd: Rule = (args) => {
  const [a, b, c] = [args.matrix(), args.matrix(), args.matrix()];
  args.check(cooperative.productFault(c, a, b, c));
  if (args.left > 0 && c.name === 'cooperative-matrix' && (args.plainConstant() & ~saturatingAccumulation) !== 0) {
    args.check("the only operand is 'gl_MatrixOperandsSaturatingAccumulation'");
  }
  return c;
};

const tensorAccess =
  (isLoad: boolean): Rule =>
  (args) => {
    const matrix = args.matrix(isLoad ? 'out' : undefined);
    const isShared = args.memory(isLoad ? 'in' : 'out', false);
    const layout = args.tensor('tensor-layout');
    if (args.hasValue) args.tensor('tensor-view');
    if (isLoad && args.left > 0) {
      args.function()((types) => cooperative.callbackFault(types, callbackTypes.decode(matrix, layout)));
      if (isShared) args.check('a function can decode only what is in a buffer');
    }
    return voidType;
  };

const reduce: Rule = (args) => {
  const [result, source] = [args.matrix('out'), args.matrix()];
  const across = cooperative.reductionsByMask[args.plainConstant()];
  args.check(
    across
      ? cooperative.reductionFault(result, source, across)
      : 'the mask must be for rows, for columns, for both, or for 2x2',
  );
  if (source.element.class !== 'float') args.check('the elements must be floats');
  args.function()((types) => cooperative.callbackFault(types, callbackTypes.combine(source)));
  return voidType;
};

const perElement: Rule = (args) => {
  const [result, source] = [args.matrix('out'), args.matrix()];
  const choose = args.function();
  const others = Array.from({ length: args.left }, () => args.take());
  if (![source, ...others.map(({ type }) => type).filter(isMatrix)].every((type) => sameType(type, result))) {
    args.check('the matrices must have one type');
  }
  // An argument that is no matrix is converted to its parameter, as in any call.
  const passed = (types: readonly Type[]) =>
    others.map(({ type }, i) => (isMatrix(type) ? type : (types.at(3 + i) ?? type)));
  const { parameters } = choose((types) =>
    cooperative.callbackFault(types, callbackTypes.perElement(source, passed(types))),
  );
  passed(parameters.map(({ type }) => type)).forEach((type, i) =>
    args.pass(convertTo(args.c, others[i], type, others[i].location, 'for the function')),
  );
  return voidType;
};

const transpose: Rule = (args) => {
  args.check(cooperative.transpositionFault(args.matrix('out'), args.matrix()));
  return voidType;
};

const saturatedConvert: Rule = (args) => {
  const [to, from] = [args.matrix('out'), args.matrix()];
  checkMatrixConversion(args.c, args.name, to, from);
  if (to.element.class !== 'e5m2' && to.element.class !== 'e4m3') args.check('the result must hold 8-bit floats');
  return voidType;
};

const create =
  (name: 'tensor-layout' | 'tensor-view'): Rule =>
  (args) =>
    tensorType(
      args.c,
      args.name,
      name,
      Array.from({ length: args.left }, () => args.take()),
    );

/** The functions that give a changed copy of a layout or a view. */
export const settings: Readonly<Partial<Record<string, TensorSetting>>> = {
  setTensorLayoutBlockSizeNV: 'block-sizes',
  setTensorLayoutDimensionNV: 'dimensions',
  setTensorLayoutStrideNV: 'strides',
  setTensorLayoutClampValueNV: 'clamp-value',
  sliceTensorLayoutNV: 'slice',
  setTensorViewDimensionsNV: 'dimensions',
  setTensorViewStrideNV: 'strides',
  setTensorViewClipNV: 'clip',
};

const set: Rule = (args) => {
  const { text } = args.name;
  const type = args.tensor(text.includes('View') ? 'tensor-view' : 'tensor-layout');
  for (let i = cooperative.settingWords(type, settings[text] ?? 'dimensions'); i > 0; i--) args.pass(args.word());
  return type;
};

const rows: readonly (readonly [where: string, rules: Readonly<Record<string, Rule>>])[] = [
  [
    'KHR_cooperative_matrix',
    { coopMatLoad: strided(true, intType), coopMatStore: strided(false, intType), coopMatMulAdd: multiplyAdd },
  ],
  ['EXT_float_e5m2 EXT_float_e4m3', { saturatedConvertEXT: saturatedConvert }],
  [
    'NV_cooperative_matrix NV_integer_cooperative_matrix',
    { coopMatLoadNV: strided(true, boolType), coopMatStoreNV: strided(false, boolType), coopMatMulAddNV: multiplyAdd },
  ],
  [
    'NV_cooperative_matrix2',
    {
      coopMatLoadTensorNV: tensorAccess(true),
      coopMatStoreTensorNV: tensorAccess(false),
      coopMatReduceNV: reduce,
      coopMatPerElementNV: perElement,
      coopMatTransposeNV: transpose,
      createTensorLayoutNV: create('tensor-layout'),
      createTensorViewNV: create('tensor-view'),
      ...Object.fromEntries(Object.keys(settings).map((name) => [name, set])),
    },
  ],
];

const rules = new Map(
  rows.flatMap(([where, named]) => Object.entries(named).map(([name, rule]) => [name, { where, rule }])),
);

/** Whether a call of `name` may be one of these. A shader's own function of that name hides it. */
export function isCooperativeFunction(c: Context, name: string): boolean {
  return rules.has(name) && !c.unit.functions.has(name) && !c.scopes.find(name);
}

/** Undefined for a `saturatedConvertEXT` of numbers, which has ordinary overloads. */
export function cooperativeCall(c: Context, name: Token, given: readonly Argument[]): BuiltinCall | undefined {
  const row = rules.get(name.text);
  if (
    !row ||
    (row.rule === saturatedConvert && given.every((argument) => isExpression(argument) && !isMatrix(argument.type)))
  )
    return undefined;
  const needed = gate(row.where);
  if (!c.has(needed)) c.fail(name, c.refusal(`'${name.text}'`, needed));
  const args = new Arguments(c, name, given);
  const type = row.rule(args);
  if (args.left > 0) c.fail(name, `too many arguments for '${name.text}'`);
  const { operands, parameters, callback } = args;
  if (callback) {
    const caller = c.function?.definition;
    c.unit.callees.set(caller, (c.unit.callees.get(caller) ?? new Set()).add(callback));
  }
  const signature = {
    name: name.text,
    family: 'cooperative',
    returnType: type,
    parameters,
    gates: [needed],
    pure: false,
  } as const;
  return { kind: 'builtin-call', type, location: name, signature, operands, callback };
}
