import { expect, test } from 'vitest';
import { SteadyLenses } from '../../server/src/lsp/steady-lenses';
import { TextFile } from '../../server/src/workspace/text';

/** A file with a lens on every `write(name)`, which is hot if its name is in capitals. */
function analyse(text: string) {
  const file = new TextFile('/a.ts', text);
  const lenses = [...text.matchAll(/(?<!\/\/ )write\((\w+)\)/g)].map(({ index, 1: name }) => ({
    place: file.place({ start: index, end: index + 'write'.length }),
    text: name,
    hot: name === name.toUpperCase(),
    explain: () => ({ title: name, sections: [] }),
  }));
  return [file, lenses] as const;
}

/** The lenses, as `line:text`, after typing the last version and then after a pause. */
function type(versions: string[], wanted = (lens: { hot: boolean }) => !!lens) {
  const steady = new SteadyLenses();
  const typing = versions.map((text) => steady.whileTyping(...analyse(text), wanted)).at(-1)!;
  const resting = steady.atRest(...analyse(versions.at(-1)!), wanted);
  return [typing, resting].map((shown) => shown.map(({ place, lens }) => `${place.start.line}:${lens.text}`).join(' '));
}

test.each([
  ['a half-typed name keeps its lens', ['write(a)', 'writ(a)', 'wr(a)'], ['1:a', '']],
  ['a held lens moves with its line', ['write(a)', 'write(a', '\n\nwrite(a'], ['3:a', '']],
  ['a write that comes back has one lens', ['write(a)', 'write(', 'write(b)'], ['1:b', '1:b']],
  ['a new write gets its lens at once', ['write(a)\n', 'write(a)\nwrite(b)'], ['1:a 2:b', '1:a 2:b']],
  ['a deleted line loses its lens at once', ['write(a)\nwrap()', 'wrap()'], ['', '']],
  ['an emptied line loses its lens at once', ['  write(a)\nb()', '  \nb()'], ['', '']],
  ['a commented line loses its lens at once', ['write(a)', '// write(a)'], ['', '']],
])('%s', (_, versions, expected) => {
  expect(type(versions)).toEqual(expected);
});

test('with only hot lenses shown, one that cools down shows its new rate until typing stops', () => {
  expect(type(['write(A)\nwrite(b)', 'write(a)\nwrite(b)'], (lens) => lens.hot)).toEqual(['1:a', '']);
});
