// Preloaded into a command. From its FAULT_AT-th write under AI_CONTEXT_HOME on, FAULT happens: `kill`, or an error code.
const fs = require('node:fs');

const { FAULT, FAULT_AT, AI_CONTEXT_HOME } = process.env;
const descriptors = new Set();
let writes = 0;
let isNested = false;

const open = fs.openSync;
fs.openSync = (path, ...rest) => {
  const descriptor = open(path, ...rest);
  descriptors[String(path).startsWith(AI_CONTEXT_HOME) ? 'add' : 'delete'](descriptor);
  return descriptor;
};

for (const name of ['writeFileSync', 'writeSync', 'appendFileSync', 'renameSync']) {
  const original = fs[name];
  fs[name] = (target, ...rest) => {
    if (isNested || !(descriptors.has(target) || String(target).startsWith(AI_CONTEXT_HOME)))
      return original(target, ...rest);
    isNested = true;
    try {
      if (++writes < Number(FAULT_AT)) return original(target, ...rest);
      if (name !== 'renameSync' && FAULT !== 'EROFS') original(target, rest[0].slice(0, rest[0].length >> 1));
      if (FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
      throw Object.assign(new Error(FAULT), { code: FAULT });
    } finally {
      isNested = false;
    }
  };
}

process.on('exit', () => process.stderr.write(`\nwrites: ${writes}\n`));
