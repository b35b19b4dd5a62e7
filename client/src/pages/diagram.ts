import type { Diagram, PageMessage } from '../diagram/model';
import { draw, type Size } from './draw-diagram';

declare function acquireVsCodeApi(): { postMessage(message: PageMessage): void };

const ZOOM_STEP = 1.2;
/** A diagram that would have to be smaller than this to fit starts readable instead, on its subject. */
const LEAST_FITTING_ZOOM = 0.6;
const READABLE_ZOOM = 0.9;

const editor = acquireVsCodeApi();
const viewport = document.querySelector('main')!;
const canvas = document.getElementById('canvas')!;
const search = document.querySelector('input')!;
let size: Size = { width: 1, height: 1 };
let zoom = 1;

/** What is in the middle stays there. */
function setZoom(value: number): void {
  const [x, y] = [viewport.scrollLeft + viewport.clientWidth / 2, viewport.scrollTop + viewport.clientHeight / 2];
  const before = zoom;
  zoom = Math.min(2, Math.max(0.1, value));
  canvas.style.zoom = String(zoom);
  viewport.scrollTo((x * zoom) / before - viewport.clientWidth / 2, (y * zoom) / before - viewport.clientHeight / 2);
}

function fittingZoom(): number {
  return Math.min(1, viewport.clientWidth / size.width, viewport.clientHeight / size.height);
}

function centre(node: Element | null | undefined): void {
  node?.scrollIntoView({ block: 'center', inline: 'center' });
}

/** Marks the boxes and rows that hold the text, and goes to the one at this position among them. */
function find(position: number): void {
  const text = search.value.trim().toLowerCase();
  const buttons = [...canvas.querySelectorAll('button')];
  const matches = buttons.filter(
    (it) => text !== '' && it.querySelector('.label')?.textContent?.toLowerCase().includes(text),
  );
  for (const button of buttons) button.classList.toggle('match', matches.includes(button));
  document.getElementById('matches')!.textContent =
    text && (matches.length > 0 ? `${(position % matches.length) + 1} of ${matches.length}` : 'none');
  if (matches.length > 0 && zoom < LEAST_FITTING_ZOOM) setZoom(READABLE_ZOOM);
  centre(matches[position % matches.length]);
}

let position = 0;
search.addEventListener('input', () => find((position = 0)));
search.addEventListener('keydown', ({ key }) => key === 'Enter' && find(++position));
document.getElementById('zoom-in')!.addEventListener('click', () => setZoom(zoom * ZOOM_STEP));
document.getElementById('zoom-out')!.addEventListener('click', () => setZoom(zoom / ZOOM_STEP));
document.getElementById('fit')!.addEventListener('click', () => setZoom(fittingZoom()));
viewport.addEventListener(
  'wheel',
  (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    setZoom(zoom * Math.exp(-event.deltaY / 500));
  },
  { passive: false },
);
viewport.addEventListener('pointerdown', ({ target, pointerId }) => {
  if (target !== viewport && !(target as Element).closest('button')) viewport.setPointerCapture(pointerId);
});
viewport.addEventListener('pointermove', ({ pointerId, movementX, movementY }) => {
  if (viewport.hasPointerCapture(pointerId)) viewport.scrollBy(-movementX, -movementY);
});

window.addEventListener('message', ({ data: diagram }: MessageEvent<Diagram>) => {
  document.querySelector('h1')!.textContent = diagram.title;
  document.getElementById('note')!.textContent = diagram.note ?? '';
  setZoom(1);
  const room = { width: viewport.clientWidth, height: viewport.clientHeight };
  size = draw(canvas, diagram, room, (node, row) => editor.postMessage({ type: 'open', node, row }));
  setZoom(fittingZoom() < LEAST_FITTING_ZOOM ? READABLE_ZOOM : fittingZoom());
  search.value = '';
  find(0);
  centre(canvas.querySelector('.subject') ?? canvas.querySelector('.node'));
  editor.postMessage({ type: 'drawn', nodes: canvas.querySelectorAll('.node').length });
});
editor.postMessage({ type: 'ready' });
