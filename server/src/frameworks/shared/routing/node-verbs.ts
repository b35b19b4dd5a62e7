/** The methods with which a router in Express's style adds a route. */
export const VERBS = new Set(['get', 'post', 'put', 'patch', 'delete', 'del', 'head', 'options', 'all']);
