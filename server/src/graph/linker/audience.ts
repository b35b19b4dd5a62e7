import type { Observer } from './observer';

type Hook<Name extends keyof Observer> = NonNullable<Observer[Name]>;

/** Some observers' hooks, each in a list of its own: to look them up at every call would cost more than most of them do. */
export interface Audience {
  onCall: Hook<'onCall'>[];
  onElement: Hook<'onElement'>[];
  onDecorated: Hook<'onDecorated'>[];
  followers: { observer: Observer; follows: Hook<'follows'> }[];
}

const audiences = new WeakMap<readonly Observer[], Audience>();

export function audienceOf(observers: readonly Observer[]): Audience {
  let audience = audiences.get(observers);
  if (!audience) {
    audience = {
      onCall: observers.flatMap((it) => it.onCall ?? []),
      onElement: observers.flatMap((it) => it.onElement ?? []),
      onDecorated: observers.flatMap((it) => it.onDecorated ?? []),
      followers: observers.flatMap((observer) => (observer.follows ? { observer, follows: observer.follows } : [])),
    };
    audiences.set(observers, audience);
  }
  return audience;
}
