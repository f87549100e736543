/** Reads `pattern => replacement | licences`. Whatever could not take effect as it is written is an error. */
import { CompileError } from '@tepui/core';
import { didYouMean } from '@tepui/core/unstable';
import { alu, FloatControls, type AluOp } from '@tepui/nir';
import { aluOpNamed } from '@tepui/nir/unstable';
import { predicates } from './predicates.js';
import type { Condition, Licence, Rule, RuleList, Term } from './rule.js';
import { inferSizes } from './sizes.js';

const { exact, preserveNan, preserveInfinity, preserveSignedZero } = FloatControls;
const forbiddingControls: Readonly<Record<Licence, number>> = {
  fast: exact | preserveNan | preserveInfinity | preserveSignedZero,
  rounding: exact | preserveNan | preserveInfinity | preserveSignedZero,
  nan: exact | preserveNan,
  inf: exact | preserveInfinity,
  zero: exact | preserveSignedZero,
};

/** The matcher keeps a bit for each variable, and tries every order of commutative operands. */
const mostVariables = 31;
const mostCommutations = 8;

const tokenPattern = /-?\d[\w.]*(?:(?<=e)[-+]\d+)?|\w+|=>|\S/g;
const isName = (token: string) => /^[a-z_]/i.test(token);

export function parseRules(list: RuleList): Rule[] {
  return list.rules.map((_, index) => parseRule(list, index));
}

export function parseRule(list: RuleList, index: number): Rule {
  return new RuleParser(list, index).rule();
}

/** An error that names the rule, and points into it as into a line of a file. */
export function ruleError(list: RuleList, index: number, at: number, message: string, hint?: string): CompileError {
  const location = { file: list.name ?? 'rules', line: index + 1, column: at + 1, lineText: list.rules[index] };
  return CompileError.of('invalid', `rule ${index + 1}: ${message}`, location, hint);
}

class RuleParser {
  private readonly text: string;
  private token = '';
  /** Where `token` starts. */
  private at = 0;
  private inPattern = true;
  private commutations = 0;
  private readonly variables = new Map<string, Term>();
  /** A predicate may name a constant that comes later, so these are looked up once the pattern is read. */
  private readonly asked: { variable: Term; name: string; other: string; at: number }[] = [];

  constructor(
    private readonly list: RuleList,
    private readonly index: number,
  ) {
    this.text = list.rules[index];
    this.advance();
  }

  rule(): Rule {
    const pattern = this.term();
    if (!pattern.op) this.fail(pattern.at, 'a pattern must start with an opcode');
    if (pattern.op.moves) this.fail(pattern.at, `'${pattern.op.name}' only copies, and rules are not tried on it`);
    if (pattern.usedOnce) this.fail(pattern.at, "'!' is for the inner operations of a pattern");
    this.expect('=>');
    this.inPattern = false;
    const replacement = this.term();
    if (pattern.op.result.type === 'float' && replacement.value !== 0) this.refuseInteger(replacement);
    const licences = this.licences();
    inferSizes(pattern, replacement, (at, message, hint) => this.fail(at, message, hint));
    return {
      text: this.text,
      pattern,
      replacement,
      conditions: this.conditions(),
      variables: [...this.variables.keys()],
      licences,
      forbiddenBy: licences.reduce((bits, word) => bits | forbiddingControls[word], 0),
      needsFastMath: licences.includes('fast'),
      mayRound: licences.includes('rounding') || licences.includes('fast'),
      orders: 1 << this.commutations,
    };
  }

  private term(): Term {
    const { at } = this;
    const isConstant = this.acceptInPattern('#');
    if (!isConstant && /^(-?\d|true$|false$)/.test(this.token)) return this.literal();
    const name = this.name('a variable, a number or an opcode');
    const bitSize = this.bitSize();
    const usedOnce = !isConstant && this.acceptInPattern('!');
    if (usedOnce || (!isConstant && this.token === '(')) return this.operation(name, { bitSize, usedOnce, at });
    return this.variable(name, { bitSize, isConstant, at });
  }

  private literal(): Term {
    const { at } = this;
    const word = this.advance();
    if (word === 'true' || word === 'false') return term('integer', { value: +(word === 'true'), bitSize: 1, at });
    const kind = word.includes('.') ? 'float' : 'integer';
    const value = Number(word);
    if (kind === 'float' ? Number.isNaN(value) : !Number.isSafeInteger(value)) {
      this.fail(at, `'${word}' is neither an integer of up to 53 bits, nor a float with a point`);
    }
    return term(kind, { value, bitSize: this.bitSize(), at });
  }

  private variable(name: string, traits: Pick<Term, 'bitSize' | 'isConstant' | 'at'>): Term {
    const { variables } = this;
    const { at, isConstant, bitSize } = traits;
    let variable = variables.get(name);
    if (!variable) {
      if (!this.inPattern) this.fail(at, `the pattern has no variable '${name}'`);
      if (variables.size === mostVariables) this.fail(at, `a pattern may have only ${mostVariables} variables`);
      variables.set(name, (variable = term('variable', { ...traits, value: variables.size })));
    } else if ((isConstant && !variable.isConstant) || (bitSize !== 0 && bitSize !== variable.bitSize)) {
      this.fail(at, `'#' and '@' go on the first mention of '${name}'`);
    }
    while (this.acceptInPattern(':')) {
      const asked = { variable, at: this.at, name: this.name('a predicate'), other: '' };
      if (this.accept('[')) {
        asked.other = this.name('a variable');
        this.expect(']');
      }
      this.asked.push(asked);
    }
    return variable;
  }

  private operation(name: string, traits: Pick<Term, 'bitSize' | 'usedOnce' | 'at'>): Term {
    const { at } = traits;
    const op = this.opcode(name, at);
    this.expect('(');
    const operands = [this.term()];
    while (this.accept(',')) operands.push(this.term());
    this.expect(')');
    if (operands.length !== op.arity) this.fail(at, `'${name}' takes ${op.arity} sources, not ${operands.length}`);
    for (let i = 0; i < op.arity; i++) if (op.sources[i].type === 'float') this.refuseInteger(operands[i]);
    const commutes = this.inPattern && op.commutative && operands[0] !== operands[1];
    if (commutes && this.commutations === mostCommutations) {
      this.fail(at, `a pattern may have only ${mostCommutations} commutative opcodes`);
    }
    const value = commutes ? 1 << this.commutations++ : 0;
    return term('op', { ...traits, op, operands, value, isConstant: operands.every(({ isConstant }) => isConstant) });
  }

  private opcode(name: string, at: number): AluOp {
    const { opcodes = [] } = this.list;
    const op = opcodes.find((own) => own.name === name) ?? aluOpNamed(name);
    if (!op) {
      const hint = didYouMean(name, [...opcodes.map((own) => own.name), ...Object.keys(alu)]);
      this.fail(at, `there is no opcode '${name}'`, hint ?? "list an opcode of your own in 'opcodes'");
    }
    if (op.result.components !== 0 || op.sources.some(({ components }) => components !== 0)) {
      this.fail(at, `'${name}' works on whole vectors, and a rule on each channel alone`, 'use rewriteAlu');
    }
    return op;
  }

  private refuseInteger({ kind, value, at }: Term): void {
    if (kind === 'integer') this.fail(at, `a float is needed here, and ${value} is an integer`, `write ${value}.0`);
  }

  private bitSize(): number {
    if (!this.acceptInPattern('@')) return 0;
    if (!/^(1|8|16|32|64)$/.test(this.token)) this.unexpected('a size of 1, 8, 16, 32 or 64 bits');
    return Number(this.advance());
  }

  private licences(): Licence[] {
    if (this.token === '') return [];
    if (!this.accept('|')) this.unexpected("'|' or the end");
    const words: Licence[] = [];
    do {
      if (!Object.hasOwn(forbiddingControls, this.token)) {
        this.unexpected(`one of ${Object.keys(forbiddingControls).join(', ')}`);
      }
      words.push(this.advance() as Licence);
    } while (this.token);
    return words;
  }

  private conditions(): Condition[] {
    const own = this.list.predicates ?? {};
    return this.asked.map(({ variable, name, other, at }) => {
      const table = Object.hasOwn(own, name) ? own : predicates;
      if (!Object.hasOwn(table, name)) {
        this.fail(at, `there is no predicate '${name}'`, didYouMean(name, Object.keys({ ...predicates, ...own })));
      }
      const [predicate, constant] = [table[name], this.variables.get(other)];
      if (other && !constant?.isConstant) this.fail(at, `the pattern has no constant '#${other}'`);
      const takesConstant = predicate.length > 2;
      if (takesConstant !== (other !== '')) {
        this.fail(at, takesConstant ? `'${name}' needs a constant, as in ${name}[b]` : `'${name}' takes no constant`);
      }
      return { predicate, variable: variable.value, other: constant?.value ?? -1 };
    });
  }

  /** Returns the token that it leaves behind. The one at the end is empty. */
  private advance(): string {
    const { token } = this;
    tokenPattern.lastIndex = this.at + token.length;
    const next = tokenPattern.exec(this.text);
    this.token = next ? next[0] : '';
    this.at = next ? next.index : this.text.length;
    return token;
  }

  private accept(token: string): boolean {
    if (this.token !== token) return false;
    this.advance();
    return true;
  }

  private acceptInPattern(token: string): boolean {
    if (this.token === token && !this.inPattern) this.fail(this.at, `'${token}' means nothing in a replacement`);
    return this.accept(token);
  }

  private expect(token: string): void {
    if (!this.accept(token)) this.unexpected(`'${token}'`);
  }

  private name(wanted: string): string {
    return isName(this.token) ? this.advance() : this.unexpected(wanted);
  }

  private unexpected(wanted: string): never {
    this.fail(this.at, `expected ${wanted}, but found ${this.token ? `'${this.token}'` : 'the end'}`);
  }

  private fail(at: number, message: string, hint?: string): never {
    throw ruleError(this.list, this.index, at, message, hint);
  }
}

function term(kind: Term['kind'], traits: Partial<Term>): Term {
  const { op = null, operands = [], value = 0, bitSize = 0, isConstant = true, usedOnce = false, at = 0 } = traits;
  return { kind, op, operands, value, bitSize, isConstant, usedOnce, at };
}
