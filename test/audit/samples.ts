import { WEB } from '../support/project';

/** With the default traffic: 3.33 + 1.67 writes/s on posts/{id}, 16.7 on stats/global, and 16.7 on the index of events. */
export const APP = {
  'src/app.tsx': `${WEB}import { useEffect } from 'react';
import { getAuth } from 'firebase/auth';
export function Post({ id }) {
  useEffect(() => {
    updateDoc(doc(db, 'posts', id), { views: increment(1) });
  }, [id]);
  const like = () => updateDoc(doc(db, 'posts', id), { likes: increment(1) });
  const share = () => updateDoc(doc(db, 'stats', 'global'), { shares: increment(1) });
  const log = () => addDoc(collection(db, 'events'), { at: serverTimestamp() });
  const visit = () => updateDoc(doc(db, 'users', getAuth().currentUser.uid), { visits: increment(1) });
  return <p><a onClick={like} /><a onClick={share} /><a onClick={log} /><a onClick={visit} /></p>;
}
`,
};

/** Every kind of markup that a report could mistake for its own. */
export const ODD_NAME = '<img src=x onerror=alert(1)>|*b*[a](b)`c`%0A::d,"&amp;';
export const ODD_APP = {
  'src/a, [b] #1 100%.ts': `${WEB}export function count() {
  // firebreak-rate 9/s
  updateDoc(doc(db, '${ODD_NAME}', 'all'), { n: increment(1) }); // </script><b>bold</b>
}
`,
  'vendor.min.js': 'firebase.firestore().doc("a/b").set({})',
};

export const START = Date.parse('2026-05-01T10:00:00Z') / 1000;
export const PERSONAL = ['ada@example.com', '203.0.113.7', 'Ada Lovelace'];
const timeAt = (second: number) => new Date((START + second) * 1000).toISOString();

export const documentName = (path: string, database = '(default)') =>
  `projects/demo/databases/${database}/documents/${path}`;

let entries = 0;

/** An entry of a Data Access audit log, in the shape that Cloud Logging exports. */
export function logEntry(second: number, paths: string[], payload: object = {}) {
  const names = paths.map((path) => (path.startsWith('projects/') ? path : documentName(path)));
  return {
    logName: 'projects/demo/logs/cloudaudit.googleapis.com%2Fdata_access',
    insertId: `entry${entries++}`,
    timestamp: timeAt(second),
    protoPayload: {
      status: {},
      authenticationInfo: { principalEmail: PERSONAL[0], thirdPartyPrincipal: { payload: { name: PERSONAL[2] } } },
      requestMetadata: { callerIp: PERSONAL[1] },
      serviceName: 'firestore.googleapis.com',
      methodName: 'google.firestore.v1.Firestore.Commit',
      request: { writes: names.map((name) => ({ update: { name } })) },
      metadata: { keys: names },
      ...payload,
    },
  };
}

export function steadyLog(perSecond: number, seconds: number, path: (index: number) => string, payload?: object) {
  return Array.from({ length: perSecond * seconds }, (_, index) => logEntry(index / perSecond, [path(index)], payload));
}

export const jsonLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** One count a minute, newest first, as Cloud Monitoring gives them. */
export function series(type: string, labels: object, counts: number[]) {
  const points = counts.map((count, minute) => ({
    interval: { startTime: timeAt(minute * 60), endTime: timeAt(minute * 60 + 60) },
    value: { int64Value: String(count) },
  }));
  return { metric: { type, labels }, resource: { labels: {} }, metricKind: 'DELTA', points: points.reverse() };
}
