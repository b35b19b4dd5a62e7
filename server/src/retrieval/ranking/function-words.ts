/** In lower case and without accents, as a task's words are. */
const BY_LANGUAGE = {
  de: 'aber als auch auf aus bei bitte das dass dem den der des die diese dieser ein eine einem einen einer fur ich ist kann mit nach nicht noch oder sich sie sind soll und von wann warum welche wenn wer werden wie wir wird wo wurde zu zum zur',
  es: 'al como con cual cuando del donde el es esta este la las lo los para pero por porque puedo que se su un una',
  fr: 'au aux avec ce ces cette comment dans de des du elle en est et il je le les ne nous ou pas peut pour pourquoi quand quel quelle qui sont sur une vous',
  it: 'che dei della di dove gli nel nella perche quando sono viene',
  nl: 'dat dit een het hoe ik met naar niet van voor waar waarom wat wordt zijn',
  pt: 'ao da dos em foi na nao onde os sao um uma',
  ru: 'где для из или как когда на не по почему при что это',
};

let words: Set<string> | undefined;

/** An article, pronoun or the like. It has no word of its own in English, so a catalog pairs it with one by chance. */
export function isFunctionWord(word: string): boolean {
  words ??= new Set(Object.values(BY_LANGUAGE).flatMap((list) => list.split(' ')));
  return words.has(word);
}
