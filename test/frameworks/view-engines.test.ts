import assert from 'node:assert/strict';
import fc from 'fast-check';
import { htmlOfPug } from '../../server/src/languages/typescript/pug';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const SERVER = {
  'package.json': manifest('express'),
  'app.js': `
    const app = require('express')();

    app.get('/pots/:id', (req, res) => res.render('pots/show'));
    app.put('/pots/:id', () => {});
    app.delete('/pots/:id', () => {});
    app.post('/pots/:id/water', () => {});
  `,
};

describe("the templates of Express's view engines", () => {
  const box = useSandbox();

  it('are read in EJS, with the methods that forms ask for', async () => {
    const { callers } = await questionsAbout(box, {
      ...SERVER,
      'views/pots/show.ejs': `
        <%- include('../parts/menu') %>
        <form action="/pots/<%= pot["id"] %>?_method=DELETE" method="POST"></form>
        <form action="<%= base %>/pots/<%= pot.id %>" method="POST">
          <input type="hidden" value="put" name="_method">
        </form>
      `,
      'views/parts/menu.ejs': '<nav></nav>',
    });
    assert.deepEqual(await callers('DELETE /pots/{id}'), ['views/pots/show.ejs:2']);
    assert.match((await callers('PUT /pots/{id}')).join(), /^views\/pots\/show.ejs:3\??$/);
    assert.deepEqual(await callers('views/pots/show.ejs'), ['app.js:3']);
    assert.deepEqual(await callers('views/parts/menu.ejs'), ['views/pots/show.ejs:1']);
  });

  for (const [name, lineEnd] of Object.entries({ LF: '\n', CRLF: '\r\n' }))
    it(`are read in Pug, with ${name}`, async () => {
      const lines = [
        'extends ../layout',
        '//- a draft',
        '  form(action="/pots/1/water" method="post")',
        'li: a.link(href=`/pots/${pot.id}`) Show',
        "form#water(method='POST',",
        "  action='/pots/' + pot.id + '/water')",
        'script.',
        "  fetch('/pots/#{pot.id}', { method: 'DELETE' });",
      ];
      const { callers } = await questionsAbout(box, {
        ...SERVER,
        'views/pots/show.pug': lines.join(lineEnd),
        'views/layout.pug': 'block content',
      });
      assert.deepEqual(await callers('GET /pots/{id}'), ['views/pots/show.pug:4']);
      assert.deepEqual(await callers('POST /pots/{id}/water'), ['views/pots/show.pug:5']);
      assert.deepEqual(await callers('DELETE /pots/{id}'), ['views/pots/show.pug:8']);
      assert.deepEqual(await callers('views/layout.pug'), ['views/pots/show.pug:1']);
    });

  it('keep their lines, however a Pug template is broken', () => {
    const pieces = ['a', '(', ')', 'href=', '"', "'", '`', ' + ', '\n', '\n  ', 'script.', '//', 'include ', '#{'];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((it) => it.join(''));
    const keepsLines = (text: string) => htmlOfPug(text).split('\n').length === text.split('\n').length;
    fc.assert(fc.property(texts, keepsLines), { seed: 5, numRuns: 2000 });
  });
});
