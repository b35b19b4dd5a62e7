import { messageOf } from '../../../model/errors';
import { button, element } from './dom';
import { memoryPage } from './memory-page';
import type { Page } from './page';
import { attempt, problem } from './problem';
import { taskPage } from './task-page';

const PAGES: Page[] = [taskPage, memoryPage];
const REFRESH_MS = 1000;

const main = element('main');
const tabs = PAGES.map((page) => button(`tab-${page.title}`, page.title, () => show(page)));
let refresh: (() => Promise<void>) | undefined;
/** A page keeps what was typed into it while another is shown. */
const mounted = new Map<Page, { container: HTMLElement; refresh: typeof refresh }>();
let hasLostContact = false;

function show(page: Page): void {
  tabs.forEach((tab, at) => tab.setAttribute('aria-current', String(PAGES[at] === page)));
  const container = mounted.get(page)?.container ?? element('div');
  main.replaceChildren(container);
  if (!mounted.has(page)) mounted.set(page, { container, refresh: page.mount(container, attempt) });
  refresh = mounted.get(page)?.refresh;
  if (refresh) attempt(refresh);
}

async function keepFresh(): Promise<void> {
  try {
    if (!document.hidden) await refresh?.();
    if (hasLostContact) problem.textContent = '';
    hasLostContact = false;
  } catch (error) {
    problem.textContent = messageOf(error);
    hasLostContact = true;
  }
  setTimeout(() => void keepFresh(), REFRESH_MS);
}

document.body.append(
  element('header', {}, element('h1', {}, 'AI Context'), element('nav', { 'aria-label': 'Pages' }, ...tabs)),
  problem,
  main,
);
show(PAGES[0] as Page);
setTimeout(() => void keepFresh(), REFRESH_MS);
