import type { Route } from '../../../server/src/model/surface';
import type { Context } from '../context';
import { groupBy } from './group-by';
import { linkGroups } from './links';
import { byRepository } from './repositories';
import type { TreeNode, View } from './tree';

/** A longer list is grouped by the next part of the path. */
const MAX_UNGROUPED = 15;

const METHOD_COLOURS: Record<string, string> = {
  GET: 'charts.blue',
  POST: 'charts.green',
  PUT: 'charts.yellow',
  PATCH: 'charts.yellow',
  DELETE: 'charts.red',
};

function routeNode(context: Context, route: Route): TreeNode {
  const middleware = route.middleware.length > 0 ? `\nMiddleware: ${route.middleware.join(', ')}` : '';
  return {
    label: `${route.method} ${route.pattern}`,
    description: route.certainty === 'inferred' ? 'inferred' : undefined,
    tooltip: `${route.method} ${route.pattern} (${route.framework})${middleware}`,
    icon: 'circle-small-filled',
    colour: METHOD_COLOURS[route.method],
    place: route,
    target: route.id,
    contextValue: 'target',
    children: () => linkGroups(context, route.id, true),
  };
}

function routeNodes(context: Context, routes: Route[], depth = 2): TreeNode[] {
  const parts = (route: Route): string[] => route.pattern.split('/');
  if (routes.length <= MAX_UNGROUPED || routes.every((route) => parts(route).length < depth)) {
    return routes.map((route) => routeNode(context, route));
  }
  return [...groupBy(routes, (route) => parts(route).slice(0, depth).join('/'))].flatMap(([prefix, group]) => {
    const children = (): TreeNode[] => routeNodes(context, group, depth + 1);
    // A prefix that nearly all routes share, such as /api, is not worth a level.
    if (group.length === 1 || group.length > routes.length * 0.9 || prefix.split('/').length < depth) return children();
    return [{ label: prefix, description: String(group.length), icon: 'folder', children }];
  });
}

export const routesView: View = {
  id: 'aiContext.routes',
  async roots(context) {
    const { items } = await context.server.run('routes', {});
    return byRepository(items, (routes) => routeNodes(context, routes));
  },
};
