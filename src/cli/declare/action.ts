type Handler = (...args: never[]) => Promise<number>;

/** An action that loads its command's code only when it runs, and sets the exit code to what that returns. */
export function lazyAction(load: () => Promise<Handler>): (...args: unknown[]) => Promise<void> {
  return async (...args) => {
    process.exitCode = await (await load())(...(args as never[]));
  };
}
