const { initializeApp } = require('firebase-admin/app');
const { FieldValue, getFirestore } = require('firebase-admin/firestore');
const { HttpsError, onCall } = require('firebase-functions/v2/https');
const { onSchedule } = require('firebase-functions/v2/scheduler');

initializeApp();
const db = getFirestore();

exports.shareRecipe = onCall(async (request) => {
  await db.doc('stats/club').update({ shares: FieldValue.increment(1) });
  await db.doc(`cooks/${request.auth.uid}`).update({ shares: FieldValue.increment(1) });
});

exports.clubShares = onCall(async () => {
  const stats = await db.doc('stats/club').get();
  return stats.get('shares');
});

exports.bookSeat = onCall(async (request) => {
  const cookingClass = db.collection('classes').doc(request.data.classId);
  // firebreak-rate 10/min
  await db.runTransaction(async (tx) => {
    const seats = (await tx.get(cookingClass)).get('seats');
    if (seats < 1) throw new HttpsError('resource-exhausted', 'The class is full.');
    tx.update(cookingClass, { seats: seats - 1 });
  });
});

exports.heartbeat = onSchedule('every 5 minutes', async () => {
  await db.doc('jobs/heartbeat').set({ at: FieldValue.serverTimestamp() });
});
