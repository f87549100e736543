import { TokenFlag, type Token } from '../source/token.js';
import type { Preprocessed } from './preprocessor.js';

/** Preprocessed tokens as text that compiles to the same shader, with the lines and indentation that they had. */
export function printTokens({ tokens, sites, directives }: Preprocessed): string {
  const lines: string[] = [];
  let line = '';
  let nextDirective = 0;
  const endLine = (): void => {
    if (line) lines.push(line);
    line = '';
  };
  tokens.forEach((token, index) => {
    for (; directives.at(nextDirective)?.index === index; nextDirective++) {
      const { name, operands } = directives[nextDirective];
      endLine();
      lines.push(`#${name.text} ${operands.map(spaced).join('').trim()}`);
    }
    const site = sites[index];
    if (token.kind === 'end' || (site.flags & TokenFlag.firstOnLine && site !== sites[index - 1])) endLine();
    if (!line) line = (/^[ \t]*/.exec(site.lineText)?.[0] ?? '') + token.text;
    else line += touches(tokens[index - 1], token) ? token.text : ` ${token.text}`;
  });
  return lines.map((text) => `${text}\n`).join('');
}

function spaced(token: Token): string {
  return token.flags & TokenFlag.spaceBefore ? ` ${token.text}` : token.text;
}

/** Whether no space goes between two tokens: they were written so, or one is a bracket that cannot merge. */
function touches(left: Token, right: Token): boolean {
  if (left.source === right.source && left.offset + left.text.length === right.offset) return true;
  return '(['.includes(left.kind) || ')],;'.includes(right.kind);
}
