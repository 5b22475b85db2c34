const MAX_ANSWERS = 32;

/** Git's recent answers about objects that are named by id. Those never change, so git need not be asked twice. */
export class Answers {
  private readonly known = new Map<string, Promise<unknown>>();

  /** Calls `ask`, unless the question has been answered for these objects. A name that is no id may move, so is always asked. */
  about<T>(question: string, objects: string[], ask: () => Promise<T>): Promise<T> {
    if (!objects.every(isObjectId)) return ask();
    const key = [question, ...objects].join(' ');
    if (!this.known.has(key)) {
      if (this.known.size >= MAX_ANSWERS) this.known.clear();
      const answer = ask();
      this.known.set(key, answer);
      answer.catch(() => this.known.delete(key));
    }
    return this.known.get(key) as Promise<T>;
  }
}

export function isObjectId(name: string): boolean {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(name);
}
