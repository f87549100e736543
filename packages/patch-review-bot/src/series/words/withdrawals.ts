/** Recognises a sentence in which a reviewer takes a tag back, or objects to a patch. */
import { isDemand, isProviso } from './conditions.js';
import { mentionedIn, type Scope } from './scope.js';
import { anyOf } from './sentences.js';

export interface Withdrawal {
  /** Only the first two take a tag out of a commit message. Second thoughts are about earlier messages alone. */
  readonly kind: 'withdrawal' | 'objection' | 'condition' | 'correction' | 'second-thoughts';
  readonly words: string;
  /** The keys that it names. With none, it is about all of its writer's tags. */
  readonly keys: readonly string[];
  readonly scope?: Scope;
}

const names = {
  'Reviewed-by': 'reviewed[- ]by|r[-/]?b|rvb',
  'Acked-by': 'ack(?:ed)?[- ]by|a[-/]b|ack',
  'Tested-by': 'tested[- ]by|t[-/]b',
};
const tag = String.raw`(?:${Object.values(names).join('|')}|tag|review(?! comm)|approval|sign-?off)s?\b`;
const myTag = String.raw`\b(?:my|that|this|the|those) (?:[\w-]+ ){0,2}["'\x60]?${tag}`;
const ownTag = new RegExp(String.raw`\bmy (?:[\w-]+ ){0,2}["'\x60]?${tag}`, 'i');

const takesBack = anyOf(
  String.raw`withdr[ae]w\w*`,
  String.raw`retract\w*`,
  String.raw`revok\w+`,
  String.raw`rescind\w*`,
);
const discards = anyOf(
  'drop',
  'remove',
  'disregard',
  'ignore',
  'forget',
  'scratch',
  'strike',
  'cancel',
  'discard',
  'hold',
  'undo',
  'pull',
  'dropping',
  'removing',
  'pulling',
);
const negated = String.raw`(?<!(?:n't|\bnot|\bnever|\bno need to|\bno reason to|\bwhy did you|\bdid you) (?:\w+ ){0,2})`;

const withdrawal = new RegExp(
  anyOf(
    String.raw`${negated}\b(?:${takesBack}|(?:take|taking) back) (?:\w+ )?(?:${myTag}|${tag}|(?:that|it)\b)`,
    String.raw`${negated}\b${discards} (?:\w+ ){0,2}(?=my |that |the )(?!the (?!${tag}[^.]*\bI\b))${myTag}`,
    String.raw`\b(?:take|taking) (?:${myTag}|that|it|this) back\b`,
    String.raw`(?:n't|\bnot) (?:add|apply|use|keep|carry|take|pick up|include|count) (?:\w+ )?(?=my )${myTag}`,
    String.raw`${tag}.{0,60}\b(?:withdrawn|retracted|revoked|void|premature|a mistake|by mistake|in error|no longer|(?:does not|doesn't) (?:stand|hold|apply|count))`,
    String.raw`\bun-?(?:ack|review)(?:ed)?-by\b|^un-?(?:ack|review)ed[,.:]`,
    String.raw`\bI (?:never gave|did(?: not|n't) give) (?:${myTag}|(?:it|that|this)\W*$)`,
  ),
  'i',
);

const tagName = anyOf(...Object.values(names));

/** The tag was to be of another kind, which is named last. */
const retyping = new RegExp(
  String.raw`(?:\bs/${tagName}/|\b(?:I meant(?: to \w+)?(?: my)?|make (?:that|it)|(?:that|it) should (?:be|have been)):? (?:an? )?)(${tagName})\b`,
  'i',
);

const misplacing = new RegExp(
  String.raw`${myTag} (?:was|is) (?:only )?(?:(?:meant|intended) )?for (?!(?:the |this )?(?:whole|entire|series)|all\b|this\b)`,
  'i',
);

const objection = new RegExp(
  anyOf(
    String.raw`(?:^\W*|[,:;] |\b(?:so|a|is|hence|therefore|hard|conceptual|to|must) )(?<!\b(?:not|n't) (?:a|to) )(?:nac?k|nac?ked-by)\b(?!'| (?:bit|reply|response|is|was|from the)\b)`,
    String.raw`(?:n't|\bnot) (?:apply|merge|push|land|pick up) (?:this|it|these|the (?:patch|series)|yet)\b(?<=(?:^|please |, )do(?:n't| not) .*)`,
  ),
  'i',
);

const secondThoughts = new RegExp(
  anyOf(
    String.raw`\b(?:on second thoughts?|spoke too soon|too (?:hasty|quick)|scratch that|changed my mind|wrong (?:patch|thread|version|series|e?-?mail|message))\b`,
    String.raw`\b(?:I no longer (?:think|believe|agree)|I (?:\w+ )?(?:found|noticed|spotted|missed) an? (?:bug|problem|regression|leak)|please hold off)\b`,
    String.raw`(?:^|, |\bplease )(?:ignore|disregard)(?: (?:that|this|me|my (?:\w+ )?(?:e?-?mail|message|reply)))?(?:, \w+)?\W*$`,
    String.raw`^\W*(?:\w+, )?(?:wait|hold on|hold off|never ?mind|actually,? no)\b`,
    String.raw`\b(?:this|it)(?: patch| series| commit| change| one)? (?:actually |now |also )?(?:breaks|broke|hangs|crashes|regresses|is (?:wrong|broken|incorrect)|(?:causes|introduces) an? (?:regression|hang|crash|deadlock|leak))\b`,
  ),
  'i',
);

function scopeOf(sentence: string): Scope | undefined {
  if (/\b(?:series|patch ?set|all (?:of )?(?:the |my |these )?(?:patches|commits|tags))\b/i.test(sentence)) return {};
  const only = mentionedIn(
    /\b(?:for|from|on|to|of) (?:the )?(?:patch|commit|first|last|second|\d).*/i.exec(sentence)?.[0] ?? '',
  );
  return only.length > 0 ? { only } : undefined;
}

const setsCondition = (words: string): boolean => isDemand(words) || (/\bonly\b/i.test(words) && isProviso(words));

const keysIn = (words: string): string[] =>
  Object.entries(names).flatMap(([key, name]) =>
    new RegExp(String.raw`\b(?:${name})s?\b`, 'i').test(words) ? key : [],
  );

export function readWithdrawal(words: string): Withdrawal | undefined {
  const meant = retyping.exec(words)?.[1];
  const kinds = [
    ['objection', objection.test(words) && !words.endsWith('?')],
    ['withdrawal', withdrawal.test(words)],
    ['correction', meant !== undefined || misplacing.test(words)],
    ['condition', ownTag.test(words) && setsCondition(words)],
    ['second-thoughts', secondThoughts.test(words)],
  ] as const;
  const kind = kinds.find(([, holds]) => holds)?.[0];
  if (!kind) return undefined;
  // What a correction names is what was meant, and not what it takes back.
  if (kind === 'correction')
    return { kind, words, keys: Object.keys(names).filter((key) => !keysIn(meant ?? '').includes(key)) };
  return { kind, words, keys: kind === 'withdrawal' ? keysIn(words) : [], scope: scopeOf(words) };
}
