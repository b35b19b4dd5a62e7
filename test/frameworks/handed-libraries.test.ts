import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe("a library's object that a file is handed, with no type", () => {
  const box = useSandbox();

  it('has the events and the guards of Socket.IO, and its page is their sender', async () => {
    const { entries, callers } = await questionsAbout(box, {
      'package.json': manifest('socket.io'),
      'server.js': `
        const io = require('socket.io')(3000);

        io.use((socket, next) => (socket.handshake.auth.token ? next() : next(new Error('Who?'))));
        io.of('/lobby').on('connection', (socket) => socket.on('wave', () => {}));
        require('./chat')(io);
      `,
      'chat.js': "module.exports = (io) => io.on('connection', (socket) => require('./rooms')(socket));",
      'rooms.js': "module.exports = (socket) => socket.on('join', () => {});",
      'public/chat.js': "io().emit('join');",
    });
    const [join, wave] = await entries('event');
    assert.match(join, /^join \+/);
    assert.equal(wave, 'wave');
    assert.deepEqual(await callers('event:join'), ['public/chat.js:1']);
  });

  it("has a queue's jobs", async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': manifest('agenda'),
      'app.js': `
        const agenda = new (require('agenda'))();

        require('./jobs')(agenda);
        exports.remind = () => agenda.now('water');
      `,
      'jobs.js': "module.exports = (agenda) => agenda.define('water', async () => {});",
    });
    assert.deepEqual(await callers('job:water'), ['app.js:4']);
  });

  it("has MongoDB's collections", async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('mongodb'),
      'notes.js': `
        let notes;

        exports.connect = (client) => (notes = client.db('shed').collection('notes'));
        exports.jot = () => notes.insertOne({});
      `,
    });
    assert.deepEqual(await tablesReached('jot'), ['write notes']);
  });

  it('has the methods of a local service that it is decorated with', async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('fastify', 'pg'),
      'schema.sql': 'CREATE TABLE settings (id int);',
      'settings.js': `
        module.exports = async (app) => {
          const settingsApi = {
            get: () => app.pg.query('SELECT id FROM settings'),
            set: () => app.pg.query('DELETE FROM settings'),
          };
          app.decorate('settings', settingsApi);
        };
      `,
      'routes.js': 'exports.reset = (app) => app.settings.set();',
    });
    assert.deepEqual(await tablesReached('reset'), ['write settings']);
  });
});

describe("the models that Sequelize's command line gathers in one object", () => {
  const box = useSandbox();

  it('have their own methods and their associations', async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('sequelize'),
      'models/index.js': `
        const Sequelize = require('sequelize');
        const sequelize = new Sequelize('shed');
        const db = {};

        for (const file of require('fs').readdirSync(__dirname)) {
          const model = require('./' + file)(sequelize, Sequelize.DataTypes);
          db[model.name] = model;
        }
        module.exports = db;
      `,
      'models/bed.js': `
        const { Model } = require('sequelize');

        module.exports = (sequelize, DataTypes) => {
          class Bed extends Model {
            static associate(models) {
              Bed.hasMany(models.Plant);
            }
            dig() {
              return this.update({ isDug: true });
            }
          }
          Bed.init({ isDug: DataTypes.BOOLEAN }, { sequelize });
          return Bed;
        };
      `,
      'models/plant.js': `
        module.exports = (sequelize, DataTypes) => {
          const Plant = sequelize.define('Plant', { height: DataTypes.INTEGER });
          Plant.prototype.grow = function () {
            return this.increment('height');
          };
          return Plant;
        };
      `,
      'work.js': `
        const { Bed, Plant } = require('./models');

        exports.digBed = async () => (await Bed.findOne()).dig();
        exports.growPlant = async () => (await Plant.findOne()).grow();
        exports.survey = () => Bed.findAll({ include: [{ model: Plant }] });
        exports.weed = async () => (await (await Bed.findOne()).getPlants())[0].destroy();
        exports.sow = (req) => req.bed.createPlant({});
      `,
    });
    assert.deepEqual(await tablesReached('digBed'), ['read Beds', 'write Beds']);
    assert.deepEqual(await tablesReached('growPlant'), ['read Plants', 'write Plants']);
    assert.deepEqual(await tablesReached('survey'), ['read Beds', 'read Plants']);
    assert.deepEqual(await tablesReached('weed'), ['read Beds', 'read Plants', 'write Plants']);
    assert.deepEqual(await tablesReached('sow'), ['write Plants']);
  });
});
