/** The body of an agent's script that prints this many megabytes in lines of 50 bytes, and then finishes task 1. */
export function floodingAgent(megabytes: number) {
  const print = `const block = Buffer.from(('x'.repeat(49) + '\\n').repeat(20000));
    (async () => { for (let n = 0; n < ${megabytes}; n++) await new Promise((go) => process.stdout.write(block, go)); })();`;
  return `node -e "${print}"
mkdir -p src/4.1; echo work > src/4.1/work.txt
printf 'TASK 1 DONE\\nSPRINT RESULT:\\nCOMPLETED: 1\\n'`;
}
