import { placeOf, type Target, targetText } from '../../graph/questions/target';
import type { Location } from '../../model/ids';
import type { Category } from '../../model/knowledge';
import { hashOf } from '../../text/hash';
import { redactSecrets } from '../../text/redact';
import { oneLine } from '../../text/shorten';
import { wordsOf } from '../../text/words';

/** A claim that may be worth keeping. Nothing is recorded until it is accepted. */
export interface Suggestion {
  /** Of its words alone, so that one which was dismissed stays so when it moves. */
  id: string;
  claim: string;
  category: Category;
  /** As targets. */
  evidence: string[];
  from: 'document' | 'comment' | 'history' | 'conversation';
  /** Where it was said: a place, a commit or a conversation. */
  source: string;
  score: number;
  /** Of its first piece of evidence. */
  place: Location;
}

export type Draft = Pick<Suggestion, 'claim' | 'from' | 'source'> & { targets: Target[]; bonus: number };

const RULE =
  /\b(must( not)?|never|always|do not|don't|should(n't| not| only| never)|only ever|make sure|be careful|has to|have to|needs? to (be|stay|match|run|come)|cannot|can't be)\b/i;
const REASON =
  /\b(because|otherwise|or else|so that|since (it|the|we|they)|or (it|the|they) (will|would)|(will|would) (break|fail|leak|crash|deadlock|cause)|to (avoid|prevent)|causes?|caused|breaks?|broke)\b/i;
const COUPLING =
  /\b(in sync|same order|must match|also (update|change|add)|update (both|it there)|mirrors?|duplicated (in|from))\b/i;
const LENGTH = { least: 30, most: 420 };
const MAX_EVIDENCE = 3;

export function statesRule(text: string): boolean {
  return RULE.test(text) || COUPLING.test(text);
}

export function givesReason(text: string): boolean {
  return REASON.test(text);
}

export function idOfSuggestion(claim: string): string {
  return `s-${hashOf(wordsOf(claim).join(' ')).slice(0, 8)}`;
}

/** What code cannot show counts most: a reason, and a tie to code elsewhere. */
export function suggestionOf(
  { claim: said, targets, bonus, from, source }: Draft,
  withRepository: boolean,
): Suggestion | undefined {
  const claim = redactSecrets(oneLine(said));
  const evidence = [...new Set(targets.map((it) => targetText(it, withRepository)))];
  if (
    claim.length < LENGTH.least ||
    claim.length > LENGTH.most ||
    evidence.length === 0 ||
    evidence.length > MAX_EVIDENCE
  )
    return undefined;
  const files = new Set(targets.map((it) => placeOf(it).path)).size;
  const signs = [statesRule(claim), givesReason(claim), COUPLING.test(claim), files > 1];
  const score = bonus + signs.filter(Boolean).length;
  return {
    id: idOfSuggestion(claim),
    claim,
    category: statesRule(claim) ? 'constraints' : 'modules',
    evidence,
    from,
    source,
    score,
    place: placeOf(targets[0]!),
  };
}
