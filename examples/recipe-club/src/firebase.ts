import { initializeApp } from 'firebase/app';
import { getAuth } from 'firebase/auth';
import { getFirestore } from 'firebase/firestore';

const app = initializeApp({ projectId: 'demo-recipe-club' });

export const auth = getAuth(app);
export const db = getFirestore(app);
