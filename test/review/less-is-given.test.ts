import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a query that selects less', () => {
  const box = useSandbox();

  const FILES = {
    'package.json': manifest('@prisma/client'),
    'prisma/schema.prisma': `
      model Shelf {
        id    Int    @id
        label String
        room  String
        pots  Pot[]
      }

      model Pot {
        id      Int   @id
        shelfId Int
        shelf   Shelf @relation(fields: [shelfId], references: [id])
      }
    `,
    'shelves.js': `
      import { PrismaClient } from '@prisma/client';

      const prisma = new PrismaClient();

      export function findShelf(id) {
        return prisma.shelf.findUnique({ where: { id }, include: { pots: true } });
      }
    `,
    'report.js': `
      import { findShelf } from './shelves.js';

      export async function report(id) {
        const shelf = await findShelf(id);
        const count = shelf.pots.length;
        return [shelf.label, count];
      }
    `,
  };

  it('breaks the code that goes into a relation which it left out', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'shelves.js': [', include: { pots: true }', ''] }), [
      'error broken-reference pots @ report.js',
    ]);
  });

  it('is a warning for a column that is only read, and nothing for one that is not', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'shelves.js': ['include: {', 'select: { room: true,'] }), [
      'warning broken-reference label @ report.js',
    ]);
    assert.deepEqual(await findings({ 'shelves.js': ['include: {', 'select: { label: true,'] }), []);
  });
});

describe('what is handed down to other code', () => {
  const box = useSandbox();

  const SERVER = {
    'package.json': manifest('express'),
    'server.js': `
      const app = require('express')();

      app.use((req, res, next) => {
        req.potter = { id: 1, studioId: 2 };
        next();
      });
      app.param('potId', (req, res, next, id) => {
        req.pot = { id };
        next();
      });
      app.get('/pots/:potId', (req, res) => res.json([req.pot, req.potter.studioId]));
    `,
  };

  it("is missed where a route renames its loader's parameter", async () => {
    const { findings } = await reviewable(box, SERVER);
    assert.deepEqual(await findings({ 'server.js': [':potId', ':id'] }), [
      'warning broken-reference potId @ server.js',
    ]);
    assert.deepEqual(await findings({ 'server.js': ['potId', 'pot'] }), []);
  });

  it('is missed where middleware renames a key of what it attaches', async () => {
    const { findings } = await reviewable(box, SERVER);
    assert.deepEqual(await findings({ 'server.js': ['studioId: 2', 'teamId: 2'] }), [
      'warning broken-reference studioId @ server.js',
    ]);
  });

  it("is missed where a provider renames a key of its context's value", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('react'),
      'theme.jsx': `
        import { createContext, useContext, useMemo } from 'react';

        const Theme = createContext(null);
        export const useTheme = () => useContext(Theme);

        export function ThemeProvider({ children }) {
          const value = useMemo(() => ({ glaze: 'celadon' }), []);
          return <Theme.Provider value={value}>{children}</Theme.Provider>;
        }
      `,
      'Pot.jsx': `
        import { useTheme } from './theme';

        export function Pot() {
          const { glaze } = useTheme();
          return <p>{glaze}</p>;
        }
      `,
    });
    assert.deepEqual(await findings({ 'theme.jsx': ['glaze:', 'finish:'] }), [
      'error broken-reference glaze @ Pot.jsx',
    ]);
  });
});
