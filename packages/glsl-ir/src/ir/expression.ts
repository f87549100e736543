/**
 * Expressions. Their types never carry explicit layout, so numeric types compare by identity; the layout of an access
 * is found by walking down from the type of its variable, or from the target of its pointer.
 *
 * Every constant expression has been folded into a `Constant`. Chains of `Binary` lean left and may be of any
 * length, so they must be walked in a loop. All other nesting is within the nesting limit.
 */
import type { Bits, SourceLocation, Type } from '@tepui/core';
import type { BuiltinSignature } from '../builtins/functions/signature.js';
import type { Intrinsic } from './intrinsic.js';
import type { ShaderFunction } from './shader.js';
import type { Variable } from './variable.js';

/** What every expression has. */
export interface ExpressionNode<Kind extends string> {
  readonly kind: Kind;
  type: Type;
  readonly location: SourceLocation;
}

/** A value that is known when compiling. */
export interface Constant extends ExpressionNode<'constant'> {
  /** Flat, column by column. All uses of one named constant share this array. */
  readonly value: readonly Bits[];
}

/** A whole variable. */
export interface VariableReference extends ExpressionNode<'variable'> {
  variable: Variable;
}

/** An element of an array, a column of a matrix or a component of a vector. */
export interface Index extends ExpressionNode<'index'> {
  base: Expression;
  index: Expression;
}

/** A field of a structure or a block, by its index. */
export interface Member extends ExpressionNode<'member'> {
  base: Expression;
  readonly field: number;
}

/** The base is a vector or a scalar. */
export interface Swizzle extends ExpressionNode<'swizzle'> {
  base: Expression;
  readonly components: readonly number[];
}

/** The block that a buffer reference points to. */
export interface Dereference extends ExpressionNode<'dereference'> {
  operand: Expression;
}

/** `.length()` of a buffer's unsized array, or of an array whose size is a specialization constant. */
export interface Length extends ExpressionNode<'length'> {
  operand: Expression;
}

/** Changes the base type of each component, and keeps the shape. Every implicit conversion is one of these. */
export interface Convert extends ExpressionNode<'convert'> {
  operand: Expression;
}

/** `nonuniform` is `nonuniformEXT(operand)`. */
export type UnaryOperator = '-' | '!' | '~' | 'nonuniform';

/** An operator with one operand. */
export interface Unary extends ExpressionNode<'unary'> {
  readonly operator: UnaryOperator;
  operand: Expression;
}

/** The binary operators that also have a compound assignment. */
export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '<<' | '>>' | '&' | '|' | '^';
/** Every operator with two operands, as GLSL spells it. */
export type BinaryOperator = ArithmeticOperator | '<' | '>' | '<=' | '>=' | '==' | '!=' | '&&' | '||' | '^^';

/**
 * Both sides have one base type, except in a shift. One side may be a scalar where the other is not, `*` on a matrix
 * is the linear-algebra product, and `==` and `!=` compare whole values of any type.
 */
export interface Binary extends ExpressionNode<'binary'> {
  readonly operator: BinaryOperator;
  left: Expression;
  right: Expression;
}

/** The operator `?:`. */
export interface Conditional extends ExpressionNode<'conditional'> {
  condition: Expression;
  whenTrue: Expression;
  whenFalse: Expression;
}

/** `target = value`, or `target operator= value` with operands as `Binary` has them. */
export interface Assign extends ExpressionNode<'assign'> {
  readonly operator: ArithmeticOperator | undefined;
  target: Expression;
  value: Expression;
}

/** The operators `++` and `--`. */
export interface Increment extends ExpressionNode<'increment'> {
  readonly operator: '+' | '-';
  readonly postfix: boolean;
  target: Expression;
}

/** The comma operator. */
export interface Sequence extends ExpressionNode<'sequence'> {
  readonly operands: Expression[];
}

/**
 * A constructor or an initialiser list. Operands of an array or a structure have the exact types of its members.
 * Those of a scalar, vector or matrix are as written, of any base type. In Vulkan it also pairs a texture with a
 * sampler, and casts between a buffer reference and another, a `uint64_t` or a `uvec2`.
 */
export interface Construct extends ExpressionNode<'construct'> {
  readonly operands: Expression[];
}

/** In every call, an `in` operand has its parameter's type. An `out` operand may need converting on the way back. */
export interface Call extends ExpressionNode<'call'> {
  callee: ShaderFunction;
  readonly operands: Expression[];
}

/** A call of one overload of a built-in function. */
export interface BuiltinCall extends ExpressionNode<'builtin-call'> {
  readonly signature: BuiltinSignature;
  /** The function of the shader's own that it is given, such as the one by which a reduction combines. */
  readonly callback?: ShaderFunction;
  readonly operands: Expression[];
}

/** Calls the candidate whose index the selector holds. Linking finds the candidates. */
export interface SubroutineCall extends ExpressionNode<'subroutine-call'> {
  selector: Expression;
  readonly subroutineType: string;
  readonly candidates: readonly ShaderFunction[];
  readonly operands: Expression[];
}

/** Any expression, with its type. Tell them apart by `kind`. */
export type Expression =
  | Constant
  | VariableReference
  | Index
  | Member
  | Swizzle
  | Dereference
  | Length
  | Convert
  | Unary
  | Binary
  | Conditional
  | Assign
  | Increment
  | Sequence
  | Construct
  | Call
  | BuiltinCall
  | SubroutineCall
  | Intrinsic;

/** The expressions of one kind, such as `ExpressionOf<'assign'>`. */
export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;
