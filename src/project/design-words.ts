import type { Unit } from '../model/unit.ts';

const FILLER = new Set(
  `a about add after all also an and any app are as ask asked at be before build by can code create do each every file
  for from has have help how if implement in into is it its make must need new no not of on one only or our project
  should show skill so src task that the their them then these they this to up update use used user using want when
  where which will with work write you your`.split(/\s+/),
);

/** The words that say what a text is about, in lower case and without their endings. */
export function keywords(text: string): Set<string> {
  const words = `${text} ${text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')}`.toLowerCase().match(/\p{L}[\p{L}\d]+/gu) ?? [];
  return new Set(words.filter((word) => !FILLER.has(word) && !FILLER.has(stem(word))).map(stem));
}

export function unitKeywords({ title, tasks }: Unit): Set<string> {
  const live = tasks.filter(({ status }) => status !== 'cut' && status !== 'deferred');
  const fileNames = live.flatMap((task) => task.modules).map((path) => path.replace(/.*\/(?=.)/, ''));
  return keywords([title, ...live.map((task) => task.text), ...fileNames].join(' '));
}

function stem(word: string): string {
  return word.replace(/(?<=...)ies$/, 'y').replace(/(?<=....)ing$|(?<=x|ch|sh|ss)es$|(?<=..[^s])s$/, '');
}
