import { checkOptions, CompileError, type PassDefinition, type PassSpec } from '@tepui/core';
import { definePass, type AluInstr, type Shader } from '@tepui/nir';
import { simplify } from '../simplify/simplifier.js';
import { legalRules } from './legal-rules.js';
import { parseRules } from './parse-rule.js';
import { RuleSet } from './rule-set.js';
import type { RuleList } from './rule.js';

/** For `defineAlgebraicPass`. Its options and claims are those of any pass. */
export interface AlgebraicPassSpec<Options extends object>
  extends
    Omit<RuleList, 'rules'>,
    Partial<
      Pick<PassSpec<Shader, Options>, 'summary' | 'defaults' | 'choices' | 'rejects' | 'removes' | 'introduces'>
    > {
  readonly name: string;
  /** At each instruction, the first that fits is applied. A function chooses them by the pass's options. */
  readonly rules: readonly string[] | ((options: Options) => readonly string[]);
}

/** The definition of a pass, with the rules that it has by default. */
export type AlgebraicPass<Options extends object = object> = PassDefinition<Shader, Options> & Required<RuleList>;

const specShapes = {
  name: 'string',
  rules: 'any',
  'opcodes?': ['object'],
  'predicates?': 'object',
  'summary?': 'string',
  'defaults?': 'object',
  'choices?': 'object',
  'rejects?': 'any',
  'removes?': 'any',
  'introduces?': 'any',
} as const;

/**
 * Defines a pass that applies algebraic rules, and does nothing else, so that it can be skipped in a shader where no
 * rule's outermost opcode occurs. A bad rule throws a `CompileError`: here, or if `rules` is a function, when the
 * options are chosen.
 */
export function defineAlgebraicPass<Options extends object = object>(
  spec: AlgebraicPassSpec<Options>,
): AlgebraicPass<Options> {
  checkOptions(spec, specShapes);
  const { rules, opcodes = [], predicates = {}, summary = 'Applies algebraic rules.', ...header } = spec;
  const { name } = header;
  const textsFor = (options: Options) => (typeof rules === 'function' ? rules(options) : rules);
  const parse = (texts: readonly string[]) => {
    checkOptions(texts, ['string'], 'rules');
    const parsed = parseRules({ name, opcodes, predicates, rules: texts });
    return { set: RuleSet.of(parsed), roots: [...new Set(parsed.flatMap(({ pattern }) => pattern.op ?? []))] };
  };
  const fixed = typeof rules === 'function' ? undefined : parse(rules);
  const chosen = new WeakMap<Options, ReturnType<typeof parse>>();
  const parsedFor = (options: Options) => {
    const parsed = fixed ?? chosen.get(options) ?? parse(textsFor(options));
    chosen.set(options, parsed);
    return parsed;
  };

  const definition = definePass<Options, string, string, string>({
    ...header,
    summary,
    looksFor: (options) => parsedFor(options).roots,
    run(shader, options, context) {
      const { set } = parsedFor(options);
      const neverEnds = ({ op, location }: AluInstr): never => {
        const suspects = set.rootedAt(op).map(({ text }) => `this may be one of them: ${text}`);
        throw CompileError.of(
          'invalid',
          `the rules of '${name}' rewrite their own results for ever`,
          location,
          ...suspects,
        );
      };
      return simplify(shader, { rules: { ...legalRules(set, shader, context), neverEnds } });
    },
  });
  // A function's name is read-only, so it cannot be assigned with the rest.
  Object.defineProperty(definition, 'name', { value: name });
  return Object.assign(definition, { opcodes, predicates, rules: textsFor(definition.defaults) });
}
