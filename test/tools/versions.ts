import { manifest } from './indexed';

/** For each path, the contents that it may have. They are chosen to change what other files' code means. */
export const VERSIONS: Record<string, string[]> = {
  'tsconfig.json': [
    '{"compilerOptions":{"paths":{"@/*":["./lib/*"]}}}',
    '{"compilerOptions":{"paths":{"@/*":["./*"]}}}',
  ],
  'lib/cart.ts': [
    'export class Cart { total() {} }\nexport const open = () => new Cart();',
    '\n\nexport class Cart { total() {} }\nclass Big extends Cart { total() {} }\nexport const open = () => new Big();',
    "export { Cart, open } from './other';",
    'export class Cart { total( {',
  ],
  'lib/cart/index.ts': ['export const open = () => ({ total() {} });'],
  'lib/other.ts': [
    "export class Cart { total() {} }\nexport function open(): Cart { throw 1; }\nexport const BASE = '/other';",
    'export const extra = () => {};',
  ],
  'lib/index.ts': [
    "export * from './cart';\nexport * from './deep';",
    "export * from './deep';",
    "export * from './index';",
  ],
  'lib/deep.ts': ["export * from './other';\nexport * from './paths';", "export * from './paths';"],
  'lib/paths.ts': [
    "export const BASE = '/api';",
    "export const BASE = '/v2';\nexport const extra = () => {};",
    "const root = '/v3';\nexport const BASE = root;",
    'export const BASE = root;',
  ],
  'routes.ts': [
    "import { Router } from 'express';\nimport { open } from '@/index';\nexport const make = () => Router().get('/cart', () => open().total());",
    "import { Router } from 'express';\nlog();\nexport const make = () => Router().get('/cart', () => {}).post('/cart', () => {});",
  ],
  'app.ts': [
    "import express from 'express';\nimport { BASE, extra } from './lib';\nimport { make } from './routes';\nexpress().use(BASE, make());\nextra();",
  ],
  'web.ts': [
    "import { BASE } from '@/index';\nimport { open } from './lib/cart';\nfetch(BASE + '/cart');\nopen().total();",
  ],
  'db/001.sql': ['create table carts (id int);', 'create table carts (id int, total int);'],
  'shop/__init__.py': ['', 'from .tax import vat'],
  'shop/tax.py': ['def vat(): ...', 'from shop.rates import vat'],
  'shop/rates.py': ['def vat(): ...'],
  'run.py': ['import shop\nfrom shop import tax\nshop.vat()\ntax.vat()'],
};
export const PATHS = Object.keys(VERSIONS);
export const START = {
  'package.json': manifest('express'),
  ...Object.fromEntries(PATHS.map((path) => [path, VERSIONS[path][0]])),
};
