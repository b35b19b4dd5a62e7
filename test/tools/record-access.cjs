// Preloaded into a command: lists in ACCESS_LOG each file that it opens, each program that it starts, and any use of the network.
const fs = require('node:fs');

const log = fs.openSync(process.env.ACCESS_LOG, 'a');

function record(kind, holder, names) {
  for (const name of names) {
    const original = holder[name];
    holder[name] = function (...args) {
      fs.writeSync(log, `${kind} ${typeof args[0] === 'string' ? args[0] : name}\n`);
      if (kind === 'network') throw new Error('The network is not to be used.');
      return original.apply(this, args);
    };
  }
}

record('open', fs, ['open', 'openSync', 'readFile', 'readFileSync', 'createReadStream']);
record('open', fs.promises, ['open', 'readFile']);
record('run', require('node:child_process'), ['spawn', 'spawnSync', 'execFile', 'execFileSync', 'exec', 'execSync']);
record('network', require('node:net').Socket.prototype, ['connect']);
record('network', require('node:dns'), ['lookup']);
record('network', require('node:dgram'), ['createSocket']);
record('network', globalThis, ['fetch']);
