type Child = Node | string | false | undefined;

/** Text only ever enters the page through here, as text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child !== false && child !== undefined));
  return node;
}

/** The `id` keeps the keyboard's focus on it when the page is drawn again. */
export function button(
  id: string,
  label: string,
  onClick: () => void,
  attributes: Record<string, string> = {},
): HTMLButtonElement {
  const node = element('button', { id, type: 'button', ...attributes }, label);
  // The first click of two may have put another button under the pointer.
  node.addEventListener('click', ({ detail: clicks }) => clicks <= 1 && onClick());
  return node;
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return element('section', { class: 'card', 'aria-label': title }, element('h2', {}, title), ...children);
}

export function redraw(container: HTMLElement, ...children: Node[]): void {
  const focused = container.contains(document.activeElement) ? document.activeElement?.id : undefined;
  const { scrollX, scrollY } = window;
  container.replaceChildren(...children);
  window.scrollTo(scrollX, scrollY);
  // A button that has done its job is gone. The focus then stays nearby, but on nothing that a second Enter would press.
  container.tabIndex = -1;
  if (focused) (document.getElementById(focused) ?? container).focus({ preventScroll: true });
}
