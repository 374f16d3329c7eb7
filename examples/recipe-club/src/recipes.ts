import { addDoc, collection, doc, getDoc, increment, runTransaction, serverTimestamp, updateDoc } from 'firebase/firestore';
import { auth, db } from './firebase';

export async function countView(recipeId: string) {
  await updateDoc(doc(db, 'recipes', recipeId), { views: increment(1) });
}

export async function markCooked() {
  const cook = doc(db, 'cooks', auth.currentUser!.uid);
  await runTransaction(db, async (tx) => {
    const snapshot = await tx.get(cook);
    tx.update(cook, { cooked: (snapshot.get('cooked') ?? 0) + 1 });
  });
}

export async function postComment(recipeId: string, text: string) {
  const comments = collection(db, 'recipes', recipeId, 'comments');
  await addDoc(comments, { text, hidden: false, postedAt: serverTimestamp() });
}

export async function loadRecipe(recipeId: string) {
  const snapshot = await getDoc(doc(db, 'recipes', recipeId));
  return { title: snapshot.get('title'), views: snapshot.get('views') ?? 0 };
}
