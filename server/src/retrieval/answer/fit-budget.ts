import type { Location } from '../../model/ids';
import { estimateTokens } from '../../text/tokens';
import type { ContextAnswer, ContextFile } from './answer';
import type { NameUses } from './name-uses';
import { fitsBudget, renderAnswer, renderWhole } from './render';

const LEADING_FILES = 3;
const FIRST_USES = 12;
const BINDING = new Set(['constraint', 'decision', 'knowledge']);

/** Adds a part, and returns how to take it out again. */
type Step = () => (() => void) | undefined;

/** Keeps what matters most: the leading files and what is known about them, then detail, then the rest. */
export function fitBudget(full: ContextAnswer): ContextAnswer {
  const measured = (answer: ContextAnswer): ContextAnswer => ({
    ...answer,
    approxTokens: estimateTokens(renderAnswer(answer)),
  });
  if (fitsBudget(renderWhole(full), full.budget)) return measured(full);

  const answer: ContextAnswer = { ...full, items: [], uses: [], priorArt: [], notes: [], truncated: true };
  const push = <Part>(list: Part[] | undefined, part: Part): ReturnType<Step> => {
    list?.push(part);
    return list && (() => void list.pop());
  };
  const kept = (file: ContextFile): ContextFile | undefined => answer.items.find(({ id }) => id === file.id);
  // Never a later file in place of a better one.
  const head =
    (file: ContextFile): Step =>
    () =>
      full.items[answer.items.length] === file ? push(answer.items, { ...file, symbols: [], slice: [] }) : undefined;
  const symbols = (file: ContextFile): Step[] => file.symbols.map((it) => () => push(kept(file)?.symbols, it));
  const slice = (file: ContextFile): Step[] => file.slice.map((it) => () => push(kept(file)?.slice, it));
  const uses = (name: NameUses): Step[] => {
    const own = { ...name, places: [] as Location[] };
    const add =
      (place: Location): Step =>
      () =>
        answer.uses.includes(own) ? push(own.places, place) : undefined;
    return [() => push(answer.uses, own), ...name.places.map(add)];
  };
  const useSteps = full.uses.map(uses);
  const notes = (isBinding: boolean): Step[] =>
    full.notes.filter(({ kind }) => BINDING.has(kind) === isBinding).map((it) => () => push(answer.notes, it));

  const [first, leading, rest] = [
    full.items.slice(0, 1),
    full.items.slice(1, LEADING_FILES),
    full.items.slice(LEADING_FILES),
  ];
  const steps = [
    ...first.flatMap((file) => [head(file), ...symbols(file).slice(0, 1)]),
    ...notes(true),
    ...leading.map(head),
    ...first.flatMap((file) => [...symbols(file).slice(1), ...slice(file)]),
    ...leading.flatMap(symbols),
    ...rest.map(head),
    ...useSteps.flatMap((own) => own.slice(0, FIRST_USES)),
    ...leading.flatMap(slice),
    ...notes(false),
    ...full.priorArt.map((it) => () => push(answer.priorArt, it)),
    ...useSteps.flatMap((own) => own.slice(FIRST_USES)),
    ...rest.flatMap((file) => [...symbols(file), ...slice(file)]),
  ];
  for (const step of steps) {
    const undo = step();
    if (undo && !fitsBudget(renderWhole(answer), answer.budget)) undo();
  }
  return measured(answer);
}
