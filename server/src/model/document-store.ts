/** A JSON value under an id, found again by that id or by any of its keys. */
export interface StoredDocument {
  id: string;
  /** Already serialized, so that a worker thread can do that. */
  json: string;
  /** Parallel lists. Weights are whole numbers from 1 to 65,535; without them each key weighs 1. */
  keys?: string[];
  weights?: number[];
}

export interface Posting {
  id: string;
  weight: number;
}

/** An immutable state of the working index. */
export interface DocumentReader {
  /** Differs between any two states of the store. */
  readonly version: string;
  /** The document's JSON text. */
  get(id: string): string | undefined;
  /** The documents that have this key, sorted by id. */
  lookup(key: string): Posting[];
}

/** A state that is being written from nothing. */
export interface DocumentSink {
  add: (document: StoredDocument) => void;
  /** The JSON text of a document that was added. */
  get: (id: string) => string | undefined;
}

/** Applied whole or not at all. A document that is put replaces the old one, keys included. */
export interface DocumentChanges {
  put: StoredDocument[];
  remove: string[];
}
