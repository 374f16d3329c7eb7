import { useEffect, useState } from 'react';
import { countView, loadRecipe, markCooked, postComment } from './recipes';

export function RecipePage({ recipeId }: { recipeId: string }) {
  const [recipe, setRecipe] = useState<{ title: string; views: number }>();
  const [comment, setComment] = useState('');

  useEffect(() => {
    loadRecipe(recipeId).then(setRecipe);
    countView(recipeId);
  }, [recipeId]);

  return (
    <article>
      <h1>{recipe?.title}</h1>
      <p>{recipe?.views} views</p>
      <button onClick={() => markCooked()}>I cooked this</button>
      <textarea value={comment} onChange={(event) => setComment(event.target.value)} />
      <button onClick={() => postComment(recipeId, comment)}>Post</button>
    </article>
  );
}
