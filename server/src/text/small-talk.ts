import { isStopWord, wordsOf } from './words';

export const SMALL_TALK = new Set(
  (
    'about again ahead all also alright am another any anything awesome back bad better bit bye carry cheers commit ' +
    'continue cool day didn doesn doing don done else everything explain fine first fix go going good got great ' +
    'happened hello help here hey hi hmm idea instead isn just keep know last later let lgtm like ll look looks lot ' +
    'make makes maybe mean mind more morning much need never next nice no nope not now ok okay once one other out ' +
    'over perfect please previous proceed push quite re really rest right run say second see seems sense some ' +
    'something sorry sounds start still stop summarize sure tell test tests thank thanks thing things think time today too try ' +
    'approach ask asked briefly detail elaborate give old plan short shorter simpler simply step steps summary ' +
    'understand undo up ve very wait want way well work worked working works wrong yeah yep yes yet'
  ).split(' '),
);
/** Plain words that are about no project in particular: "yes, go ahead". */
export function isSmallTalk(text: string): boolean {
  const isPlain = /^[\p{L}\s,.!?']*$/u.test(text) && !/\w\.\w|[a-z][A-Z]/.test(text);
  return isPlain && wordsOf(text).every((word) => SMALL_TALK.has(word) || isStopWord(word));
}
