import type { BlindSpot, Completeness } from '../../../coverage/blind-spot';
import { escapeMarkdown } from '../../../text/markdown';
import { count } from '../../../text/plural';
import { placeWriter } from './lists';

const MAX_SHOWN = 5;

export function blindSpotLines(spots: readonly BlindSpot[]): string[] {
  const place = placeWriter(spots);
  return spots.map(
    (it) => `- ${place(it)} ${escapeMarkdown(it.message)}${it.count > 1 ? ` (${it.count} in all)` : ''}`,
  );
}

/** Nothing where the answer is complete. */
export function renderBlindSpots({ blindSpots }: Completeness): string[] {
  if (blindSpots.length === 0) return [];
  const rest = blindSpots.length - MAX_SHOWN;
  return [
    '',
    `This may be incomplete, for ${count(blindSpots.length, 'blind spot')}:`,
    ...blindSpotLines(blindSpots.slice(0, MAX_SHOWN)),
    ...(rest > 0 ? [`- and ${rest} more; \`--json\` lists all`] : []),
  ];
}

/** The first line of an answer that found nothing. With a blind spot, it must not read as "nothing is there". */
export function nothingFound({ blindSpots }: Completeness, subject: string, otherwise: string): string {
  return blindSpots.some(({ kind }) => kind === 'language') ? `What uses ${subject} is not known.` : otherwise;
}
