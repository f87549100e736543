/** Pipelines as text: `inline-functions, lower-io{modes=input+output}, repeat(opt-copy-prop, opt-dce)`. */
import { CompileError } from '../diagnostics.js';
import { didYouMean } from '../suggest.js';
import { repeat, type PassDefinition, type Step } from './pass.js';

/** The names that pipeline text may use. A preset stands for its steps. */
export interface Catalogue {
  readonly passes: readonly PassDefinition[];
  readonly presets: ReadonlyMap<string, () => readonly Step[]>;
}

/** Reads pipeline text. Throws a `CompileError` that points into it. */
export function parsePipeline(text: string, catalogue: Catalogue): Step[] {
  const parser = new PipelineParser(text, catalogue);
  const steps = parser.steps(0);
  parser.expect('');
  return steps;
}

const maxNesting = 4;

class PipelineParser {
  private readonly tokens: RegExpExecArray[];
  private position = 0;

  constructor(
    private readonly text: string,
    private readonly catalogue: Catalogue,
  ) {
    this.tokens = [...text.matchAll(/[\w.+@-]+|\S|$/g)];
  }

  steps(depth: number): Step[] {
    if (depth > maxNesting) this.fail(`'repeat' is nested more than ${maxNesting} deep`);
    const steps: Step[] = [];
    if (this.peek() === '') return steps;
    do steps.push(...this.step(depth));
    while (this.accept(','));
    return steps;
  }

  expect(token: string): void {
    if (!this.accept(token)) this.fail(`expected ${token ? `'${token}'` : "',' or the end"}`);
  }

  private step(depth: number): readonly Step[] {
    if (this.accept('repeat')) {
      this.expect('(');
      const body = this.steps(depth + 1);
      this.expect(')');
      return [repeat(...body)];
    }
    const { passes, presets } = this.catalogue;
    const name = this.name('pass', [...passes.map(({ passName }) => passName), ...presets.keys()]);
    const definition = passes.find(({ passName }) => passName === name);
    if (!definition) return presets.get(name)?.() ?? [];
    return [this.accept('{') ? definition(this.options(definition)) : definition()];
  }

  private options({ passName, defaults }: PassDefinition): object {
    const known = new Map<string, unknown>(Object.entries(defaults));
    const options = new Map<string, unknown>();
    do {
      const name = this.name(`option of '${passName}'`, [...known.keys()]);
      const isFlag = typeof known.get(name) === 'boolean' && this.peek() !== '=';
      if (!isFlag) this.expect('=');
      options.set(name, isFlag || this.value(name, known.get(name)));
    } while (this.accept(','));
    this.expect('}');
    return Object.fromEntries(options);
  }

  private value(name: string, standard: unknown): unknown {
    const word = this.peek();
    if (!/^[\w-]/.test(word)) this.fail(`expected a value for '${name}'`);
    let value: unknown = word;
    if (typeof standard === 'number') {
      value = Number(word);
      if (Number.isNaN(value)) this.fail(`'${name}' takes a number`);
    } else if (typeof standard === 'boolean') {
      value = word === 'true';
      if (word !== 'true' && word !== 'false') this.fail(`'${name}' takes true or false`);
    } else if (Array.isArray(standard)) {
      value = word.split('+').map((item) => (/^\d+$/.test(item) ? Number(item) : item));
    } else if (typeof standard !== 'string') {
      this.fail(`'${name}' can only be set from a program`);
    }
    this.position++;
    return value;
  }

  private name(what: string, known: readonly string[]): string {
    const word = this.peek();
    if (!/^\w/.test(word)) this.fail(`expected the name of ${what.startsWith('o') ? 'an' : 'a'} ${what}`);
    if (!known.includes(word)) this.fail(`unknown ${what}: '${word}'`, didYouMean(word, known));
    this.position++;
    return word;
  }

  private peek(): string {
    return this.tokens[this.position][0];
  }

  private accept(token: string): boolean {
    if (this.peek() !== token) return false;
    this.position++;
    return true;
  }

  private fail(message: string, hint?: string): never {
    const lines = this.text.slice(0, this.tokens[this.position].index).split('\n');
    const line = lines.length;
    const column = lines[line - 1].length + 1;
    const location = { file: '<passes>', line, column, lineText: this.text.split('\n')[line - 1] };
    throw CompileError.of('invalid', message, location, hint);
  }
}
