import type { Diagram, PageMessage } from '../model';
import { draw, type Size } from './draw';

declare function acquireVsCodeApi(): { postMessage(message: PageMessage): void };

const ZOOM_STEP = 1.2;
/** A diagram that would have to be smaller than this to fit starts readable instead, and scrolls. */
const LEAST_FITTING_ZOOM = 0.5;
const READABLE_ZOOM = 0.8;

const editor = acquireVsCodeApi();
const viewport = document.querySelector('main')!;
const canvas = document.getElementById('canvas')!;
let size: Size = { width: 1, height: 1 };
let zoom = 1;

function setZoom(value: number): void {
  zoom = Math.min(2, Math.max(0.1, value));
  canvas.style.zoom = String(zoom);
}

function fittingZoom(): number {
  return Math.min(1, viewport.clientWidth / size.width, viewport.clientHeight / size.height);
}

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

window.addEventListener('message', ({ data: diagram }: MessageEvent<Diagram>) => {
  document.querySelector('h1')!.textContent = diagram.title;
  document.getElementById('note')!.textContent = diagram.note ?? '';
  setZoom(1);
  const room = { width: viewport.clientWidth, height: viewport.clientHeight };
  size = draw(canvas, diagram, room, (node, row) => editor.postMessage({ type: 'open', node, row }));
  setZoom(fittingZoom() < LEAST_FITTING_ZOOM ? READABLE_ZOOM : fittingZoom());
  editor.postMessage({ type: 'drawn', nodes: canvas.querySelectorAll('.node').length });
});
editor.postMessage({ type: 'ready' });
