import type { Speaker, StatementType } from '../../model/memory';

const [SHORTEST, LONGEST] = [20, 400];
const LEAST_WORDS = 4;

const any = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');
const START = String.raw`^(?:(?:ok(?:ay)?|so|then|and|but|also|now|yes|no|right|good|great|perfect|fine|alright|actually|hmm)[,.!:]? )*`;
const CHANGE = String.raw`(?:add|implement|create|build|write|fix|make|remove|delete|refactor|migrate|update|change|rename|replace|move|support|generate|convert|improve|set up)\b(?![.:(=])`;

/** The agent saying what it is about to look at, and the offers and pleasantries that close a reply. */
const NARRATION = any(
  String.raw`${START}(?:first,? |next,? |finally,? )?(?:let me\b|let's (?:check|see|look|run|start|read|verify|test|try)\b|I(?:'ll| will| need to|'m going to) (?:now |first |also )?(?:check|look|read|search|start|run|examine|explore|verify|inspect|help)\b)`,
  String.raw`^(?:would you like|do you want me|want me to|shall I|should I (?:proceed|continue|go ahead)|is there anything|what would you like|how can I help|anything else)`,
  String.raw`\blet me (?:know|check)\b|^here(?:'s| is)\b|^let's now\b`,
  String.raw`^(?!.*\b(?:wh(?:at|y|ich|ere|en|o)|how|is|are|was|do|does|did|has|have|should|can)\b).*\?$|^(?:${CHANGE}|run|keep|test|show|help|ready|should we (?:proceed|continue)|could you).*\?$`,
);
/** A choice that is only imagined, asked about, put off, or made by a program at run time. */
const UNSETTLED = any(
  String.raw`\b(?:if|unless|whether|maybe|perhaps|might|could|would|either|until|once|when|whichever|whatever)\b`,
  String.raw`(?:n't|\bnot|\bnever)(?: \w+)? (?:decided|agreed|settled|chosen)\b`,
);
const CHOICE = any(
  String.raw`\b(?:we|I)(?:'ve| have| had)?(?: (?:also|therefore|finally|ultimately|deliberately|intentionally|just|all|both))? (?:decided|chose|chosen|opted|settled on|went with|agreed (?:to|on|that)|standardi[sz]ed on)\b`,
  String.raw`\b(?:we(?:'ll| will|'re| are)|I(?:'ll| will|'m| am)|let's) (?:just )?(?:go(?:ing)? with|stick(?:ing)? (?:with|to)|stay(?:ing)? (?:with|on)|settle on|standardi[sz](?:e|ing) on)\b`,
  String.raw`\b(?:I(?:'ll| will)|we(?:'re| are)) (?:us|keep|switch)(?:e|ing)? .{3,80}\b(?:instead of|rather than)\b`,
  String.raw`${START}(?:(?:final |design |the )?decision(?: made)?:|decided(?::| to| on| against)|chose |opted (?:for|to) |went with|(?:going|go) with(?!.{1,40} (?:makes|means|gives|is|has)\b)|settled on|agreed[:,] )`,
  String.raw`\b(?:the|our|my) (?:final )?decision (?:is|was) to\b|\bit was (?:decided|agreed)\b`,
);
/** From a user this settles a matter. An agent also says it of its next tool, so there it needs a reason or a rival. */
const PICK = String.raw`\b(?:we(?:'ll| will)|let's) (?:just )?(?:use|keep|adopt|switch to|store|drop) (?!it\b|this to\b|that to\b)`;
const WEIGHED = String.raw`\b(?:instead(?!,)|rather than|since|because)\b`;
const QUANTITY = String.raw`\d[\d,.]* ?(?:%|x\b|×|(?:ms|µs|s|sec|seconds?|minutes?|[kmg]i?b|req/s|rps)\b)`;
const MEASUREMENT = any(
  String.raw`\b(?:took|takes|measured|dropped|fell|rose|went from|down from|up from|reduced|improved|ran in|runs in|peaked|shrank|grew|averaged?)\b.{0,60}?${QUANTITY}`,
  String.raw`${QUANTITY} (?:faster|slower|smaller|larger|speedup|reduction|improvement|coverage)`,
  String.raw`\b(?:p50|p9\d|latency|throughput|coverage|benchmarks?)\b.{0,40}\b(?:is|was|shows?|at)\b.{0,20}?${QUANTITY}`,
  String.raw`\b\d[\d,/]* (?:\w+ ){0,2}(?:tests?|specs?|checks?) (?:are |now |still )*(?:pass|fail)|\b\d+ passed\b`,
);

interface Rule {
  type: StatementType;
  pattern: RegExp;
  unless?: RegExp;
  only?: Speaker;
}

/** The first that fits counts. */
const RULES: Rule[] = [
  {
    type: 'intent',
    only: 'user',
    pattern: any(String.raw`${START}(?:can|could|would|will) (?:you|we) (?:please |also )?${CHANGE}`),
  },
  {
    type: 'question',
    pattern: any(
      String.raw`\?["')]?$`,
      String.raw`^open question\b|^(?:it's |it is )?(?:still )?unclear (?:whether|if|why|how)|\bI wonder (?:whether|if|why)\b`,
    ),
  },
  { type: 'decision', pattern: CHOICE, unless: UNSETTLED },
  {
    type: 'decision',
    pattern: any(PICK, `${START}(?:from now on\\b|use .*(?:instead|rather than))`),
    unless: UNSETTLED,
    only: 'user',
  },
  { type: 'decision', pattern: any(`${PICK}.*${WEIGHED}`, `${WEIGHED}.*${PICK}`), unless: UNSETTLED },
  {
    type: 'assumption',
    pattern: any(
      String.raw`\b(?:I|we)(?:'m|'re|'ll| am| are| will)? (?:just )?(?:assum(?:e|ing)|presume|guess|suspect)\b`,
      String.raw`${START}(?:assum(?:e|ing|ption:)|presumably)|\b(?:my|our|the) assumption is\b|\blet's assume\b`,
    ),
  },
  {
    type: 'result',
    pattern: MEASUREMENT,
    unless: /\b(?:should|will|would|if|must|target|expected|up to|typically)\b|\d-\d+(?:%|x| min)/i,
  },
  {
    type: 'argue',
    pattern: any(
      String.raw`\b(?:the|a|one) (?:main |only )?(?:trade-?off|downside|drawback)(?: \w+)? (?:is|of)\b|^trade-?offs?:|\bat the (?:cost|expense|price) of\b|\bon the other hand\b`,
      String.raw`\b(?:simpler|faster|cheaper|safer|easier|cleaner|more \w+)\b[^.]{0,60}\bbut\b[^.]{0,60}\b(?:slower|harder|costs?|requires?|needs?|adds?|less|more|loses?)\b`,
    ),
  },
  {
    type: 'insight',
    pattern: any(
      String.raw`\bturn(?:s|ed) out\b|\bthe (?:real |actual |underlying |key |main )?(?:root cause|culprit|problem|issue|bug|insight) (?:is|was)(?: that\b|: | the\b| in\b.*\b(?:where|which|how)\b)`,
      String.raw`^(?:root cause|key insight|insight):|\b(?:I|we) (?:just |now )?(?:reali[sz]ed?|discovered|noticed|found|learned) that\b|\b(?:this|that|which) explains why\b`,
    ),
    unless: /\b(?:if|whether)\b|^.{0,50}:$/i,
  },
  {
    type: 'why',
    pattern:
      /\bbecause\b|\b(?:the|one) reason (?:is|was|for|why|we)\b|\b(?:that's|that is|this is) why\b|^(?:reason|rationale|why):/i,
    unless: /\bbecause(?: \w+)?:$/i,
  },
  {
    type: 'outcome',
    pattern: any(
      String.raw`^(?:(?:done|perfect|great)[.!:,]? )?(?:I|we)(?:'ve| have)?(?: (?:successfully|now|also|just))? (?:added|implemented|fixed|created|removed|updated|refactored|migrated|replaced|renamed|changed|shipped|merged|deployed|reverted|moved)\b`,
      String.raw`^(?:successfully )?(?:implemented|fixed|shipped|merged|deployed|reverted|migrated) (?:the|a|an|to)\b`,
      String.raw`\b(?:is|are) now (?:fixed|working|done|complete|implemented|live|passing|resolved)\b|\b(?:has|have) been (?:successfully )?(?:added|fixed|implemented|removed|updated|deployed|merged|created)\b`,
      String.raw`\b(?:tests?|build) (?:now |all |are |is )*pass(?:es|ed|ing)?\b|\bnow works\b`,
    ),
    unless: /\b(?:if|once|when|until|should|ensure|make sure|verify|check)\b/i,
  },
  {
    type: 'intent',
    pattern: any(
      String.raw`\b(?:I|we)(?:'d| would)? (?:also |really )?(?:want|like) (?:to|you|the|a|an|it)\b|\bwe (?:need to|should|plan to|have to|intend to)\b|^(?:todo|goal|next step):|\b(?:the|our|my) (?:goal|plan|aim) is to\b`,
    ),
    unless: /\b(?:if|whether|when)\b|\bI like\b|:$/i,
  },
  {
    type: 'intent',
    only: 'user',
    pattern: any(String.raw`${START}(?:please |let's )*${CHANGE}`),
  },
];

/** Undefined where it is unclear. */
export function classify(sentence: string, role: Speaker): StatementType | undefined {
  // What is quoted, or is code, is not the speaker's own claim.
  const own = sentence.replaceAll('’', "'").replace(/`[^`]*`|"[^"]{12,}"|“[^”]*”/g, 'X');
  const type = RULES.find(
    ({ pattern, unless, only = role }) => only === role && pattern.test(own) && !unless?.test(own),
  )?.type;
  return type && role === 'assistant' && NARRATION.test(own) ? undefined : type;
}

/** The sentences of a message's prose, without code, tables, headings, quotations and list marks. */
export function sentencesOf(text: string): string[] {
  return text
    .replace(/^[ \t]*(`{3,}|~{3,})[^]*?(?:^[ \t]*\1|(?![^]))/gm, '')
    .split('\n')
    .filter((line) => !/^\s*(?:[-*+] +)?(?:[#|>{}<$=]|\/[/*])|^(?: {4}|\t)\s*[^\s*\d-]|[;{]\s*$/.test(line))
    .flatMap((line) =>
      line
        .replace(/^\s*(?:[-*+•]|\d+[.)])\s+(?:\[[ x]\] )?|\*\*/g, '')
        .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.)\s+(?=[\p{L}`"])/u),
    )
    .map((sentence) => sentence.trim())
    .filter((it) => it.length >= SHORTEST && it.length <= LONGEST && it.split(' ').length >= LEAST_WORDS);
}
