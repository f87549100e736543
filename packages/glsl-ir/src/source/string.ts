/** The value of a string literal, whose token has its quotes. */

// prettier-ignore
const escapes: Readonly<Partial<Record<string, string>>> = {
  a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v',
};

/** A zero ends a string in SPIR-V, and so here. */
export function stringValue(literal: string): string {
  const text = literal.slice(1, -1).replace(/\\(x[\da-fA-F]+|[0-7]{1,3}|.)/g, (_, escape: string) => {
    const code = /^x./.test(escape) ? parseInt(escape.slice(1).slice(-2), 16) : parseInt(escape, 8);
    return Number.isNaN(code) ? (escapes[escape] ?? escape) : String.fromCharCode(code & 0xff);
  });
  return text.split('\0')[0];
}
