import type { Project, StateLocation } from '../model/project';
import type { ProjectIndex } from '../model/project-index';
import { type Head, readHead } from '../platform/git-files';

/** What records are judged against. Without a state, only shared records are read and nothing is cached. */
export interface Checkout {
  project: Project;
  index: ProjectIndex;
  state?: StateLocation;
}

export type InitializedCheckout = Required<Checkout>;

const headsByCheckout = new WeakMap<Checkout, Map<string, Head | undefined>>();

/** By repository. They are read once for each `Checkout`, which stands for one moment. */
export function headsOf(checkout: Checkout): Map<string, Head | undefined> {
  const heads =
    headsByCheckout.get(checkout) ?? new Map(checkout.project.repositories.map(({ id, root }) => [id, readHead(root)]));
  headsByCheckout.set(checkout, heads);
  return heads;
}
