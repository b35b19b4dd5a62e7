import assert from 'node:assert/strict';
import fc from 'fast-check';
import { scanMarkup } from '../../server/src/languages/typescript/markup-scanner';
import { indexed, manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('markup', () => {
  const box = useSandbox();

  it("leads from a template, and from this, to the methods of Vue's options", async () => {
    const engine = await indexed(box, {
      'package.json': manifest('vue'),
      'Cart.vue': [
        '<template><button @click="empty">{{ total }}</button></template>',
        '<script>',
        'export default {',
        '  computed: { total() {} },',
        '  methods: {',
        '    empty() {},',
        '    leave() { this.empty(); },',
        '  },',
        '  mounted() { this.empty(); },',
        '};',
        '</script>',
      ].join('\n'),
    });
    const linesUsing = async (target) =>
      (await engine.run('callers', { target })).items.map(({ line }) => line).sort((a, b) => a - b);
    assert.deepEqual([await linesUsing('empty'), await linesUsing('total')], [[1, 7, 9], [1]]);
  });

  it('is scanned to its end however it is broken, and each snippet stands where it says', () => {
    const pieces = ['<a', '<B', ' x', ' :y', '=', '"', "'", '{', '}', '{{', '}}', '>', '<!--', '\n', 'f(1)', '@if ('];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((it) => it.join(''));
    const holds = (text: string, dialect) =>
      [...scanMarkup(text, dialect)]
        .flatMap((it): any[] => ('code' in it ? [it] : it.attributes.flatMap(({ parts }) => parts)))
        .every((it) => it?.code === undefined || text.startsWith(it.code, it.offset));
    fc.assert(fc.property(texts, fc.constantFrom('vue', 'braces', 'html'), holds), { seed: 3, numRuns: 2000 });
  });

  it('calls from the blocks of Svelte and the loops of Vue', async () => {
    const ask = await questionsAbout(box, {
      'books.js': 'export const sorted = (books) => books;',
      'Shelf.svelte': `
        <script>import { sorted } from './books';</script>
        {#each sorted([]) as book (book.id)}
          <p class:late={book.days > 3 && sorted([])}>sorted()</p>
        {/each}
      `,
      'Shelf.vue': `
        <template>
          <!-- {{ sorted([]) }} -->
          <p
            v-for="(book, at) in sorted([])"
          />
        </template>
        <script setup>import { sorted } from './books';</script>
      `,
    });
    assert.deepEqual(await ask.callers('sorted'), ['Shelf.svelte:2', 'Shelf.svelte:3', 'Shelf.vue:4']);
  });

  it("requests routes by their names from a server's template, in forms, links and scripts", async () => {
    const ask = await questionsAbout(box, {
      'requirements.txt': 'flask',
      'app.py': `
        from flask import Blueprint, Flask

        loans = Blueprint("loans", __name__)

        @loans.route("/loans", methods=["GET", "POST"])
        def index(): ...

        @loans.app_template_filter("days")
        def as_days(span): ...

        Flask(__name__).register_blueprint(loans)
      `,
      'templates/home.html': `
        <FORM ACTION="{{ url_for('loans.index') }}" METHOD=POST></FORM>
        <a href="{{ url_for('.index', page=2) }}">{{ span | days }}</a>
        {# <a href="/loans">Old</a> #}
        <script>
          const reader = {{ reader.id }};
          fetch("/loans", { method: "POST" });
        </script>
      `,
    });
    assert.deepEqual(await ask.callers('POST /loans'), ['templates/home.html:1', 'templates/home.html:6']);
    assert.deepEqual(await ask.callers('GET /loans'), ['templates/home.html:2']);
    assert.deepEqual(await ask.callers('as_days'), ['templates/home.html:2']);
  });

  it('has the screens of nested <Route> elements, with the guards around them', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('react-router-dom'),
      'App.jsx': `
        import { Navigate, Route, Routes } from 'react-router-dom';

        const Loans = () => null;
        const RequireAuth = ({ children }) => children;

        export const App = () => (
          <Routes>
            <Route path="/account" element={<RequireAuth />}>
              <Route path="loans/:id" element={<Loans />} />
            </Route>
            <Route path="/old" element={<Navigate to="/account/loans/1" />} />
          </Routes>
        );
      `,
    });
    assert.deepEqual(await ask.entries(), ['/account +RequireAuth', '/account/loans/{id} +RequireAuth']);
    assert.deepEqual(await ask.callers('screen:/account/loans/{id}'), ['App.jsx:11']);
  });

  it("finds Nuxt's components by their folders, and its pages by their names", async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('nuxt'),
      'app/components/book/Cover.vue': '<template><img /></template>',
      'app/pages/books/[id].vue': '<template><lazy-book-cover /></template>',
      'app/pages/index.vue': `
        <script setup>
        const router = useRouter();
        const open = () => router.push({ name: 'books-id' });
        </script>
      `,
    });
    assert.deepEqual(await ask.callers('app/components/book/Cover.vue'), ['app/pages/books/[id].vue:1']);
    assert.deepEqual(await ask.callers('screen:/books/{id}'), ['app/pages/index.vue:3']);
  });
});
