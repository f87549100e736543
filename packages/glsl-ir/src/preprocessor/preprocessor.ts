import type { Api, Stage } from '@tepui/core';
import { didYouMean, withinStack } from '@tepui/core/unstable';
import { extensionGate } from '../language/extensions.js';
import type { Language } from '../language/language.js';
import {
  defaultSourceLimits,
  type GlslOptions,
  type GlslSource,
  type IncludedFile,
  type SourceLimits,
} from '../options.js';
import { Lexer } from '../source/lexer.js';
import { Abandon, noteAt, Reporter } from '../source/reporter.js';
import { SourceFile } from '../source/source-file.js';
import { Token, TokenFlag } from '../source/token.js';
import { ConditionReader } from './condition.js';
import { Expander, type ExpanderHost } from './expander.js';
import { FileSet } from './file-set.js';
import { parseMacro, sameMacro, type Macro } from './macro.js';
import { stageMacros } from './stage-macros.js';
import { defaultLanguage, impliedVersion, parseVersion } from './version.js';

/** A `#version`, `#extension` or `#pragma`, which the parser obeys when it reaches token `index`. */
export interface Directive {
  readonly index: number;
  readonly name: Token;
  readonly operands: readonly Token[];
}

export interface Preprocessed {
  readonly language: Language;
  /** The last is of kind `end`. Those out of a macro are shared with its definition. */
  readonly tokens: readonly Token[];
  /** Where each token stands in the text: at itself, or at the use of the macro that gave it. */
  readonly sites: readonly Token[];
  readonly directives: readonly Directive[];
}

/** An open `#if`. */
interface Group {
  readonly opening: Token;
  /** One of its branches has been chosen, or none may be. */
  settled: boolean;
  live: boolean;
  hasElse: boolean;
}

interface OpenFile {
  readonly source: IncludedFile;
  readonly lexer: Lexer;
  readonly groups: Group[];
}

const conditionalNames: ReadonlySet<string> = new Set(['if', 'ifdef', 'ifndef', 'elif', 'else', 'endif']);
// prettier-ignore
const directiveNames = [
  'define', 'undef', ...conditionalNames, 'error', 'pragma', 'extension', 'version', 'line', 'include',
];

/** What opening a file counts for against the limit on length, so that small files cannot be included without end. */
const costOfInclusion = 256;

export function preprocess(
  source: GlslSource,
  stage: Stage,
  api: Api,
  options: GlslOptions,
  reporter: Reporter,
): Preprocessed {
  // Keeping tokens costs more than making them, so a text long enough to have too many is first only counted.
  const mayHaveTooMany = source.text.length > (options.limits?.tokens ?? defaultSourceLimits.tokens);
  if (mayHaveTooMany) withinStack(() => new Preprocessor(source, stage, api, options, new Reporter()).run(false));
  return withinStack(() => new Preprocessor(source, stage, api, options, reporter).run(true));
}

class Preprocessor implements ExpanderHost {
  readonly macros = new Map<string, Macro>();
  readonly limits: SourceLimits;
  private language: Language;
  private file: OpenFile;
  private readonly includers: OpenFile[] = [];
  private readonly includedOnce = new FileSet();
  private readonly expander: Expander;
  private readonly tokens: Token[] = [];
  private readonly directives: Directive[] = [];
  private lengthRead = 0;
  /** Nothing but comments has been read. */
  private atStart = true;

  constructor(
    source: GlslSource,
    stage: Stage,
    api: Api,
    private readonly options: GlslOptions,
    readonly reporter: Reporter,
  ) {
    this.limits = options.limits
      ? { ...defaultSourceLimits, ...Object.fromEntries(givenEntries(options.limits)) }
      : defaultSourceLimits;
    this.language = defaultLanguage(impliedVersion(options.defaultVersion, api, stage), api, stage);
    this.file = this.open(source, undefined);
    this.expander = new Expander(this, new Token('newline', '', this.file.lexer.source, 0, 0));
  }

  run(keepsTokens: boolean): Preprocessed {
    const { tokens, expander, limits } = this;
    // Until a macro gives a token, each stands at itself, and one list serves for both.
    let sites = tokens;
    for (const [name, value] of givenEntries(this.options.defines)) this.predefine(name, value);
    for (let count = 1; ; count++) {
      const token = expander.next();
      const site = token.flags & TokenFlag.fromMacro ? expander.site : token;
      if (keepsTokens) {
        if (site !== token && sites === tokens) sites = tokens.slice();
        if (sites !== tokens) sites.push(site);
        tokens.push(token);
      }
      if (token.kind === 'end') return { language: this.language, tokens, sites, directives: this.directives };
      if (count > limits.tokens) {
        this.reporter.stop('limit', site, `the source has more than the limit of ${limits.tokens} tokens`);
      }
    }
  }

  read(): Token {
    const token = this.file.lexer.next();
    if (token.kind === '#' || token.kind === 'end') return this.readPastDirectives(token);
    this.atStart = false;
    return token;
  }

  /** Obeys directives, skips groups and leaves the files that end, up to a token of live text. */
  private readPastDirectives(first: Token): Token {
    for (let token = first; ; token = this.skipping ? this.file.lexer.nextDirective() : this.file.lexer.next()) {
      const isDirective = token.kind === '#' && (token.flags & TokenFlag.firstOnLine) !== 0;
      if (isDirective) this.directive(this.file.lexer);
      this.atStart = false;
      if (isDirective) continue;
      if (token.kind !== 'end') return token;
      const unclosed = this.file.groups.pop()?.opening;
      if (unclosed) this.reporter.stop('invalid', unclosed, `this '#${unclosed.text}' has no '#endif'`);
      const includer = this.includers.pop();
      if (!includer) return token;
      this.file = includer;
    }
  }

  predefined(name: string, site: Token): number | undefined {
    const first = name[0];
    if (first !== 'G' && first !== '_' && first !== 'V') return undefined;
    const { language } = this;
    if (name === '__LINE__') return site.line;
    if (name === '__FILE__') return site.source.markAt(site.offset).stringNumber;
    if (name === '__VERSION__') return language.version;
    if (name === 'VULKAN') return language.api === 'vulkan' ? 100 : undefined;
    return name.startsWith('GL_') && this.announces(name) ? 1 : undefined;
  }

  private announces(name: string): boolean {
    const { language, options } = this;
    if (name === 'GL_ES') return language.es;
    if (name === 'GL_FRAGMENT_PRECISION_HIGH') return language.atLeast(130, 100);
    if (name === `GL_${language.profile}_profile`) return language.atLeast(150, 300);
    if (name === stageMacros[language.stage]) return language.api === 'vulkan' && !language.es;
    const gate = extensionGate(name, options.extensions);
    return gate !== undefined && language.allows(gate);
  }

  private get skipping(): boolean {
    const { groups } = this.file;
    return groups.length > 0 && !groups[groups.length - 1].live;
  }

  private open(source: IncludedFile, at: Token | undefined): OpenFile {
    const { name, text } = source;
    const { sourceLength } = this.limits;
    this.lengthRead += text.length + (at ? costOfInclusion : 0);
    if (this.lengthRead > sourceLength) {
      const place = at ?? { file: name, line: 0, column: 0 };
      this.reporter.stop('limit', place, `the source is longer than the limit of ${sourceLength} characters`);
    }
    return { source, lexer: new Lexer(new SourceFile(name, text, at), this.reporter), groups: [] };
  }

  private predefine(name: string, value: string): void {
    const lexer = new Lexer(
      new SourceFile('<command line>', `${name} ${value.replace(/[\r\n]/g, ' ')}`),
      this.reporter,
    );
    lexer.inDirective = true;
    recovering(() => this.define(this.restOfLine(lexer)));
  }

  /** Ends with the `newline`. */
  private restOfLine(lexer: Lexer): Token[] {
    const line = [lexer.next()];
    while (line[line.length - 1].kind !== 'newline') {
      const { tokens } = this.limits;
      if (line.length > tokens) {
        this.reporter.stop('limit', line[0], `this has more than the limit of ${tokens} tokens`);
      }
      line.push(lexer.next());
    }
    return line;
  }

  private directive(lexer: Lexer): void {
    lexer.inDirective = true;
    const name = lexer.next();
    if (this.skipping && !conditionalNames.has(name.text)) {
      // The rest of the line is skipped as any other text is.
      lexer.inDirective = false;
      return;
    }
    const header = name.text === 'include' ? lexer.headerName() : undefined;
    const line = this.restOfLine(lexer);
    lexer.inDirective = false;
    if (header) line.unshift(header);
    recovering(() => {
      if (conditionalNames.has(name.text)) this.conditional(name, line);
      else if (name.kind !== 'newline') this.obey(name, line);
    });
  }

  private obey(name: Token, line: Token[]): void {
    const { reporter, language } = this;
    switch (name.text) {
      case 'define':
        this.define(line);
        return;
      case 'undef':
        this.macros.delete(this.macroName(line[0], 'undefined').text);
        this.expectEnd(name, line[1]);
        return;
      case 'include':
        this.include(name, line);
        return;
      case 'line':
        this.renumber(line);
        return;
      case 'error':
        reporter.error(name, `#error ${name.source.text.slice(line[0].offset, line.at(-1)?.offset).trim()}`);
        return;
      case 'version':
        if (!this.atStart) reporter.stop('invalid', name, "'#version' must come before everything but comments");
        this.language = parseVersion(line, language.api, language.stage, reporter);
        break;
      case 'pragma':
        if (line[0].text !== 'once') break;
        this.includedOnce.add(this.file.source);
        return;
      case 'extension':
        break;
      default:
        reporter.fail(name, `unknown directive '#${name.text}'`, didYouMean(name.text, directiveNames));
    }
    this.directives.push({ index: this.tokens.length, name, operands: line });
  }

  private conditional(name: Token, line: Token[]): void {
    const { groups } = this.file;
    const { reporter, limits } = this;
    if (name.text === 'if' || name.text === 'ifdef' || name.text === 'ifndef') {
      if (groups.length >= limits.nesting) {
        reporter.stop('limit', name, `'#if' nests deeper than the limit of ${limits.nesting}`);
      }
      groups.push({ opening: name, settled: this.skipping, live: false, hasElse: false });
    }
    const group = groups.at(-1) ?? reporter.fail(name, `'#${name.text}' without '#if'`);
    if (name.text === 'endif') {
      groups.pop();
      if (!this.skipping) this.expectEnd(name, line[0]);
      return;
    }
    if (group.hasElse) reporter.fail(name, `'#${name.text}' after '#else'`);
    group.hasElse = name.text === 'else';
    group.live = !group.settled && this.holds(name, line);
    group.settled ||= group.live;
  }

  private holds(name: Token, line: Token[]): boolean {
    if (name.text === 'else') {
      this.expectEnd(name, line[0]);
      return true;
    }
    if (name.text === 'ifdef' || name.text === 'ifndef') {
      const defined = this.isDefined(line[0]);
      this.expectEnd(name, line[1]);
      return defined === (name.text === 'ifdef');
    }
    const reader = this.integerReader(line);
    const value = reader.expression();
    reader.expectEnd();
    return value !== 0n;
  }

  private integerReader(line: Token[]): ConditionReader {
    const tokens = this.expander.expandLine(line, (token) => (token.text === 'defined' ? this.defined(token) : token));
    const rules = { reporter: this.reporter, nesting: this.limits.nesting, es: this.language.es };
    return new ConditionReader(tokens, line[line.length - 1], rules);
  }

  private defined(operator: Token): Token {
    const first = this.expander.nextUnexpanded();
    const defined = this.isDefined(first.kind === '(' ? this.expander.nextUnexpanded() : first);
    const closing = first.kind === '(' ? this.expander.nextUnexpanded() : undefined;
    if (closing && closing.kind !== ')') this.reporter.fail(closing, "expected ')' after the operand of 'defined'");
    return new Token('number', defined ? '1' : '0', operator.source, operator.offset, 0);
  }

  private isDefined(name: Token): boolean {
    if (name.kind !== 'identifier') this.reporter.fail(name, 'expected the name of a macro');
    return this.macros.has(name.text) || this.predefined(name.text, name) !== undefined;
  }

  private expectEnd(directive: Token, token: Token): void {
    if (token.kind !== 'newline') {
      this.reporter.tolerate(token, `unexpected '${token.text}' after '#${directive.text}'`);
    }
  }

  /** Under `GL_EXT_spirv_intrinsics` a header can stand for an extension, macro and all. */
  private mayDefineExtensions(): boolean {
    const last = this.directives.findLast(({ operands }) => operands.at(0)?.text === 'GL_EXT_spirv_intrinsics');
    return last !== undefined && last.operands.at(2)?.text !== 'disable';
  }

  private macroName(name: Token, verb: string): Token {
    const { reporter } = this;
    if (name.kind !== 'identifier') reporter.fail(name, 'expected the name of a macro');
    if (name.text === 'defined' || (name.text.startsWith('__') && this.predefined(name.text, name) !== undefined)) {
      reporter.fail(name, `'${name.text}' is built in, and cannot be ${verb}`);
    }
    if (name.text.startsWith('GL_') && !this.mayDefineExtensions()) {
      const message = `macro names that start with 'GL_' are reserved, so '${name.text}' cannot be ${verb}`;
      if (verb === 'defined' || this.language.atLeast(330, 100)) reporter.fail(name, message);
      reporter.tolerate(name, message);
    }
    return name;
  }

  private define(line: Token[]): void {
    const name = this.macroName(line[0], 'defined');
    const macro = parseMacro(name, line.slice(1), this.reporter);
    if (macro.pastes && this.language.version === 100) this.reporter.fail(name, "GLSL ES 1.00 has no operator '##'");
    const earlier = this.macros.get(name.text);
    if (!earlier) this.macros.set(name.text, macro);
    else if (!sameMacro(earlier, macro)) {
      this.reporter.fail(name, `macro '${name.text}' is redefined`, noteAt(earlier.name, 'it was defined here'));
    }
  }

  private renumber(line: Token[]): void {
    const reader = this.integerReader(line);
    const number = Number(reader.expression());
    const { kind } = reader.token;
    let label: string | number | undefined;
    if (kind === 'string') label = reader.advance().text.slice(1, -1);
    else if (kind !== 'newline') label = Number(reader.expression());
    reader.expectEnd();
    if (number < 0) this.reporter.fail(line[0], 'a line number cannot be negative');
    // Before GLSL 3.30 the number is that of the directive's own line.
    const { source, offset } = line[line.length - 1];
    source.renumber(offset, this.language.atLeast(330, 100) ? number : number + 1, label);
  }

  private include(name: Token, line: Token[]): void {
    const { reporter, options, limits } = this;
    const operands = this.expander.expandLine(line);
    if (operands.length !== 1 || operands[0].kind !== 'string') {
      reporter.stop('invalid', line[0], `expected "file" or <file> after '#include'`);
    }
    const path = operands[0].text.slice(1, -1);
    const found = options.include?.(path, name.source.name, operands[0].text.startsWith('<'));
    const hint = options.include ? undefined : 'no include resolver was given';
    const source = found ?? reporter.stop('invalid', line[0], `cannot find the included file '${path}'`, hint);
    if (this.includedOnce.has(source)) return;
    if (this.includers.length >= limits.includeDepth) {
      reporter.stop('limit', line[0], `includes nest deeper than the limit of ${limits.includeDepth}`);
    }
    this.includers.push(this.file);
    this.file = this.open(source, line[0]);
  }
}

/** A field that is `undefined` counts as left out. */
function givenEntries<T>(fields: Readonly<Record<string, T | undefined>> | undefined): [string, T][] {
  if (!fields) return [];
  return Object.entries(fields).filter((entry): entry is [string, T] => entry[1] !== undefined);
}

/** A faulty directive is reported and left out. */
function recovering(obey: () => void): void {
  try {
    obey();
  } catch (error) {
    if (!(error instanceof Abandon)) throw error;
  }
}
