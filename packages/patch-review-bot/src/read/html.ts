import { defaultTreeAdapter, parse, type DefaultTreeAdapterTypes } from 'parse5';
import { checkElementDepth } from './limits.js';

type Node = DefaultTreeAdapterTypes.Node;

const blockTags = 'div p pre blockquote h1 h2 h3 h4 h5 h6 hr ul ol li dl dt dd table tr'.split(' ');
const hiddenTags = 'head script style nav form'.split(' ');
const otherTags = 'html body title meta link a b i u em strong tt code span font br wbr img td th tbody'.split(' ');
const knownTag = [...blockTags, ...hiddenTags, ...otherTags].join('|');
const attributes = String.raw`(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s<>]+))*`;
const bareBracket = new RegExp(String.raw`<(?!!|/?(?:${knownTag})${attributes}\s*/?>)`, 'gi');

export const looksLikeHtml = (text: string): boolean =>
  /^\s*<(?:!doctype|\?xml|!--|html|head|body|div|p|pre|br|span|blockquote|h1)\b/i.test(text);

/** Scrapers decode entities and leave the tags, after which `<stdio.h>` and `&params` would be read as markup. */
function escapeDecodedText(html: string): string {
  if (/&[lg]t;/.test(html)) return html;
  return html.replace(/&(?!(?:amp|quot|nbsp|#\w+);)/g, '&amp;').replace(bareBracket, '&lt;');
}

/** The parser looks through all open elements at each tag, so it is stopped when there are too many. */
function parseHtml(html: string, origin: string): Node {
  let depth = 0;
  const onItemPush = () => checkElementDepth(++depth, origin);
  return parse(html, { treeAdapter: { ...defaultTreeAdapter, onItemPush, onItemPop: () => depth-- } });
}

/** Renders HTML as plain-text mail, with `>` for each level of `blockquote`. */
export function htmlToText(html: string, origin: string): string {
  // With no <br> left, the source's own line breaks are all that there is.
  const keepBreaks = !/<br\b/i.test(html);
  const lines: string[] = [];
  let line = '';
  let depth = 0;
  let preformatted = 0;

  const endLine = () => {
    lines.push('> '.repeat(depth) + line.replaceAll('\u00a0', ' '));
    line = '';
  };
  const write = (text: string) => {
    if (!preformatted && !keepBreaks) {
      line += (line === '' ? text.replace(/^[ \t]*\n/, '') : text).replaceAll('\n', ' ');
      return;
    }
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) endLine();
      line += piece;
    }
  };
  const crossTag = (tag: string, step: 1 | -1) => {
    if (!blockTags.includes(tag)) return;
    if (/[^ \t]/.test(line)) endLine();
    line = '';
    if (tag === 'blockquote') depth += step;
    if (tag === 'pre') preformatted += step;
  };

  // A string on the stack is the end tag of an element whose children lie above it.
  const stack: (Node | string)[] = [parseHtml(escapeDecodedText(html), origin)];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (typeof node === 'string') crossTag(node, -1);
    else if ('value' in node) write(node.value);
    else if (node.nodeName === 'br') endLine();
    else if ('childNodes' in node && !hiddenTags.includes(node.nodeName)) {
      crossTag(node.nodeName, 1);
      stack.push(node.nodeName);
      for (const child of node.childNodes.toReversed()) stack.push(child);
    }
  }
  endLine();
  return lines.join('\n');
}
