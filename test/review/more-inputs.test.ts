import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const SCRIPTS = {
  'package.json': manifest('express', 'express-validator', 'celebrate', 'ajv', 'zod'),
  'server.js': `
    import Ajv from 'ajv';
    import { celebrate, Joi, Segments } from 'celebrate';
    import express from 'express';
    import { body, checkSchema } from 'express-validator';
    import { z } from 'zod';

    const app = express();
    const end = (req, res) => res.end();
    const isClay = new Ajv().compile({ properties: { name: {}, grog: {} }, required: ['name'] });
    const Load = z.object({ pots: z.array(z.object({ name: z.string(), shelf: z.number().optional() })) });
    const Search = z.object({ name: z.string(), page: z.string().optional() });

    app.post('/pots', [body('name').notEmpty(), body('size').optional().isInt(), body('note').trim()], end);
    app.post('/kilns', checkSchema({ name: { notEmpty: true }, cone: { isInt: true, optional: true } }), end);
    app.post('/glazes', celebrate({ [Segments.BODY]: Joi.object({ name: Joi.string(), gloss: Joi.number() }) }), end);
    app.post('/clays', (req, res) => res.json(isClay(req.body)));
    app.post('/loads', (req, res) => res.json(Load.parse(req.body)));
    app.get('/search', (req, res) => res.json(Search.parse(req.query)));

    app.post('/wheels', (req, res) => {
      const { name, speed, height = 1 } = req.body;
      if (typeof name !== 'string') return res.sendStatus(400);
      res.end();
    });

    app.post('/timers', (req, res) => {
      const { action, minutes } = req.body;
      if (action === 'cancel') {
        return res.end();
      }
      res.json(minutes);
    });

    app.post('/tools', (req, res) => {
      for (const field of ['name']) {
        if (!req.body[field]) return res.sendStatus(400);
      }
      res.end();
    });
  `,
  'client.js': `
    const post = (url, data) => fetch(url, { method: 'POST', body: JSON.stringify(data) });

    export const addPot = (name) => post('/pots', { name });
    export const addKiln = (name) => post('/kilns', { name });
    export const addGlaze = (name) => post('/glazes', { name });
    export const addClay = (name) => post('/clays', { name });
    export const addWheel = (name) => post('/wheels', { name });
    export const cancelTimer = () => post('/timers', { action: 'cancel' });
    export const addTool = (name) => post('/tools', { name });
    export const addLoad = (name) => post('/loads', { pots: [{ name }] });
    export const search = (name) => fetch('/search?' + new URLSearchParams({ name }));
  `,
};

const PYTHON = {
  'requirements.txt': 'fastapi\nflask\nrequests',
  'server.py': `
    from typing import Annotated

    from fastapi import Body, Depends, FastAPI, Form, Query
    from flask import Flask, abort, request
    from pydantic import BaseModel

    api = FastAPI()
    site = Flask(__name__)


    class Pot(BaseModel):
        name: str
        shelf: int = 0


    class Load(BaseModel):
        pots: list[Pot]


    class Clay(BaseModel):
        name: str
        grog: int = 0


    def paging(page: int = 1):
        return page


    @api.post("/loads")
    def add_load(load: Load): ...


    @api.post("/kilns")
    def add_kiln(name: str = Form(), cone: int = Form(6)): ...


    @api.post("/glazes")
    def add_glaze(name: Annotated[str, Body()], gloss: Annotated[int, Body()] = 1): ...


    @api.post("/notes")
    def add_note(note: dict = Body(None)): ...


    @api.get("/search")
    def search(name: str, page=Depends(paging), order: str = Query("new", alias="sort")): ...


    @site.post("/clays")
    def add_clay():
        return Clay(**request.get_json())


    @site.post("/wheels")
    def add_wheel():
        data = request.get_json()
        if "name" not in data:
            abort(400)
        if data["name"] == "electric":
            print(data.get("watts"))
        return data.get("speed")
  `,
  'client.py': `
    import requests


    def fill(name):
        requests.post("/loads", json={"pots": [{"name": name}]})
        requests.post("/kilns", data={"name": name})
        requests.post("/glazes", json={"name": name})
        requests.post("/notes", json={"name": name})
        requests.post("/clays", json={"name": name})
        requests.post("/wheels", json={"name": name})
        requests.get("/search", params={"name": name})
  `,
};

type Case = [old: string, now: string, missing?: string];

describe('an input that becomes required', () => {
  const box = useSandbox();
  const assertMissing = async (files: Record<string, string>, path: string, cases: Case[]) => {
    const { findings } = await reviewable(box, files);
    for (const [old, now, missing] of cases) {
      const found = (await findings({ [path]: [old, now] })).map((it) => it.replace(/ @.*/, ''));
      assert.deepEqual(found, missing ? [`warning missing-input ${missing}`] : [], now);
    }
  };

  it('is found in validators and in checks by hand', () =>
    assertMissing(SCRIPTS, 'server.js', [
      ['.optional().isInt()', '.isInt()', 'size'],
      ['.trim()', '.not().isEmpty()', 'note'],
      ['.trim()', '.isLength({ min: 1 })', 'note'],
      ['.trim()', '.isLength({ max: 9 })'],
      [', optional: true', '', 'cone'],
      ['Joi.number()', 'Joi.number().required()', 'gloss'],
      ["required: ['name']", "required: ['name', 'grog']", 'grog'],
      ['z.number().optional()', 'z.number()', 'shelf'],
      ['z.string().optional()', 'z.string()', 'page'],
      ["'string')", "'string' || typeof speed !== 'number')", 'speed'],
      ["'string')", "'string' || !Array.isArray(req.body.bats))", 'bats'],
      ["'string')", "'string' || typeof height !== 'number')"],
      ["'string')", "'string' || (speed && typeof speed !== 'number'))"],
      ['res.json(minutes)', "if (!minutes || typeof minutes !== 'number') return res.sendStatus(400)"],
      ['if (action', 'if (!minutes) return res.sendStatus(400);\n  if (action', 'minutes'],
      ["of ['name']", "of ['name', 'maker']", 'maker'],
    ]));

  it('is found in the parameters, models and dictionaries of Python', () =>
    assertMissing(PYTHON, 'server.py', [
      ['shelf: int = 0', 'shelf: int', 'shelf'],
      ['Form(6)', 'Form()', 'cone'],
      ['Body()] = 1', 'Body()]', 'gloss'],
      ['Body(None)', 'Body()'],
      ['page: int = 1', 'page: int', 'page'],
      ['Query("new", ', 'Query(', 'sort'],
      ['grog: int = 0', 'grog: int', 'grog'],
      ['data.get("speed")', 'data["speed"]', 'speed'],
      ['data.get("watts")', 'data["watts"]'],
      ['"name" not in data', '"name" not in data or "maker" not in data', 'maker'],
    ]));
});
