import { UserError } from '../../system/errors.ts';
import { digest } from '../../system/hash.ts';
import { Html } from '../html/html.ts';

const VERSION = 1;
// Text from a plan is escaped, so it can spell neither of these.
const MARKER = /<meta\s+name="phase-run-plan"\s+content="([^"]*)"/;
const SOURCE = /<template\s+id="plan-source"\s+data-digest="(\w*)"\s*>([^<]*)<\/template\s*>/;

/** For the head, where it outlasts a page that is cut short. */
export const VERSION_MARKER = new Html(`<meta name="phase-run-plan" content="${VERSION}">`);

/** The plan's bytes, in base64 so that no encoding, line end or markup in them matters. */
export function embedded(bytes: Buffer): Html {
  const lines = bytes.toString('base64').replace(/.{1,120}/g, '$&\n');
  return new Html(`<template id="plan-source" data-digest="${digest(bytes)}">\n${lines}</template>`);
}

export function isPlanPage(page: string): boolean {
  // A markdown file may quote the marker.
  return /^\s*<!doctype html>/i.test(page) && MARKER.test(page);
}

/** The bytes of the plan that a page was made from. */
export function extractPlan(page: string, file: string): Buffer {
  const refusal = (message: string, hint: string): UserError => new UserError('plan', { file, message, hint });
  if (!isPlanPage(page)) {
    throw refusal(
      'This is not a page that `phase-run render` wrote.',
      'Name the HTML file that it made from the plan.',
    );
  }
  const version = Number(/^\d{1,9}$/.exec(MARKER.exec(page)?.[1] ?? '')?.[0]);
  if (version > VERSION) {
    const message = `The page is in format ${version}, from a newer phase-run; this one reads format ${VERSION}.`;
    throw refusal(message, 'Update phase-run.');
  }
  const [, sum, text = ''] = SOURCE.exec(page) ?? [];
  const bytes = Buffer.from(text, 'base64');
  if (version !== VERSION || sum !== digest(bytes)) {
    const message = 'The page is damaged: the plan that it carries is missing or has been changed.';
    throw refusal(message, 'Get another copy of the page, or render the plan again.');
  }
  return bytes;
}
