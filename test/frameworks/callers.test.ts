import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { indexedAsWritten } from '../tools/spellings';

/** What is imported, and a use that reaches `/api/seeds`. */
const CALLERS = [
  ["{ ofetch } from 'ofetch'", "ofetch.create({ baseURL: '/api' })('/seeds')"],
  ["wretch from 'wretch'", "wretch('/api').url('/seeds').get()"],
  ["join from 'url-join'", "fetch(join('/api', 'seeds'))"],
  ["query from 'query-string'", "fetch(query.stringifyUrl({ url: '/api/seeds', query: {} }))"],
  ["{ useQuery } from '@tanstack/react-query'", "useQuery({ queryKey: ['/api', 'seeds', { page: 1 }] })"],
  ["{ useChat } from '@ai-sdk/react'", "useChat({ api: '/api/seeds' })"],
  ["{ createFetch } from '@vueuse/core'", "createFetch({ baseUrl: '/api' })('/seeds')"],
  ["{ httpResource } from '@angular/common/http'", "httpResource(() => '/api/seeds')"],
  ["{ useFetcher } from 'react-router'", "useFetcher().load('/api/seeds')"],
  ["{ fetchEventSource } from '@microsoft/fetch-event-source'", "fetchEventSource('/api/seeds', {})"],
  ["{ Client } from '@upstash/qstash'", "new Client().publishJSON({ url: 'http://localhost/api/seeds' })"],
  ["{ generatePath } from 'react-router'", "fetch(generatePath('/api/seeds'))"],
  ["{ computed } from 'vue'", "fetch(computed(() => '/api/seeds').value)"],
  ["{ create } from 'apisauce'", "create({ baseURL: '/api' }).get('/seeds')"],
  ["{ extend } from 'umi-request'", "extend({ prefix: '/api' })('/seeds')"],
  ["useAxios from 'axios-hooks'", "useAxios({ url: '/api/seeds' })"],
  ["{ betterFetch } from '@better-fetch/fetch'", "betterFetch('/api/seeds')"],
  ["{ useForm } from '@inertiajs/react'", "useForm({}).post('/api/seeds')"],
  ["{ ajax } from 'rxjs/ajax'", "ajax.getJSON('/api/seeds')"],
  ["Uppy from '@uppy/core'", "new Uppy().use(Plugin, { endpoint: '/api/seeds' })"],
  ["{ call } from 'redux-saga/effects'", "call((url) => fetch(url), '/api/seeds')"],
  ["{ call } from 'redux-saga/effects'", "call(fetch, '/api/seeds')"],
  ["{ call } from 'typed-redux-saga'; import axios from 'axios'", "call(axios.get, '/api/seeds')"],
  ["{ call } from 'redux-saga/effects'; import axios from 'axios'", "call([axios, 'get'], '/api/seeds')"],
  ["{ call } from 'redux-saga/effects'; import axios from 'axios'", "call(axios, { url: '/api/seeds' })"],
  ["{ Upload } from 'antd'", '<Upload action="/api/seeds" />'],
  ["'react'", '<button formAction="/api/seeds" />'],
  ["axios from 'axios'", "axios.postForm('/api/seeds')"],
  ["axios from 'axios'", "axios.get.bind(axios)('/api/seeds')"],
  ["{ computed } from 'vue'", "useFetch(computed(() => '/api/seeds'))"],
  ["{ resolve } from '$app/paths'", "$fetch.raw(resolve('/(garden)/api/seeds'))"],
  ["'react'", '<img src="/api/seeds" />'],
  ["'react'", "window.open('/api/seeds')"],
  ["'react'", "(location.href = '/api/seeds')"],
];

describe('the callers of a route', () => {
  const box = useSandbox();

  it('are found through the clients and hooks of many libraries, and the browser itself', async () => {
    const paths = CALLERS.map((_, at) => `web/${at}.tsx`);
    const engine = await indexedAsWritten(box, {
      'package.json': manifest('express', '@sveltejs/kit'),
      'server/app.ts': "require('express')().all('/api/seeds', () => {});",
      ...Object.fromEntries(
        CALLERS.map(([imported, use], at) => [paths[at], `import ${imported};\nexport const use = () => ${use};`]),
      ),
    });
    const { items } = await engine.run('callers', { target: 'ANY /api/seeds' });
    assert.deepEqual(
      CALLERS.filter((_, at) => !items.some(({ path }) => path === paths[at])),
      [],
    );
  });
});
