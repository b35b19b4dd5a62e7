/** `userID` and `HTTPServer` give `user_id` and `http_server`. */
export function snakeCase(name: string): string {
  return name
    .replace(/([A-Z])([A-Z][a-z])/g, '$1_$2')
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase();
}

export function camelCase(name: string): string {
  return lowerFirst(name.replace(/[-_\s]+(\w)/g, (_, letter: string) => letter.toUpperCase()));
}

export function upperFirst(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export function lowerFirst(name: string): string {
  return name.charAt(0).toLowerCase() + name.slice(1);
}

/** A set of the words in a text. */
export function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

/** A type that no model was given is mostly named after one: `IPot`, `PotDocument`, `PotInstance`. */
export function modelNamedByType(typeId: string): string | undefined {
  const [, type = ''] = /#(\w+)$/.exec(typeId) ?? [];
  const name = type.replace(/^I(?=[A-Z][a-z])|(?<=\w)(Doc|Document|Interface|Instance|Model)$/g, '');
  return name === type ? undefined : name;
}
