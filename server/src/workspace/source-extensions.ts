export const SOURCE_EXTENSIONS = 'js jsx mjs cjs ts tsx mts cts vue svelte astro html htm'.split(' ');
