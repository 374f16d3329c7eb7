// Preloaded with --require. With --import, Node would first search the whole bundle for its exports.
const { writeSync } = require('node:fs');

process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));
