import assert from 'node:assert/strict';
import { entriesOf, manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe("React Router's screens", () => {
  const box = useSandbox();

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

  it("follows Angular's modules, loaded late or at the start", async () => {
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
});
