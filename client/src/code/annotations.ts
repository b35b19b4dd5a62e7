import type { OutputOf } from '../../../server/src/hosts/lsp/protocol';

export type Annotations = OutputOf<'annotations'>;
