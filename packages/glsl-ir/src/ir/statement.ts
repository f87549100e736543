/** Statements. Names are resolved, so braces leave no trace: a body is a plain list. */
import type { Bits, SourceLocation } from '@tepui/core';
import type { LoopCounts } from '@tepui/nir';
import type { Expression } from './expression.js';
import type { Variable } from './variable.js';

/** What every statement has. */
interface StatementNode<Kind extends string> {
  readonly kind: Kind;
  readonly location: SourceLocation;
}

/** What an attribute such as `[[unroll]]` or `[[dont_flatten]]` asks for. */
type Request = 'always' | 'never';

/** An expression that is there for its effects. */
export interface Evaluate extends StatementNode<'evaluate'> {
  expression: Expression;
}

/** Comes before every use of a local variable. */
export interface Declare extends StatementNode<'declare'> {
  readonly variable: Variable;
  initializer: Expression | undefined;
}

/** A condition of an `If`, with the code that it guards. */
export interface Branch {
  condition: Expression;
  readonly body: Statement[];
  readonly flatten?: Request;
}

/** A whole chain of `if` and `else if`, of any length. */
export interface If extends StatementNode<'if'> {
  readonly branches: Branch[];
  readonly otherwise: Statement[];
}

/** `continue` goes on to `step`, and then to `condition`. A `for` loop's first clause stands before the loop. */
export interface Loop extends StatementNode<'loop'> {
  /** False for `do`. */
  readonly testFirst: boolean;
  condition: Expression | undefined;
  step: Expression | undefined;
  readonly unroll?: Request;
  readonly counts?: LoopCounts;
  readonly body: Statement[];
}

/** The labels that stand together in a `Switch`, and the code after them. */
export interface SwitchCase {
  readonly labels: Bits[];
  isDefault: boolean;
  /** Falls through to the next case. */
  readonly body: Statement[];
}

/** A `switch`, with its cases in source order. */
export interface Switch extends StatementNode<'switch'> {
  selector: Expression;
  readonly cases: SwitchCase[];
  flatten?: Request;
}

/** A `return`, with no value in a `void` function. */
export interface Return extends StatementNode<'return'> {
  value: Expression | undefined;
}

/** `terminateInvocation` is a `discard`. */
export type Jump = StatementNode<'break' | 'continue' | 'discard' | 'demote'>;

/** Any statement. Tell them apart by `kind`. */
export type Statement = Evaluate | Declare | If | Loop | Switch | Return | Jump;
