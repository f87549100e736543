/** `{key=value, flag}`: how the text form writes any plain data. */
import { attributeRules } from './attribute-rules.js';
import type { Scanner } from './scanner.js';

const bareWord = /^(?!true$|false$)(?:[a-zA-Z_]|\d[a-mo-z])[\w-]*$/;

export function printName(name: string): string {
  return /^\w+$/.test(name) ? name : JSON.stringify(name);
}

/** The entries of `data` that differ from `defaults`, with a space before them; nothing if none does. */
export function printAttributes(data: object, defaults: object = {}): string {
  const standard = new Map<string, unknown>(Object.entries(defaults));
  const entries = Object.entries(data).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const text = printDatum(value);
    if (standard.get(key) !== undefined && text === printDatum(standard.get(key))) return [];
    return [value === true ? key : `${key}=${text}`];
  });
  return entries.length > 0 ? ` {${entries.join(', ')}}` : '';
}

function printDatum(value: unknown): string {
  if (typeof value === 'string') return bareWord.test(value) ? value : JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (Array.isArray(value)) return `[${value.map(printDatum).join(', ')}]`;
  if (typeof value === 'object' && value !== null) return printAttributes(value).trim() || '{}';
  return String(value);
}

const maxDepth = 256;

/** With `known`, only its keys are accepted, and only values of the same kind as its own that meet their rules. */
export function parseAttributes(scanner: Scanner, known?: object, depth = 0): Record<string, unknown> {
  if (!scanner.accept('{')) return {};
  const samples = known && new Map<string, unknown>(Object.entries(known));
  const entries = scanner.list('}', (): [string, unknown] => {
    const key = samples ? scanner.oneOf([...samples.keys()], 'attribute') : scanner.word('an attribute');
    const value = scanner.accept('=') ? parseDatum(scanner, depth + 1) : true;
    const sample = samples?.get(key);
    if (sample !== undefined && kindOf(value) !== kindOf(sample)) {
      scanner.failBehind(`'${key}' takes ${kindOf(sample)}`);
    }
    const rule = samples && attributeRules.get(key);
    if (rule && !rule.accepts(value)) scanner.failBehind(`'${key}' takes ${rule.wanted}`);
    return [key, value];
  });
  return Object.fromEntries(entries);
}

function kindOf(value: unknown): string {
  return Array.isArray(value) ? 'a list' : typeof value === 'object' ? 'attributes' : `a ${typeof value}`;
}

function parseDatum(scanner: Scanner, depth: number): unknown {
  scanner.limit(depth, maxDepth, 'the nesting of attributes');
  if (scanner.peek() === '{') return parseAttributes(scanner, undefined, depth);
  if (scanner.accept('[')) return scanner.list(']', () => parseDatum(scanner, depth + 1));
  if (scanner.peek().startsWith('"')) return scanner.name();
  const word = scanner.word('a value');
  if (word === 'true' || word === 'false') return word === 'true';
  if (/^-?\d+n$/.test(word)) return BigInt(word.slice(0, -1));
  return Number.isNaN(Number(word)) ? word : Number(word);
}
