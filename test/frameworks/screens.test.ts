import assert from 'node:assert/strict';
import { entriesOf, manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe("React Router's screens", () => {
  const box = useSandbox();

  it("are read from a tree of objects that the project's own function renders", async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('react', 'react-router-dom'),
      'app.jsx': `
        import { Route, Routes } from 'react-router-dom';

        const Hives = () => null;
        const Hive = () => null;
        const tree = [{ path: 'hives', element: <Hives />, children: [{ path: ':id', element: <Hive /> }] }];

        function renderRoutes(routes = []) {
          return routes.map(({ path, element, children }) => (
            <Route path={path} element={element}>
              {renderRoutes(children)}
            </Route>
          ));
        }

        export const App = () => <Routes>{renderRoutes(tree)}</Routes>;
      `,
    });
    assert.deepEqual(entries, ['/hives → Hives', '/hives/{id} → Hive']);
  });

  it('stand below the route that renders their own Routes', async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('react', 'react-router-dom'),
      'app.jsx': `
        import { Navigate, Route, Routes } from 'react-router-dom';
        import { Desk } from './desk';

        export const App = ({ user }) => (
          <Routes>
            <Route path="/desk/:branch/*" element={!user ? <Navigate to="/" /> : <Desk />} />
          </Routes>
        );
      `,
      'desk.jsx': `
        import { Component } from 'react';
        import { Tabs } from './tabs';

        export class Desk extends Component {
          render() {
            return <Tabs />;
          }
        }
      `,
      'tabs.jsx': `
        import { Route, Routes } from 'react-router-dom';

        const Loans = () => null;
        const Fines = () => null;
        export const Tabs = () => (
          <Routes>
            <Route path="loans" element={<Loans />} />
            <Route path="/fines" element={<Fines />} />
          </Routes>
        );
      `,
    });
    assert.deepEqual(entries, [
      '/desk/{branch}/* → Desk',
      '/desk/{branch}/fines → Fines',
      '/desk/{branch}/loans → Loans',
    ]);
  });
});

describe("Angular's screens", () => {
  const box = useSandbox();

  it('come from its modules, loaded late or at the start', async () => {
    const feature = (name, path) => `
      import { NgModule } from '@angular/core';
      import { RouterModule } from '@angular/router';

      class ${name}Page {}

      @NgModule({ imports: [RouterModule.forChild([{ path: '${path}', component: ${name}Page }])] })
      class Routing {}

      @NgModule({ imports: [Routing] })
      export class ${name}Module {}
    `;
    const entries = await entriesOf(box, {
      'package.json': manifest('@angular/core', '@angular/router'),
      'kiln.ts': feature('Kiln', ':id'),
      'help.ts': feature('Help', 'help'),
      'app.ts': `
        import { NgModule } from '@angular/core';
        import { RouterModule } from '@angular/router';
        import { HelpModule } from './help';

        class SignedIn {}

        const routes = [
          { path: 'kilns', canActivate: [SignedIn], loadChildren: () => import('./kiln').then((it) => it.KilnModule) },
        ];

        @NgModule({ imports: [HelpModule, RouterModule.forRoot(routes)], bootstrap: [] })
        export class AppModule {}
      `,
    });
    assert.deepEqual(entries, ['/help → HelpPage', '/kilns/{id} → KilnPage [SignedIn]']);
  });

  it('are reached by its router without a first slash, unless that is told where to start', async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': manifest('@angular/router'),
      'app.ts': `
        import { provideRouter, Router } from '@angular/router';

        class KilnPage {}
        provideRouter([{ path: 'kilns/:id', component: KilnPage }]);

        export const open = (router: Router, id) => router.navigate(['kilns/' + id]);
        export const below = (router: Router, here) => router.navigate(['kilns', 1], { relativeTo: here });
      `,
    });
    assert.deepEqual(await callers('screen:/kilns/{id}'), ['app.ts:6']);
  });
});
