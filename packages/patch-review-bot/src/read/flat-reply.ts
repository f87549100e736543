/** Gives lines back to a plain-text reply whose line breaks became spaces, but whose `>` marks are still there. */

const flatQuotation = / > @@ -\d+(?:,\d+)? \+\d/;

/** What stood on a line of its own before the first quotation: the archive's heading, tags, and the attribution. */
const ownLine = new RegExp(
  ` (${[
    String.raw`\[\p{Lu}\p{Ll}+(?: \p{Lu}[\p{L}.'-]+)+\]`,
    String.raw`(?:\p{Lu}[\p{L}.'-]+ ){2}[\w.+-]+ at [\w.-]+(?= \w{3} \w{3} )`,
    String.raw`\w{3} \w{3} +\d+ [\d:]{8} \w+ \d{4}`,
    String.raw`[A-Z][\w-]+-by: [^<>:]{1,80}<[^<>]{1,120}>`,
    String.raw`On [^>]{0,20}\d[^>]{1,160}>? wrote:`,
  ].join('|')})(?= |$)`,
  'u',
);

/** Plain words after the end of a statement, or a sentence where a context line could be, that do not end as code. */
const remark =
  /(?:(?<=[;{}] |\*\/ )(?!else\b|while\b)[\p{L}']+|^\p{Lu}[\p{Ll}']* [\p{L}'`"]+)(?:[ ,.?!].*)?(?<![;{}(,\\=&|]|\*\/)$/u;

/** A `>` between operands, inside parentheses that are still open, compares them. */
function compares(before: string, after: string): boolean {
  return before.split('(').length > before.split(')').length && /[\w)\]]$/.test(before) && /^[\w(]/.test(after);
}

export const isFlatReply = (text: string): boolean =>
  text.split('\n').some((line) => !/^[>+\- ]/.test(line) && flatQuotation.test(line));

export function splitFlatReply(text: string): string {
  const [opening, ...pieces] = text.replace(/\s+/g, ' ').split(/ (>(?: ?>)*)(?= |$)/);
  const depth = / ((?:> ?){1,20})@@ -\d/.exec(text)?.[1].replaceAll(' ', '').length ?? 1;
  const quoted: { marks: number; text: string }[] = [];
  for (let at = 0; at < pieces.length; at += 2) {
    const [marks, content] = [pieces[at].replaceAll(' ', '').length, pieces[at + 1].trim()];
    const last = quoted.at(-1);
    if (last && marks === 1 && compares(last.text, content)) last.text += ` > ${content}`;
    else {
      // The marks of empty lines run into those of the next.
      for (let extra = marks; extra >= 2 * depth; extra -= depth) quoted.push({ marks: depth, text: '' });
      quoted.push({ marks: Math.min(marks, depth), text: content });
    }
  }

  const diffStart = quoted.findIndex((line) => line.text.startsWith('@@'));
  const lines = quoted.flatMap(({ marks, text: content }, at) => {
    const cut = at > diffStart ? content.search(remark) : -1;
    const line = '> '.repeat(marks) + (cut < 0 ? content : content.slice(0, cut).trimEnd());
    return cut < 0 ? [line] : [line, ...content.slice(cut).split(ownLine)];
  });
  return [...opening.split(ownLine), ...lines].map((line) => line.trim()).join('\n');
}
