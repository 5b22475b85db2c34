// Runs in the browser. It asks for its own page again, and changes only what differs, so that focus, scrolling,
// a selection and open details all stay.
const PAUSE_MS = 400;
const PATIENCE_MS = 15_000;

let tag = '';

async function refresh() {
  const response = await fetch(location.href, {
    headers: tag ? { 'if-none-match': tag } : {},
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.status === 304) return;
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html');
  const app = fresh.getElementById('app');
  if (!app) throw new Error(`The viewer answered ${response.status}`);
  tag = response.headers.get('etag');
  if (document.title !== fresh.title) document.title = fresh.title;
  morph(document.querySelector('link[rel=icon]'), fresh.querySelector('link[rel=icon]'));
  const line = lineBeingRead();
  const restorePlace = line && savePlace(line);
  morph(document.getElementById('app'), app, line?.parentElement);
  if (line?.isConnected) restorePlace();
}

/** The log's top line in view, if the reader has scrolled the log or selected some of it. */
function lineBeingRead() {
  const log = document.querySelector('#feed .scroll');
  if (!log) return undefined;
  const selection = getSelection();
  const isSelected = !selection.isCollapsed && log.contains(selection.anchorNode);
  if (log.scrollTop === 0 && !isSelected) return undefined;
  const { top } = log.getBoundingClientRect();
  return [...log.querySelectorAll('li')].find((line) => line.getBoundingClientRect().bottom > top);
}

/** Gives a function that puts the line back where it is now, after new lines or other panels have moved it. */
function savePlace(line) {
  const log = line.closest('.scroll');
  const topOf = (element) => element.getBoundingClientRect().top;
  const [inWindow, inLog] = [topOf(line), topOf(line) - topOf(log)];
  return () => {
    log.scrollTop += topOf(line) - topOf(log) - inLog;
    if (inWindow < 0 || inWindow > innerHeight) return;
    const moved = topOf(line) - inWindow;
    // A page that is at its top cannot scroll up, so a gap takes the place of what shrank. The next update clears it.
    if (moved < 0) line.closest('#feed').style.marginTop = `${-moved}px`;
    scrollBy(0, topOf(line) - inWindow);
  };
}

/** `kept` is a list that loses none of its items. */
function morph(old, fresh, kept) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  // Whether details are open is the reader's choice.
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === 'open' || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const wanted = keyed(fresh);
  const present = keyed(old);
  for (const [key, child] of present) if (!wanted.has(key) && old !== kept) child.remove();
  let next = old.firstChild;
  for (const [key, child] of wanted) {
    const match = present.get(key);
    if (match === next) next = next.nextSibling;
    else old.insertBefore(match ?? child, next);
    if (match) morph(match, child, kept);
  }
}

/** An element's children by id, or else by their place among those of their kind. */
function keyed(parent) {
  const seen = new Map();
  return new Map(
    [...parent.childNodes].map((child) => {
      const kind = `${child.nodeName} ${child.id ?? ''}`;
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      return [`${kind} ${seen.get(kind)}`, child];
    }),
  );
}

/** Once it shows a live run the page stays with that tree, or the run's ending would give way to another tree's run. */
function stay() {
  const address = new URL(location.href);
  const tree = document.getElementById('split')?.dataset.stay;
  if (!tree || address.searchParams.has('tree')) return;
  address.searchParams.set('tree', tree);
  history.replaceState(null, '', address);
}

async function follow() {
  stay();
  const reached = await refresh().then(
    () => true,
    () => false,
  );
  document.getElementById('gone').hidden = reached;
  if (document.body.classList.toggle('offline', !reached)) {
    tag = '';
    document.title = 'Disconnected · phase-run';
    document.querySelector('link[rel=icon]').href = 'data:,';
  }
  setTimeout(follow, reached && !document.hidden ? PAUSE_MS : 2 * PAUSE_MS);
}

document.addEventListener('keydown', ({ key }) => {
  const runs = document.querySelector('#runs[open]');
  if (key !== 'Escape' || !runs) return;
  runs.open = false;
  runs.querySelector('summary').focus();
});
document.addEventListener('click', ({ target }) => {
  if (!target.closest('#runs')) document.getElementById('runs')?.removeAttribute('open');
});
setTimeout(follow, PAUSE_MS);
