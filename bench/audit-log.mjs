// Prints an audit log for the example app, as a JSON array: node bench/audit-log.mjs <megabytes> [writes per commit]
// Each second has 200 commits. 4 write one recipe, 2 write stats/club, and the rest make new comments.
import { once } from 'node:events';

const [megabytes = 1000, batchSize = 1] = process.argv.slice(2).map(Number);
const COMMITS_PER_SECOND = 200;
const START = Date.parse('2026-05-01T10:00:00Z');

function pathsOf(index) {
  const slot = index % COMMITS_PER_SECOND;
  if (slot < 6) return [slot < 4 ? 'recipes/lasagne' : 'stats/club'];
  return Array.from({ length: batchSize }, (_, item) => `recipes/r${index % 5000}/comments/c${index}x${item}`);
}

function entry(index) {
  const names = pathsOf(index).map((path) => `projects/demo/databases/(default)/documents/${path}`);
  return {
    logName: 'projects/demo/logs/cloudaudit.googleapis.com%2Fdata_access',
    insertId: `entry${index}`,
    timestamp: new Date(START + (index * 1000) / COMMITS_PER_SECOND).toISOString(),
    protoPayload: {
      status: {},
      authenticationInfo: { principalEmail: `cook${index % 9000}@example.com` },
      requestMetadata: { callerIp: `203.0.113.${index % 250}` },
      serviceName: 'firestore.googleapis.com',
      methodName: 'google.firestore.v1.Firestore.Commit',
      request: { writes: names.map((name) => ({ update: { name } })) },
      metadata: { keys: names, processingDuration: '0.025s' },
    },
  };
}

for (let index = 0, bytes = 0; bytes < megabytes * 1e6; index++) {
  const text = `${index ? ',' : '['}${JSON.stringify(entry(index))}\n`;
  bytes += text.length;
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}
console.log(']');
