import { type BlindSpot, blindSpot } from '../coverage/blind-spot';
import { isScript } from '../languages/file-kinds';
import { keyOf, splitFileKey } from '../model/ids';
import type { ReviewFinding } from '../model/review';
import { wholeWord } from '../text/patterns';
import type { Change } from './change';

const DEFINES_STATE =
  /\b(defineStore|createSlice|configureStore|combineReducers|createStore|Vuex\.Store)\b[(<]|\bruntimeConfig:|\bjwt\w*\.sign(Async)?\(/;
/** Such code reaches the state without importing its file. */
const READS_STATE =
  /Selector\b|\bgetState\b|\buseRuntimeConfig\b|\$(store|config)\b|\breq(uest)?\.user\b|\b(jwt|Jwt|JWT)/;
const KEY = /(?<=[{,]\s{0,40})[a-z]\w*(?=\s*[:(,}])/g;

/** A library puts the keys of a store, a token or Nuxt's settings on an object of its own, so their readers have no link. */
export function spelledKeys(change: Change, findings: readonly ReviewFinding[]): BlindSpot[] {
  const { before, after } = change;
  const reported = new Set(findings.map(({ subject }) => subject));
  return change.written.filter(isScript).flatMap((store) => {
    const [old = '', now = ''] = [before.read(change.fileBefore(store)), after.read(store)];
    const keys = DEFINES_STATE.test(old) ? new Set(old.match(KEY)) : [];
    const besideReads = now.replace(/\.\w+\b(?!\s*=[^=])/g, '');
    const lost = [...keys].filter((name) => !reported.has(name) && !wholeWord(name).test(besideReads));
    return lost.flatMap((name) => {
      const importers = after.index.filesUsing(store);
      const reads = after.sourceLinesWith(name, new RegExp(String.raw`[\w)]\??\.${name}\b`));
      const message = `${splitFileKey(store).path} no longer has ${name}. Read whether this line has it from there.`;
      return reads
        .filter((at) => importers.includes(keyOf(at)) || READS_STATE.test(after.read(keyOf(at)) ?? ''))
        .map((at) => blindSpot('use', name, at, message));
    });
  });
}
