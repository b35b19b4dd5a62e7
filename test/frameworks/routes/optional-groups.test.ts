import assert from 'node:assert/strict';
import { pathsOfRegularExpression } from '../../../server/src/frameworks/shared/routing/patterns';

describe("a regular expression's optional group", () => {
  it('gives a further path if it holds a parameter', () => {
    assert.deepEqual(pathsOfRegularExpression('^hives(?:/(?P<id>([^/]+)))?$'), ['hives', 'hives/{id}']);
    assert.deepEqual(pathsOfRegularExpression('^hives/(?:(?P<year>\\d+)/(?:(?P<month>\\d+)/)?)?$'), [
      'hives/',
      'hives/{year}/',
      'hives/{year}/{month}/',
    ]);
    assert.deepEqual(pathsOfRegularExpression('^hives(?:/)?$'), ['hives']);
  });
});
