import { element } from './element';
import type { Field, Form, FromPage, ToPage, Values } from '../form/model';

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const editor = acquireVsCodeApi();
const problem = element('p', { role: 'alert' });
const submit = element('button', { type: 'submit' });

function controlOf({ name, kind, value, required = false, choices = {} }: Field): HTMLElement {
  const options = Object.entries(choices).map(([key, label]) => element('option', { value: key }, label));
  const control =
    kind === 'choice' ? element('select', {}, ...options) : element(kind === 'line' ? 'input' : 'textarea');
  Object.assign(control, { name, required }, value === undefined ? {} : { value });
  return control;
}

function draw({ title, action, fields, problem: known = '' }: Form): void {
  const rows = fields.map((field) =>
    element('label', {}, element('strong', {}, field.label), element('small', {}, field.hint ?? ''), controlOf(field)),
  );
  const cancel = element('button', { type: 'button', class: 'secondary' }, 'Cancel');
  const form = element('form', {}, element('h1', {}, title), ...rows, problem, element('footer', {}, submit, cancel));
  const values = (): Values => Object.fromEntries(new FormData(form)) as Values;
  const showWhatApplies = (): void =>
    fields.forEach(({ onlyIf }, at) => (rows[at]!.hidden = onlyIf !== undefined && values()[onlyIf[0]] !== onlyIf[1]));

  submit.textContent = action;
  problem.textContent = known;
  cancel.addEventListener('click', () => editor.postMessage({ type: 'cancel' }));
  form.addEventListener('change', showWhatApplies);
  form.addEventListener(
    'keydown',
    ({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && submit.click(),
  );
  // A webview may not submit forms, so the click is taken instead.
  submit.addEventListener('click', (event) => {
    event.preventDefault();
    if (!form.reportValidity()) return;
    submit.disabled = true;
    editor.postMessage({ type: 'submit', values: values() });
  });
  document.body.replaceChildren(form);
  showWhatApplies();
  form.querySelector<HTMLElement>('input, textarea')?.focus();
}

window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.type === 'form') return draw(data.form);
  problem.textContent = data.problem;
  submit.disabled = false;
});
editor.postMessage({ type: 'ready' });
