import { readdirSync, readFileSync } from 'node:fs';

/** The licences of the packages that these bundled files came from, which must be shipped with them. */
export function thirdPartyNotices(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  return [...folders].sort().map(notice).join('\n\n');
}

function notice(folder) {
  const read = (file) => readFileSync(`${folder}/${file}`, 'utf8');
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|thirdpartynotice)/i.test(file));
  if (!texts.length) throw new Error(`${name} is bundled, but has no licence file to ship with it.`);
  return [`===== ${name} ${version} (${license}) =====`, ...texts.map(read)].join('\n\n');
}
