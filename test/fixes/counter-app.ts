import { indented } from '../support/fix';

const HOT = '  // firebreak-rate 3/s\n';

/** Counts the views of a post three times a second. `more` is the body of a second function. */
export function serverApp(
  more = "return (await post(id).get()).get('views');",
  bump = 'await post(id).update({ views: FieldValue.increment(1) });',
) {
  return `import { FieldValue, getFirestore } from 'firebase-admin/firestore';

const db = getFirestore();
const post = (id: string) => db.collection('posts').doc(id);

export async function bump(id: string) {
  const ref = post(id);
${HOT}${indented(bump.replace('post(id)', 'ref'))}
}

export async function read(id: string) {
${indented(more)}
}
`;
}

export function webApp(bump = 'updateDoc(ref, { views: increment(1) })') {
  return `import { doc, getDoc, getFirestore, increment, ${/^\w+/.exec(bump)![0]} } from 'firebase/firestore';

const db = getFirestore();

export async function bump(id: string) {
  const ref = doc(db, 'posts', id);
${HOT}  await ${bump};
}

export async function read(id: string) {
  const snap = await getDoc(doc(db, 'posts', id));
  return snap.get('views');
}
`;
}

export function rulesWith(block: string, around = '') {
  return `rules_version = '2';
service cloud.firestore {
  match /databases/{database}/documents {${around && `\n${indented(indented(around))}`}
    match /posts/{postId} {
${indented(indented(indented(block)))}
    }
  }
}
`;
}
