import type { Location } from '../../../server/src/model/ids';
import type { SurfaceKind } from '../../../server/src/model/node-kinds';

export interface DiagramNode {
  id: string;
  kind: 'symbol' | SurfaceKind;
  label: string;
  detail?: string;
  place: Location;
  /** What the diagram was asked for. It opens there. */
  isSubject?: boolean;
  /** A table's columns. */
  rows?: { label: string; detail: string; place: Location }[];
}

export interface DiagramEdge {
  from: string;
  to: string;
  label?: string;
  access?: 'read' | 'write';
  inferred?: boolean;
}

/** What the extension sends to the page. */
export interface Diagram {
  title: string;
  /** What the diagram leaves out, or why it is empty. */
  note?: string;
  nodes: DiagramNode[];
  edges: DiagramEdge[];
}

/** What the page sends back. A click names a node by position, so the page can open nothing but what it was shown. */
export type PageMessage =
  { type: 'ready' } | { type: 'drawn'; nodes: number } | { type: 'open'; node: number; row?: number };
