import assert from 'node:assert/strict';
import { requestAt } from '../../../client/src/code/url-literal';

describe('the URL under the cursor', () => {
  const requests = [
    { line: 10, url: '/api/users/{id}/teams' },
    { line: 11, url: '/api/books' },
  ];
  const urlsAt = (line, text) =>
    requestAt(requests, line, text.replace('|', ''), text.indexOf('|'))?.requests.map(({ url }) => url);

  it('is found in a template, under a prefix, with a query and on a following line', () => {
    assert.deepEqual(urlsAt(10, 'get(`/us|ers/${user.id}/teams?page=${page}`)'), ['/api/users/{id}/teams']);
    assert.deepEqual(urlsAt(12, "  'https://shop.example/api/bo|oks',"), ['/api/books']);
    assert.deepEqual(urlsAt(11, 'client.get(f"bo|oks")'), ['/api/books']);
  });

  it('is no other string, and no code', () => {
    assert.equal(urlsAt(11, "fetch('/api/books', { method: 'PO|ST' })"), undefined);
    assert.equal(urlsAt(11, "fet|ch('/api/books')"), undefined);
    assert.equal(urlsAt(30, "log('/api/bo|oks')"), undefined);
  });
});
