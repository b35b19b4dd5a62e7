import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const FILES = {
  'package.json': manifest('express', '@apollo/server', 'cypress'),
  'src/work.ts': `
    export const shape = () => 1;
    export const count = () => 2;
    export const sweep = () => 3;
  `,
  'src/server.ts': `
    import { ApolloServer } from '@apollo/server';
    import express from 'express';
    import { count, shape } from './work';

    express().put('/api/pots', () => shape());
    export const graph = new ApolloServer({ resolvers: { Query: { kilns: () => count() } } });
  `,
  'src/nightly.ts': "import { sweep } from './work';\n\nsweep();",
  'cypress/e2e/shaping.cy.ts': "it('shapes', () => cy.request('PUT', '/api/pots'));",
  'test/counting.test.ts': "it('counts', () => client.post('/graphql').send({ query: '{ kilns }' }));",
  'test/running.test.ts': "it('runs', () => execSync('tsx src/nightly.ts'));",
  'requirements.txt': 'django\ndjangorestframework\n',
  'studio/__init__.py': '',
  'studio/settings.py': "ROOT_URLCONF = 'studio.urls'\n",
  'studio/views.py': `
    from rest_framework import viewsets

    class Glazes(viewsets.ViewSet):
        def create(self, request):
            pass
  `,
  'studio/urls.py': `
    from rest_framework.routers import SimpleRouter

    from .views import Glazes

    router = SimpleRouter()
    router.register('glazes', Glazes, basename='glaze')
    urlpatterns = router.urls
  `,
  'studio/test_mixing.py': `
    from studio.views import Glazes

    def test_mixing(factory):
        Glazes.as_view({'post': 'create'})(factory.post(''))
  `,
};

describe('tests: one that reaches code without naming it', () => {
  const box = useSandbox();

  it('is picked by its request, its query, its command or the view that it makes', async () => {
    const { engine } = await questionsAbout(box, FILES);
    const testsOf = async (target) => (await engine.run('tests', { target })).items.map(({ path }) => path);
    assert.deepEqual(await testsOf('shape'), ['cypress/e2e/shaping.cy.ts']);
    assert.deepEqual(await testsOf('count'), ['test/counting.test.ts']);
    assert.deepEqual(await testsOf('sweep'), ['test/running.test.ts']);
    assert.deepEqual(await testsOf('Glazes.create'), ['studio/test_mixing.py']);
  });
});
