import { Graph, layout } from '@dagrejs/dagre';
import type { Diagram, DiagramEdge, DiagramNode } from '../diagram/model';
import { element } from './element';

export interface Size {
  width: number;
  height: number;
}

interface Point {
  x: number;
  y: number;
}

const LABEL_CHARACTER_WIDTH = 6.5;

function html(tag: 'div' | 'span' | 'button', className: string, ...children: (Node | string)[]): HTMLElement {
  return element(tag, { class: className }, ...children);
}

function svg(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

function boxOf(node: DiagramNode, open: (row?: number) => void): HTMLElement {
  function button(
    className: string,
    { label, detail, place }: Pick<DiagramNode, 'label' | 'detail' | 'place'>,
    row?: number,
  ): HTMLElement {
    const control = html('button', className, html('span', 'label', label), html('span', 'detail', detail ?? ''));
    control.title = `${label}\n${place.path}:${place.line}`;
    control.addEventListener('click', () => open(row));
    return control;
  }
  const rows = (node.rows ?? []).map((row, position) => button('row', row, position));
  return html('div', `node ${node.kind} ${node.isSubject ? 'subject' : ''}`, button('head', node), ...rows);
}

/** Straight at both ends, and rounded at each bend. */
function curveThrough(points: Point[]): string {
  const bends = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2]!;
    return `Q${point.x},${point.y} ${(point.x + next.x) / 2},${(point.y + next.y) / 2}`;
  });
  return `M${points[0]!.x},${points[0]!.y} ${bends.join(' ')} L${points.at(-1)!.x},${points.at(-1)!.y}`;
}

function arrowOf(edge: DiagramEdge, { points, x, y }: Point & { points: Point[] }): SVGElement {
  const [before, tip] = points.slice(-2) as [Point, Point];
  const degrees = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  return svg(
    'g',
    { class: `edge ${edge.access ?? ''} ${edge.inferred ? 'inferred' : ''}` },
    svg('path', { d: curveThrough(points) }),
    svg('polygon', { points: '0,0 -8,-4 -8,4', transform: `translate(${tip.x} ${tip.y}) rotate(${degrees})` }),
    ...(edge.label ? [svg('text', { x, y }, edge.label)] : []),
  );
}

function arrange({ nodes, edges }: Diagram, boxes: HTMLElement[], rankdir: 'LR' | 'TB'): Graph {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir, nodesep: 18, ranksep: 44, marginx: 24, marginy: 24 });
  nodes.forEach(({ id }, index) =>
    graph.setNode(id, { width: boxes[index]!.offsetWidth, height: boxes[index]!.offsetHeight }),
  );
  edges.forEach(({ from, to, label = '' }, index) => {
    const room = { width: label.length * LABEL_CHARACTER_WIDTH, height: label ? 14 : 0, labelpos: 'c' };
    graph.setEdge(from, to, room, String(index));
  });
  layout(graph);
  return graph;
}

/** Fills the canvas, across or downwards as fits the room better, and returns its size. */
export function draw(
  canvas: HTMLElement,
  diagram: Diagram,
  room: Size,
  open: (node: number, row?: number) => void,
): Size {
  const boxes = diagram.nodes.map((node, position) => boxOf(node, (row) => open(position, row)));
  canvas.replaceChildren(...boxes);
  if (boxes.length === 0) return room;
  const overflow = (graph: Graph): number =>
    Math.max(1, graph.graph().width / room.width, graph.graph().height / room.height);
  const [across, downwards] = [arrange(diagram, boxes, 'LR'), arrange(diagram, boxes, 'TB')];
  const graph = overflow(downwards) < overflow(across) ? downwards : across;

  diagram.nodes.forEach(({ id }, index) => {
    const { x, y, width, height } = graph.node(id);
    Object.assign(boxes[index]!.style, { left: `${x - width / 2}px`, top: `${y - height / 2}px` });
  });
  const { width, height } = graph.graph();
  const arrows = diagram.edges.map((edge, index) => arrowOf(edge, graph.edge(edge.from, edge.to, String(index))));
  canvas.prepend(svg('svg', { width, height, 'aria-hidden': 'true' }, ...arrows));
  return { width, height };
}
