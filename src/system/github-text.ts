// GitHub acts on some plain text. A zero-width space inside such text stops that, and the text reads as before.

const GAP = '\u200b';
const REFERENCE = /(#|\bGH-|\/(?:issues|pull)\/)(?=\d)/gi;
const MENTION_OR_LINK = /(@(?=[\w.-])|:(?=\/\/)|\bwww(?=\.)|\](?=\())/gi;
const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:\S*#|GH-|https?:\/\/\S+\/(?:issues|pull)\/)\d/i;

/** Text that refers to no issue, and so closes none. */
export function withoutReferences(text: string): string {
  return text.replace(REFERENCE, `$1${GAP}`);
}

/** Text that also mentions nobody, and links to nothing. */
export function inert(text: string): string {
  return withoutReferences(text).replace(MENTION_OR_LINK, `$1${GAP}`);
}

/** Whether a commit with this message closes an issue when it reaches the default branch. */
export function closesIssue(message: string): boolean {
  return CLOSING.test(message);
}
