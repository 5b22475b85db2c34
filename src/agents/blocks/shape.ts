export interface BlockShape {
  /** Such as `SPRINT RESULT`. */
  title: string;
  /** In capitals, with underscores. The first is the one that every block must have. */
  keys: [string, ...string[]];
}

/** A block's fields by key: text from a block of lines, any value from a JSON one. */
export type Fields = Record<string, unknown>;

export interface Found {
  fields: Fields;
  /** Where the block begins, counted in lines of the message. */
  line: number;
}
