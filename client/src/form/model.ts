export interface Field {
  name: string;
  label: string;
  hint?: string;
  /** A `list` has one item on each line. */
  kind: 'line' | 'text' | 'list' | 'choice';
  value?: string;
  required?: boolean;
  choices?: Record<string, string>;
  /** It is shown only while another field has this value. */
  onlyIf?: [name: string, value: string];
}

export interface Form {
  title: string;
  /** The button's label. */
  action: string;
  fields: Field[];
  /** What is missing, where that is known from the start. */
  problem?: string;
}

export type Values = Record<string, string>;

export type ToPage = { type: 'form'; form: Form } | { type: 'problem'; problem: string };
export type FromPage = { type: 'ready' } | { type: 'cancel' } | { type: 'submit'; values: Values };
